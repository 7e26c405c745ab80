import { toModelText } from '../../results/tokens.js';
import type { Change } from '../../schema/index.js';
import { clip, oneLine, plural } from '../../util/text.js';
import type { DialectPreview, Preview } from './preview.js';
import type { SurfacePreview } from './surfaces.js';

const MAX_JSON_LENGTH = 3000;
const MAX_REPAIRS = 12;

const indent = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);
const section = (title: string, lines: readonly string[]): string => [title, ...indent(lines)].join('\n');
const names = (list: readonly string[]): string => oneLine(list.join(', '), 400) || 'none';

function json(value: unknown): string {
  const text = toModelText(value);
  return text.length > MAX_JSON_LENGTH ? `${clip(text, MAX_JSON_LENGTH)} (--json has the rest)` : text;
}

function audience({ verdict, access, audiences, roles }: Preview): string[] {
  if (!verdict.visible) return [`Nobody with these settings: ${oneLine(verdict.reason, 400)}.`];
  const those = (all: Readonly<Record<string, boolean>>, wanted: boolean) =>
    names(Object.keys(all).filter((key) => all[key] === wanted));
  const sees = Object.fromEntries(Object.entries(audiences).map(([label, { visible }]) => [label, visible]));
  return [
    `Shown with these settings. Access is ${access.access}: ${oneLine(access.evidence, 200)}.`,
    `Also shown with: ${those(sees, true)}`,
    `Hidden with: ${those(sees, false)}`,
    ...(roles
      ? [
          `With an empty input, the permission callback admits ${those(roles, true)} and refuses ${those(roles, false)}.`,
        ]
      : []),
  ];
}

function finding({ ranking, confusedWith }: Preview): string[] {
  const place = ranking?.rank ? `rank ${ranking.rank}` : 'not found';
  return [
    ranking
      ? `For ${JSON.stringify(oneLine(ranking.query, 200))}: ${place}. Other hits: ${names(ranking.rivals)}`
      : 'Give --query to see where it ranks for a task.',
    `May be confused with: ${names(confusedWith)}`,
  ];
}

function repairs(changes: readonly Change[]): string[] {
  const lines = changes.map(({ pointer, message, lossy }) =>
    oneLine(`${lossy ? '!' : '-'} ${pointer || '(root)'}: ${message}`, 400),
  );
  const rest = lines.length - MAX_REPAIRS;
  return rest > 0 ? [...lines.slice(0, MAX_REPAIRS), `and ${plural(rest, 'more repair')}`] : lines;
}

const keyOf = ({ pointer, rule }: Change): string => `${rule} ${pointer}`;

/** A repair that every dialect needs is said once. */
function dialectSections(dialects: readonly DialectPreview[]): string[] {
  const lists = dialects.flatMap((preview) => ('repairs' in preview ? [preview.repairs] : []));
  const keys = lists.map((list) => new Set(list.map(keyOf)));
  const isShared = (change: Change) => keys.every((set) => set.has(keyOf(change)));
  const shared = lists[0]?.filter(isShared) ?? [];
  return [
    section(
      'Repairs for every dialect (! loses a constraint)',
      shared.length > 0 ? repairs(shared) : ['none'],
    ),
    ...dialects.map((preview) =>
      'leftOut' in preview
        ? section(`Dialect ${preview.dialect}: left out`, [preview.leftOut])
        : section(`Dialect ${preview.dialect}: ${preview.tokens} tokens`, [
            json(preview.tool),
            ...repairs(preview.repairs.filter((change) => !isShared(change))),
          ]),
    ),
  ];
}

function surfaceSection({ surface, connectTokens, sightings }: SurfacePreview): string {
  const lines = sightings.flatMap(({ tool, arguments: args, shown, tokens }) => [
    `${args ? `${tool} ${json(args)} answers` : `The tool ${tool} is listed`}, in ${tokens} tokens:`,
    ...indent([json(shown)]),
  ]);
  return section(
    `Surface ${surface}: ${connectTokens} tokens to connect`,
    lines.length > 0 ? lines : ['It is not shown.'],
  );
}

export function formatPreview(preview: Preview): string {
  return [
    `${preview.name}: ${preview.effect}, ${preview.effectReason}`,
    section('Who sees it', audience(preview)),
    section('Search', finding(preview)),
    ...dialectSections(preview.dialects),
    ...preview.surfaces.map(surfaceSection),
  ].join('\n\n');
}

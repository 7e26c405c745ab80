import { unescape as decode } from 'node:querystring';
import type { AbilityContext } from '../../src/writes/context.js';
import type { StepOutcome } from '../../src/writes/plan.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { fetchSubpages } from '../records/posts/read.js';
import { string } from '../support/schema.js';
import type { SiteModel } from '../support/site-model.js';

/** A live page's address before and after a call. */
export interface Move {
  readonly from: URL;
  readonly to: URL;
}

const addressOf = (record: StoredRecord | undefined): URL => new URL(record?.link ?? 'about:blank');

/** A term has no status, and is always live. */
export const hasMoved = ({ status, before, after }: StepOutcome): boolean =>
  status === 'done' &&
  addressOf(before).pathname !== addressOf(after).pathname &&
  [before, after].every((record) => record?.link && (record.fields.status ?? 'publish') === 'publish');

/** The moves of these steps, and those of the pages under them. */
export async function findMoves(
  moved: readonly StepOutcome[],
  model: SiteModel,
  context: AbilityContext,
): Promise<Move[]> {
  const befores = moved.flatMap(({ before }) => before ?? []);
  const nesting = model.postTypes.filter(
    ({ slug, hierarchical }) => hierarchical && befores.some(({ type }) => type.label === slug),
  );
  const [own, subpages] = await Promise.all([
    // A later step may have moved a page's parent, and so the page again.
    Promise.all(
      befores.map(async (before) => ({
        from: addressOf(before),
        to: addressOf(
          moved.length > 1 ? await context.records.read(before.type, before.id) : moved[0]?.after,
        ),
      })),
    ),
    Promise.all(nesting.map((type) => fetchSubpages(type, { link: string() }, context))),
  ]);
  const backwards = own.map(({ from, to }) => ({ from: to, to: from }));
  const carried = subpages
    .flatMap(({ items }) =>
      items.map(({ link }) => ({
        from: new URL(movedAddress(String(link), backwards)),
        to: new URL(String(link)),
      })),
    )
    .filter(({ from, to }) => from.href !== to.href && !own.some((move) => move.to.href === to.href));
  return [...own, ...carried];
}

/** The address with its page's new path, if it leads to a page that has moved or to one under it. The nearest page counts. */
export function movedAddress(address: string, moves: readonly Move[]): string {
  const [, origin = '', path = '', ending = ''] = /^(https?:\/\/[^/?#]+)?([^?#]*)(.*)$/s.exec(address) ?? [];
  const segments = path.split('/');
  const segmentsOf = ({ pathname }: URL) => pathname.replace(/\/$/, '').split('/');
  const [move] = moves
    .filter(
      ({ from }) =>
        [from.origin, ''].includes(origin) &&
        segmentsOf(from).every((each, at) => decode(each) === decode(segments[at] ?? '?')),
    )
    .toSorted((a, b) => segmentsOf(b.from).length - segmentsOf(a.from).length);
  return move
    ? origin + [...segmentsOf(move.to), ...segments.slice(segmentsOf(move.from).length)].join('/') + ending
    : address;
}

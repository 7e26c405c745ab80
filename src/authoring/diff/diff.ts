import { type Ability, exceeds } from '../../catalog/ability.js';
import { readFlag } from '../../catalog/effect.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import { type JsonSchema, repairSchema, SchemaError } from '../../schema/index.js';
import { coreRunRequest } from '../../sources/wordpress/run-request.js';
import { asObject, canonicalJson, valueAt } from '../../util/json.js';
import { oneLine, plural } from '../../util/text.js';
import { type AccessByVersion, compareAccess } from './access.js';
import { compareSchemas, type Direction } from './schemas.js';

export type Impact = 'breaking' | 'raises-effect' | 'widens-access' | 'compatible';

export interface Difference {
  readonly ability: string;
  readonly impact: Impact;
  /** Such as `input.lines[].quantity` or `effect`. Empty for the ability as a whole. */
  readonly path: string;
  readonly message: string;
}

export interface DiffReport {
  readonly version: 1;
  readonly counts: Readonly<Record<Impact, number>>;
  readonly differences: readonly Difference[];
}

type Found = Omit<Difference, 'ability'>;
type Comparison = (before: Ability, after: Ability) => Iterable<Found>;

const NO_ARGUMENTS: JsonSchema = { type: 'object', properties: {}, additionalProperties: false };

/** Repaired schemas are compared, so that two versions of WordPress that list one schema differently agree. */
function* schemas(path: string, raws: unknown[], absent: JsonSchema, hurts: Direction): Iterable<Found> {
  if (canonicalJson(raws[0]) === canonicalJson(raws[1])) return;
  try {
    const [was = absent, is = absent] = raws.map((raw) => repairSchema(raw).schema);
    for (const { direction, ...difference } of compareSchemas(was, is, path))
      yield {
        ...difference,
        impact: direction === hurts || direction === 'incompatible' ? 'breaking' : 'compatible',
      };
  } catch (error) {
    if (!(error instanceof SchemaError)) throw error;
    yield { path, impact: 'breaking', message: `changed, and cannot be compared. ${error.message}` };
  }
}

/** A caller writes the input and reads the output, so opposite changes hurt it. */
const input: Comparison = function* (before, after) {
  yield* schemas('input', [before.inputSchema, after.inputSchema], NO_ARGUMENTS, 'narrower');
  const hasDefault = ({ inputSchema }: Ability) => 'default' in asObject(inputSchema);
  if (hasDefault(before) && !hasDefault(after) && asObject(after.inputSchema).type === 'object')
    yield { path: 'input', impact: 'breaking', message: 'a call without input now fails' };
};

const output: Comparison = (before, after) =>
  schemas('output', [before.outputSchema, after.outputSchema], {}, 'wider');

const methodOf = (ability: Ability) => coreRunRequest(ability, undefined).method;

const effect: Comparison = function* (before, after) {
  if (before.effect !== after.effect) {
    const impact = exceeds(after.effect, before.effect) ? 'raises-effect' : 'compatible';
    yield { path: 'effect', impact, message: `went from ${before.effect} to ${after.effect}` };
  } else if (after.effectBasis === 'unproven' && before.effectBasis !== 'unproven') {
    yield { path: 'effect', impact: 'raises-effect', message: 'no longer says that it destroys nothing' };
  }
  if (after.dispatcher && !before.dispatcher)
    yield { path: 'effect', impact: 'raises-effect', message: 'it now runs other abilities by name' };
  if (methodOf(before) !== methodOf(after)) {
    const message = `went from ${methodOf(before)} to ${methodOf(after)}, which REST callers must follow`;
    yield { path: 'method', impact: 'breaking', message };
  }
};

const reach: Comparison = function* (before, after) {
  for (const flag of ['show_in_rest', 'mcp.public']) {
    const [was, is] = [before, after].map(({ meta }) => readFlag(valueAt(meta, flag)) !== false);
    if (was !== is)
      yield {
        path: `meta.${flag}`,
        impact: is ? 'compatible' : 'breaking',
        message: `is ${is ? 'no longer' : 'now'} false`,
      };
  }
  const needed = after.capabilities.filter((capability) => !before.capabilities.includes(capability));
  if (needed.length > 0)
    yield { path: 'capability', impact: 'breaking', message: `now needs ${needed.join(', ')}` };
};

const wording: Comparison = function* (before, after) {
  const changed = (path: string, message = 'changed'): Found => ({ path, impact: 'compatible', message });
  if (before.category !== after.category)
    yield changed('category', `went from ${before.category} to ${after.category}`);
  if (before.label !== after.label) yield changed('label');
  if (before.definition.description !== after.definition.description) yield changed('description');
  if (after.card.deprecated && !before.card.deprecated)
    yield changed('', `is now deprecated${after.card.replacedBy ? `; use ${after.card.replacedBy}` : ''}`);
  const hints = ({ card }: Ability) =>
    canonicalJson([
      card.useWhen,
      card.avoidWhen,
      card.instructions,
      card.examples,
      card.errors,
      card.keywords,
    ]);
  if (hints(before) !== hints(after)) yield changed('meta', 'the hints for agents changed');
};

const COMPARISONS = [effect, reach, input, output, wording];

/** What changed from one snapshot to another, and whom it can hurt. */
export function diffSnapshots(before: Snapshot, after: Snapshot, access: AccessByVersion = {}): DiffReport {
  const added = after.abilities.filter(({ name }) => !before.get(name));
  const content = ({ definition }: Ability) =>
    canonicalJson([definition.description, definition.input_schema]);
  const successors = new Map(added.map((ability) => [content(ability), ability.name]));

  const differences = before.abilities.flatMap((old): Difference[] => {
    const current = after.get(old.name);
    if (current) {
      const found =
        old.hash === current.hash ? [] : COMPARISONS.flatMap((compare) => [...compare(old, current)]);
      return found.map((difference) => ({ ability: old.name, ...difference }));
    }
    const successor = successors.get(content(old));
    const message = successor ? `was removed; ${successor} seems to be its new name` : 'was removed';
    return [{ ability: old.name, impact: 'breaking', path: '', message }];
  });
  for (const { name, effect } of added)
    differences.push({ ability: name, impact: 'compatible', path: '', message: `is new (${effect})` });
  differences.push(...compareAccess(access, after));

  const count = (impact: Impact) => differences.filter((difference) => difference.impact === impact).length;
  const counts = {
    breaking: count('breaking'),
    'raises-effect': count('raises-effect'),
    'widens-access': count('widens-access'),
    compatible: count('compatible'),
  };
  return { version: 1, counts, differences };
}

const HEADINGS: Readonly<Record<Impact, string>> = {
  'widens-access': 'Lets more users in',
  'raises-effect': 'Raises an effect',
  breaking: 'Breaks callers',
  compatible: 'Compatible',
};

export function formatDiff({ differences }: DiffReport): string {
  const sections = Object.entries(HEADINGS).flatMap(([impact, heading]) => {
    const lines = differences
      .filter((difference) => difference.impact === impact)
      .map(
        ({ ability, path, message }) => `  ${oneLine(`${ability} ${path && `${path}:`} ${message}`, 400)}`,
      );
    return lines.length > 0 ? [[`${heading} (${plural(lines.length, 'change')})`, ...lines].join('\n')] : [];
  });
  return sections.join('\n\n') || 'No changes.';
}

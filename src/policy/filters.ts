import { type Ability, type Effect, exceeds } from '../catalog/ability.js';
import { readFlag } from '../catalog/effect.js';
import { type NamePattern, namePattern } from '../catalog/patterns.js';
import { valueAt } from '../util/json.js';

export type Exposure = 'rest' | 'opt-in' | 'all';

/** One set of limits, from config, a profile or a request. An empty list sets no limit, except `allowWrites`. */
export interface Filters {
  readonly namespace?: readonly string[];
  readonly category?: readonly string[];
  readonly groups?: readonly string[];
  readonly disableGroups?: readonly string[];
  readonly meta?: readonly string[];
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly exposure?: Exposure;
  readonly allow?: Effect;
  readonly readOnly?: boolean;
  readonly allowWrites?: readonly string[];
}

/** One value of a filter, such as one namespace. */
export interface Term {
  readonly source: string;
  matches(ability: Ability): boolean;
}

export interface NameTerm extends Term {
  readonly pattern: NamePattern;
}

/** Filters ready to apply. `origin` names them in reasons, such as `profile "incident"`. */
export interface Layer {
  readonly origin: string | undefined;
  readonly namespace: readonly Term[];
  readonly category: readonly Term[];
  readonly groups: readonly Term[];
  readonly disableGroups: readonly Term[];
  readonly meta: readonly Term[];
  readonly include: readonly NameTerm[];
  readonly exclude: readonly NameTerm[];
  readonly exposure: Exposure;
  readonly allow: Effect;
  readonly allowWrites: readonly NameTerm[] | undefined;
}

export function compileLayer(filters: Filters, origin?: string): Layer {
  const groupsOf = (ability: Ability) => ability.groups;
  return {
    origin,
    namespace: wholeTerms(filters.namespace, (ability) => [ability.namespace]),
    category: wholeTerms(filters.category, (ability) => [ability.category]),
    groups: wholeTerms(filters.groups, groupsOf),
    // By its category too, or moving an ability into a defined group would bring it back.
    disableGroups: wholeTerms(filters.disableGroups, (ability) => [...ability.groups, ability.category]),
    meta: (filters.meta ?? []).map(metaTerm),
    include: nameTerms(filters.include ?? []),
    exclude: nameTerms(filters.exclude ?? []),
    exposure: filters.exposure ?? 'all',
    allow: filters.readOnly ? 'read' : (filters.allow ?? 'destructive'),
    allowWrites: filters.allowWrites && nameTerms(filters.allowWrites),
  };
}

export function lowestAllow(layers: readonly Layer[]): Effect {
  return layers.reduce<Effect>(
    (lowest, { allow }) => (exceeds(allow, lowest) ? lowest : allow),
    'destructive',
  );
}

function wholeTerms(
  values: readonly string[] = [],
  valuesOf: (ability: Ability) => readonly string[],
): Term[] {
  return values.map((source) => {
    // People write a namespace as `shop/` too.
    const wanted = source.toLowerCase().replace(/\/\*?$/, '');
    return {
      source,
      matches: (ability) => valuesOf(ability).some((value) => value.toLowerCase() === wanted),
    };
  });
}

function nameTerms(values: readonly string[]): NameTerm[] {
  return values.map(namePattern).map((pattern) => ({
    source: pattern.source,
    pattern,
    matches: (ability) => pattern.matches(ability.name),
  }));
}

/** `PATH=VALUE` holds if the value there, or one of a list there, reads the same. */
function metaTerm(source: string): Term {
  const split = source.indexOf('=');
  const path = source
    .slice(0, split)
    .trim()
    .replace(/^meta\./, '');
  const wanted = source
    .slice(split + 1)
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .toLowerCase();
  const wantedFlag = /^(true|false)$/.test(wanted) ? readFlag(wanted) : undefined;
  const reads = (value: unknown) =>
    wantedFlag === undefined
      ? (value === null || typeof value !== 'object') && String(value ?? null).toLowerCase() === wanted
      : readFlag(value) === wantedFlag;
  return { source, matches: (ability) => [valueAt(ability.meta, path)].flat().some(reads) };
}

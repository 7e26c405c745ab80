import { type Ability, EFFECTS, type Effect } from '../../catalog/ability.js';
import { namePattern } from '../../catalog/patterns.js';
import { type JsonSchema, SchemaError } from '../../schema/index.js';
import { repaired } from '../common/card.js';
import { type Action, keyOf, literalAction, plainAction } from './actions.js';

/** Past these, a short signature would hide most of the input. */
const MAX_PARAMETERS = 20;
const MAX_REQUIRED = 4;
/** Two inputs are alike if this share of their parameters is common to both. */
const LEAST_OVERLAP = 0.25;
/** Inputs this small are alike whatever they are called: nothing, an id, an id and a flag. */
const TINY = 2;
/** Fewer would cost more as a facade than they save. */
const LEAST_MEMBERS = 2;
/** So many lines still fit the 2,000 characters of a description that clients read. */
const MAX_MEMBERS = 20;

export interface Facade {
  readonly domain: string;
  readonly effect: Effect;
  readonly actions: readonly Action[];
}

interface Shaped extends Action {
  readonly parameters: ReadonlySet<string>;
}

/** The configured facades, then as many derived ones as `most` allows, the largest first. */
export function planFacades(
  abilities: readonly Ability[],
  configured: Readonly<Record<string, readonly string[]>>,
  most: number,
): Facade[] {
  const defined = Object.entries(configured).flatMap(([domain, members]) => {
    const patterns = members.map(namePattern);
    return byEffect(
      domain,
      abilities.filter(({ name }) => patterns.some((pattern) => pattern.matches(name))),
      everyAction,
    );
  });
  const taken = new Set(defined.flatMap(({ actions }) => actions.map(({ ability }) => ability)));
  const domains = new Map<string, Ability[]>();
  for (const ability of abilities.filter(
    (each) => !taken.has(each) && !Object.hasOwn(configured, each.groups[0]),
  )) {
    const members = domains.get(ability.groups[0]) ?? [];
    domains.set(ability.groups[0], members);
    members.push(ability);
  }
  const derived = [...domains]
    .flatMap(([domain, members]) => byEffect(domain, members, similarActions))
    .filter(({ actions }) => actions.length >= LEAST_MEMBERS)
    .sort((a, b) => b.actions.length - a.actions.length)
    .slice(0, Math.max(0, most - defined.length));
  return [
    ...defined,
    ...derived.sort(
      (a, b) => a.domain.localeCompare(b.domain) || EFFECTS.indexOf(a.effect) - EFFECTS.indexOf(b.effect),
    ),
  ];
}

function byEffect(
  domain: string,
  abilities: readonly Ability[],
  actionsOf: (abilities: readonly Ability[]) => Action[],
): Facade[] {
  return EFFECTS.map((effect) => ({
    domain,
    effect,
    actions: actionsOf(abilities.filter((ability) => ability.effect === effect)),
  })).filter(({ actions }) => actions.length > 0);
}

/** Config has chosen the members, so none is left out. */
function everyAction(abilities: readonly Ability[]): Action[] {
  const readings = abilities.map((ability) => plainAction(ability) ?? literalAction(ability));
  return readings.map((action) => (isAmbiguous(action, readings) ? literalAction(action.ability) : action));
}

function similarActions(abilities: readonly Ability[]): Action[] {
  const plain = abilities.flatMap((ability) => (ability.card.deprecated ? [] : (plainAction(ability) ?? [])));
  const shaped = plain
    .slice(0, MAX_MEMBERS * 10)
    .filter((action) => !isAmbiguous(action, plain))
    .flatMap((action): Shaped | [] => {
      const parameters = simpleParameters(action.ability);
      return parameters ? { ...action, parameters } : [];
    });
  return shaped
    .filter((one) => shaped.some((other) => other !== one && areAlike(one, other)))
    .slice(0, MAX_MEMBERS);
}

function isAmbiguous(action: Action, all: readonly Action[]): boolean {
  return all.some((other) => other !== action && keyOf(other) === keyOf(action));
}

/** The names of its parameters, if it takes a modest object in which nothing required is a structure. */
function simpleParameters(ability: Ability): Set<string> | undefined {
  const schema = repaired(ability.inputSchema, ability.fixedArguments) ?? { type: 'object' };
  if (schema instanceof SchemaError || schema.anyOf || ![schema.type].flat().includes('object'))
    return undefined;
  const { properties = {}, required = [] } = schema;
  const isStructure = (part: JsonSchema | undefined): boolean =>
    Boolean(part && (part.properties || isStructure(part.items)));
  const isModest = Object.keys(properties).length <= MAX_PARAMETERS && required.length <= MAX_REQUIRED;
  return isModest && !required.some((name) => isStructure(properties[name]))
    ? new Set(Object.keys(properties))
    : undefined;
}

function areAlike({ parameters: a }: Shaped, { parameters: b }: Shaped): boolean {
  const shared = [...a].filter((name) => b.has(name)).length;
  return (a.size <= TINY && b.size <= TINY) || shared >= LEAST_OVERLAP * (a.size + b.size - shared);
}

import { type Ability, exceeds } from '../catalog/ability.js';
import { readFlag } from '../catalog/effect.js';
import { DERIVED } from '../catalog/origin.js';
import { whyKeptBack } from '../catalog/plugin-switches.js';
import { asObject, valueAt } from '../util/json.js';
import { accessOf } from './access.js';
import type { Caller } from './caller.js';
import type { Layer, Term } from './filters.js';
import { driftOf } from './lock.js';

export type Verdict =
  { readonly visible: true } | { readonly visible: false; readonly rule: RuleName; readonly reason: string };

type Rule = (ability: Ability, caller: Caller) => string | undefined;
type LayerRule = (ability: Ability, layer: Layer, caller: Caller) => string | undefined;

const inEveryLayer =
  (rule: LayerRule): Rule =>
  (ability, caller) => {
    for (const layer of caller.layers) {
      const reason = rule(ability, layer, caller);
      if (reason) return layer.origin ? `${reason} (${layer.origin})` : reason;
    }
    return undefined;
  };

const matching = (terms: readonly Term[], ability: Ability) => terms.find((term) => term.matches(ability));
const outside = (terms: readonly Term[], ability: Ability) => terms.length > 0 && !matching(terms, ability);

const excluded: LayerRule = (ability, { exclude, disableGroups }) => {
  const pattern = matching(exclude, ability);
  if (pattern) return `it matches --exclude ${pattern.source}`;
  const group = matching(disableGroups, ability);
  return group && `its group ${group.source} is disabled`;
};

const switchedOff: Rule = (ability, { snapshot }) => {
  const { companion } = snapshot.facts;
  if (!companion) return undefined;
  const { toggles, plugins } = companion;
  const off = (what: string) => `an administrator switched ${what} off in wp-admin`;
  if (toggles.paused) return off('all abilities');
  if (toggles.abilities.includes(ability.name)) return off('it');
  if (toggles.groups.includes(ability.category)) return off('its group');
  if (toggles.plugins.includes(plugins[ability.name] ?? '')) return off("its plugin's abilities");
  if (ability.origin.name === DERIVED.name && toggles.plugins.length > 0) {
    const { namespace, path } = asObject(ability.meta.route);
    const paths = companion.pathsOff?.[String(namespace)];
    if (!paths)
      return `${off('a plugin')}, and only the newest companion plugin can tell which routes are its`;
    if (paths.includes(String(path))) return off("its plugin's abilities");
  }
  return toggles.readOnly && ability.effect !== 'read' ? off('writing') : undefined;
};

const filteredOut: LayerRule = (ability, layer) => {
  const filter = (['namespace', 'category', 'groups', 'include'] as const).find((key) =>
    outside(layer[key], ability),
  );
  if (filter) return `it is outside --${filter}`;
  const unmet = layer.meta.find((term) => !term.matches(ability));
  return unmet && `it does not meet --meta ${unmet.source}`;
};

const unexposed: LayerRule = ({ name, meta }, { exposure }, { snapshot }) => {
  if (exposure === 'all') return undefined;
  const { companion } = snapshot.facts;
  if (companion?.toggles.exposed.includes(name)) return undefined;
  const forMcp = readFlag(valueAt(meta, 'mcp.public'));
  if (forMcp === false)
    return whyKeptBack(name, snapshot) ?? 'its author set meta.mcp.public to false; --exposure all shows it';
  const isPublic = forMcp ?? readFlag(meta.public);
  if (exposure === 'opt-in')
    return isPublic ? undefined : 'it is not marked public, and --exposure is opt-in';
  const reachable = readFlag(meta.show_in_rest) !== false || (isPublic && companion?.active);
  return reachable ? undefined : 'it is not shown in REST; --exposure all shows it';
};

/** Only the operator's own layer can let a dispatcher in, since a later layer must not widen. */
const dispatcher: Rule = (ability, { layers }) => {
  if (!ability.dispatcher) return undefined;
  const named = layers[0]?.include.some((term) => term.pattern.exact && term.matches(ability));
  return named ? undefined : 'it runs other abilities by name, which would get round every filter';
};

const aboveAllow: LayerRule = (ability, { allow, allowWrites, origin }) => {
  if (allow !== 'destructive' && exceeds(ability.effect, allow))
    return `its effect is ${ability.effect}, and --allow is ${allow}`;
  if (allow === 'write' && ability.effectBasis === 'unproven') {
    return 'it does not declare whether it is destructive, and --allow is write';
  }
  const unlisted = allowWrites && ability.effect !== 'read' && !matching(allowWrites, ability);
  if (!unlisted) return undefined;
  return origin ? 'it is not on the list of allowed writes' : 'it is not among --allow-writes';
};

const held: Rule = (ability, { approved }) => {
  const drift = approved && !ability.origin.shipped && driftOf(ability, approved);
  return drift ? `${drift}, and it is held until an admin accepts that` : undefined;
};

const denied: Rule = (ability, caller) => {
  const { access, evidence } = accessOf(ability, caller);
  return access === 'denied' ? `this user may not run it: ${evidence}` : undefined;
};

const RULES = {
  excluded: inEveryLayer(excluded),
  'switched-off': switchedOff,
  filtered: inEveryLayer(filteredOut),
  unexposed: inEveryLayer(unexposed),
  dispatcher,
  'above-allow': inEveryLayer(aboveAllow),
  held,
  denied,
} as const satisfies Record<string, Rule>;

export type RuleName = keyof typeof RULES;

const ALL_RULES = Object.keys(RULES) as RuleName[];

/** Orientation survives the filters, and yields to whatever names it or would refuse it. */
export const ORIENTATION_RULES: readonly RuleName[] = ['excluded', 'switched-off', 'denied'];

/** The first rule that objects decides, so the reason shown is the one to fix first. */
export function decide(ability: Ability, caller: Caller, rules: readonly RuleName[] = ALL_RULES): Verdict {
  for (const rule of rules) {
    if (caller.isOperator && rule !== 'denied') continue;
    const reason = RULES[rule](ability, caller);
    if (reason) return { visible: false, rule, reason };
  }
  return { visible: true };
}

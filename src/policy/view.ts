import type { Ability, Effect } from '../catalog/ability.js';
import { nameWords } from '../catalog/effect.js';
import { canonicalName, toolName } from '../catalog/names.js';
import { BUILT_IN } from '../catalog/origin.js';
import { whyKeptBack } from '../catalog/plugin-switches.js';
import type { Snapshot } from '../catalog/snapshot.js';
import { AdapterError } from '../util/errors.js';
import { likelyMeant, oneLine } from '../util/text.js';
import { type AccessVerdict, accessOf } from './access.js';
import type { Caller } from './caller.js';
import { decide, type RuleName, type Verdict } from './decide.js';
import { lowestAllow } from './filters.js';

export interface HiddenAbility {
  readonly ability: Ability;
  readonly rule: RuleName;
  readonly reason: string;
}

/** A snapshot as one caller may see it. Every surface, search and the call pipeline ask this. */
export class View {
  readonly caller: Caller;
  #visible: Set<Ability> | undefined;
  #abilities: readonly Ability[] | undefined;
  #groups: ReadonlyMap<string, number> | undefined;

  constructor(caller: Caller) {
    this.caller = caller;
  }

  get snapshot(): Snapshot {
    return this.caller.snapshot;
  }

  get allow(): Effect {
    return this.snapshot.facts.companion?.toggles.readOnly ? 'read' : lowestAllow(this.caller.layers);
  }

  get abilities(): readonly Ability[] {
    this.#abilities ??= this.snapshot.abilities.filter((ability) => this.verdict(ability).visible);
    return this.#abilities;
  }

  /** Visible abilities by group, the largest group first. */
  get groups(): ReadonlyMap<string, number> {
    this.#groups ??= tally(this.abilities.flatMap((ability) => ability.groups));
    return this.#groups;
  }

  sees(ability: Ability): boolean {
    this.#visible ??= new Set(this.abilities);
    return this.#visible.has(ability);
  }

  verdict(ability: Ability): Verdict {
    return decide(ability, this.caller);
  }

  /** Whether switches and filters hide every ability of a category. What the user's role allows is left to WordPress. */
  isGroupOff(category: string): boolean {
    if (this.caller.isOperator) return false;
    return this.snapshot.abilities
      .filter((ability) => ability.category === category)
      .every((ability) => !decide(ability, this.caller, ['excluded', 'switched-off', 'filtered']).visible);
  }

  access(ability: Ability): AccessVerdict {
    return accessOf(ability, this.caller);
  }

  hidden(): HiddenAbility[] {
    return this.snapshot.abilities.flatMap((ability) => {
      const verdict = this.verdict(ability);
      return verdict.visible ? [] : [{ ability, rule: verdict.rule, reason: verdict.reason }];
    });
  }

  /** Finds an ability, hidden or not, by its name or by any tool name that it can have. */
  lookup(name: string): Ability | undefined {
    const found = this.snapshot.get(name);
    if (found || !/_[0-9a-f]{10}$/.test(name)) return found;
    return this.snapshot.abilities.find((ability) => toolName(ability.name, name.length) === name);
  }

  /** Finds a visible ability, or throws why there is none. */
  require(name: string): Ability {
    const ability = this.lookup(name);
    if (!ability) throw this.notFound(name);
    return this.requireVisible(ability);
  }

  /** With `rules`, only those can object. */
  requireVisible(ability: Ability, rules?: readonly RuleName[]): Ability {
    const verdict = decide(ability, this.caller, rules);
    if (verdict.visible) return ability;
    throw new AdapterError('ability_hidden', `${ability.name} is not available: ${verdict.reason}.`, {
      hint: 'Only the person who runs this server or the site can change that.',
    });
  }

  notFound(name: string): AdapterError {
    const typed = canonicalName(name);
    const [gap] = typed.startsWith('wp/') ? this.snapshot.warningsOf(BUILT_IN) : [];
    if (gap) return new AdapterError('ability_not_found', `${oneLine(name, 100)} is not available. ${gap}`);
    const reason = whyKeptBack(typed, this.snapshot);
    if (reason) return new AdapterError('ability_not_found', `${typed} is not available: ${reason}.`);
    const names = this.abilities.map((ability) => ability.name);
    const meant =
      names.find((known) => known.endsWith(`/${typed}`)) ??
      this.abilities.find((ability) => isOtherWordsFor(typed, ability))?.name ??
      likelyMeant(typed, names);
    return new AdapterError(
      'ability_not_found',
      `There is no ability ${JSON.stringify(oneLine(name, 100))}.`,
      {
        hint: meant ? `Did you mean ${meant}?` : 'Search for it by what it should do.',
      },
    );
  }
}

/** Counts equal values, the most frequent first. */
export function tally(values: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return new Map([...counts].sort(([a, x], [b, y]) => y - x || (a < b ? -1 : 1)));
}

/** A guess such as `shop/create-sale` keeps the namespace and the verb, and takes a keyword for the noun. */
function isOtherWordsFor(guess: string, { name, namespace, card }: Ability): boolean {
  if (!guess.startsWith(`${namespace}/`)) return false;
  const [verb, ...nouns] = nameWords(guess);
  const keywords = card.keywords.map((keyword) => keyword.replace(/s$/, ''));
  return (
    verb === nameWords(name)[0] &&
    nouns.length > 0 &&
    nouns.every((noun) => keywords.includes(noun.replace(/s$/, '')))
  );
}

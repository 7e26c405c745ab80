import type { Ability } from '../../catalog/ability.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import type { TokenCounter } from '../../results/tokens.js';
import type { Registration } from '../plugin/registration.js';
import type { Subject } from './subject.js';

/** In falling order of weight. An error is only what breaks a client or a call. */
export const SEVERITIES = ['error', 'warning', 'note'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Problem {
  /** A JSON pointer into the ability's definition. */
  readonly pointer: string;
  readonly message: string;
  /** PHP that mends `$args`, the second argument of `wp_register_ability()`. */
  readonly fix: string;
  /** Other abilities that are part of the problem. */
  readonly related?: readonly string[];
  readonly tokensSaved?: number;
  /** Where the rule saw it. By default, it is looked up by the pointer. */
  readonly location?: Location | undefined;
}

export interface Location {
  readonly file: string;
  readonly line: number;
}

/** What one rule has against one ability. */
export interface Finding extends Problem {
  readonly rule: string;
  readonly severity: Severity;
  readonly ability: string;
  /** Further pointers at which the ability has the same fault. */
  readonly alsoAt?: readonly string[];
}

export interface LintContext {
  readonly snapshot: Snapshot;
  readonly subjects: readonly Subject[];
  /** What a plugin tried to register, where that is known. */
  readonly registrations: readonly Registration[];
  readonly countTokens: TokenCounter;
}

export interface RuleDescription {
  /** Stable: users' configs name it. */
  readonly id: string;
  readonly severity: Severity;
  readonly summary: string;
  readonly why: string;
  /** A typical fix, for the reference. */
  readonly example: string;
}

export interface Rule<Context = LintContext> extends RuleDescription {
  check(context: Context): Iterable<readonly [Ability['name'], Problem]>;
}

/** Makes a rule's check from one that looks at a single ability. */
export function eachAbility(
  check: (subject: Subject, context: LintContext) => Iterable<Problem>,
): Rule['check'] {
  return function* (context) {
    for (const subject of context.subjects)
      for (const problem of check(subject, context)) yield [subject.ability.name, problem];
  };
}

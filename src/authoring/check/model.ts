import type { Ability } from '../../catalog/ability.js';
import type { TokenCounter } from '../../results/tokens.js';
import type { Location } from '../lint/model.js';
import type { Registration } from '../plugin/registration.js';
import type { AccessDifference } from './access-file.js';
import type { Edit } from './edits.js';
import type { Item } from './items.js';
import type { Undo } from './undo.js';

export const VISITOR = 'visitor';
export const SUBSCRIBER = 'subscriber';
export const ADMINISTRATOR = 'administrator';

/** An exception, a fatal error or a notice. */
export interface Fault {
  readonly message: string;
  /** The nearest line of the author's own code. */
  readonly location: Location | undefined;
}

export type Outcome = 'ok' | 'refused' | 'invalid-input' | 'invalid-output' | 'error' | 'crash';

/** One REST call of an ability, and what it did. */
export interface Run {
  readonly role: string;
  /** 0 for a visitor. */
  readonly userId: number;
  readonly input: unknown;
  readonly outcome: Outcome;
  /** The permission callback let it through. */
  readonly admitted: boolean;
  /** The result as JSON, or the message of an error. */
  readonly answer: string;
  readonly crash: Fault | undefined;
  readonly notices: readonly Fault[];
  readonly printed: string;
  /** Without caches and transients. */
  readonly edits: readonly Edit[];
  /** How many emails it tried to send. */
  readonly emails: number;
  /** A query in which input stood as SQL. */
  readonly unescaped: Fault | undefined;
  /** The first statement that does more than insert, update or delete given rows of one table. */
  readonly unusualStatement: string | null;
  /** The code of a `WP_Error` that has no HTTP status. */
  readonly errorWithoutStatus: Fault | undefined;
  /** For a route: where its callback is, and whether it lacks a permission callback. */
  readonly callback: Location | undefined;
  readonly unguarded: boolean;
  /** What was asked for, and the user has. */
  readonly heldCapabilities: readonly string[];
  /** What the permission callback asked for, and the user lacks. */
  readonly missingCapabilities: readonly string[];
  /** The hosts that it tried to reach. */
  readonly hosts: readonly string[];
  /** For a read or an idempotent ability that changed something: the same call again, on the site as this one left it. */
  readonly repeat?: Run;
}

/** Runs that each ask one question about an ability that works. */
export interface Probes {
  /** With the ID of an item that does not exist. */
  readonly missing?: Run | undefined;
  /** With the ID of a post of another type than the ability is for. */
  readonly otherType?: Run | undefined;
  /** Updates that give one field and leave the others out. */
  readonly partial?: readonly Run[];
  /** Updates that each turn off one flag, after it was turned on. */
  readonly switchedOff?: readonly Run[];
  /** With a quote and HTML in its texts. */
  readonly markup?: readonly Run[];
  /** By a user who was refused the administrator's item, on an item that they made themselves. */
  readonly own?: Run | undefined;
  /** On a site with many items. */
  readonly crowded?: Run | undefined;
  /** The same, for the second page. */
  readonly nextPage?: Run | undefined;
  readonly filtered?: readonly FilterProbe[];
  /** With `dry_run` or the like. */
  readonly dryRun?: Run | undefined;
  /** By a visitor or a subscriber, with a quantity or an amount below 0. */
  readonly negative?: Run | undefined;
  /** With a quantity or an amount that is more than there can be. */
  readonly excessive?: Run | undefined;
  /** With another item on the site, which it should leave alone. */
  readonly neighbour?: { readonly item: Item; readonly run: Run } | undefined;
  /** On an item in a state that the description says is final. */
  readonly locked?: { readonly state: string; readonly run: Run } | undefined;
  /** By a user who was refused, with an ID of their own beside that of the administrator's item. */
  readonly mixed?: readonly Run[];
  /** For settings: an update of one field, after `full` has set them all. */
  readonly oneSetting?: { readonly full: Run; readonly run: Run } | undefined;
  /** The items that a delete's description says go with it, and that it did not touch. */
  readonly orphans?: readonly Item[];
  /** A subscriber's second call, where the description allows one. */
  readonly second?: Run | undefined;
}

/** A list's run with one filter that the trial's item does not fit, or with `page` 1. */
export interface FilterProbe {
  readonly run: Run;
  readonly parameter: string;
}

/** Every run of one ability. */
export interface Trial {
  readonly ability: Ability;
  /** The administrator's item that it was run on. */
  readonly item: Item | undefined;
  readonly runs: readonly Run[];
  readonly probes: Probes;
  readonly undo?: Undo | undefined;
}

export interface CheckContext {
  readonly trials: readonly Trial[];
  readonly items: readonly Item[];
  readonly registrations: readonly Registration[];
  readonly accessDifferences: readonly AccessDifference[];
  /** Those that some role has. */
  readonly capabilities: readonly string[];
  /** Of those that the abilities declare or ask for, the ones that nobody has. */
  readonly unheldCapabilities: readonly string[];
  readonly maxResultTokens: number;
  readonly countTokens: TokenCounter;
}

export const isOk = ({ outcome }: Run): boolean => outcome === 'ok';

export const hadEffect = ({ edits, emails }: Run): boolean => edits.length > 0 || emails > 0;

/** Anyone can be one of these two. */
export const isUntrusted = (role: string): boolean => role === VISITOR || role === SUBSCRIBER;

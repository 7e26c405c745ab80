import type { Ability, Effect } from '../catalog/ability.js';
import type { View } from '../policy/view.js';
import type { SessionSettings } from '../sessions/settings.js';
import type { Site } from '../sessions/site.js';
import type { PreparedCall } from '../sources/source.js';
import type { Preview } from '../writes/preview.js';
import type { Write } from '../writes/write.js';
import type { AuditEntry } from './audit/entry.js';
import type { Admission } from './audit/record.js';

/** The reply to a question that an earlier try of the same call raised. */
export interface Answer {
  readonly ticket: string;
  /** Undefined where no person has decided: the form came back unticked, or not at all. */
  readonly accepted: boolean | undefined;
}

/** How a call arrived. The transport fills this in, and nothing in it comes from a model's arguments. */
export interface CallContext {
  /** The program that the caller uses, for the audit log. */
  readonly client: string;
  readonly signal?: AbortSignal | undefined;
  /** When the client gives up on the call, on the clock of `performance.now()`. A long write stops before then. */
  readonly deadline?: number | undefined;
  /** The caller is a program on this computer, on stdio or the command line. Only such a caller may name files. */
  readonly isLocal?: boolean | undefined;
  /** A question can be put to a person, and the call then repeated with their `answer`. */
  readonly canAsk?: boolean | undefined;
  /** Questions go through an MCP client, which may answer by itself or never show them. */
  readonly relayed?: boolean | undefined;
  readonly answer?: Answer | undefined;
  /** The person who runs this server, at its console or terminal. They see every caller's changes, and agents' limits do not apply. */
  readonly isOperator?: boolean | undefined;
  onProgress?: ((done: number, total: number) => void) | undefined;
}

export interface CallRequest {
  readonly name: string;
  readonly input?: unknown;
  /** In place of `input`, a list with one input for each item. */
  readonly inputs?: unknown;
  /** Says what the write would do, and sends none. */
  readonly dryRun?: boolean | undefined;
  readonly site?: string | undefined;
  /** The paths that the caller wants of the result. A source may give more than it usually does. */
  readonly fields?: readonly string[] | undefined;
  /** The value from a `confirmation_required` error. */
  readonly confirm?: string | undefined;
  /** A read that the adapter itself makes for `site_info`, which the filters do not hide. */
  readonly orientation?: boolean | undefined;
  /** The highest effect that the tool in use may have, and what to advise when the ability's is higher. */
  readonly ceiling?: { readonly effect: Effect; hint(needed: Effect): string } | undefined;
}

export interface CallItem {
  /** With the types that WordPress expects. Undefined for no arguments. */
  readonly input: unknown;
  readonly prepared: PreparedCall;
}

/** A call that has passed policy and the checks of its arguments. */
export interface Call {
  readonly caller: string;
  readonly settings: SessionSettings;
  readonly site: Site;
  readonly view: View;
  readonly ability: Ability;
  /** One, unless the request has `inputs`. */
  readonly items: readonly CallItem[];
  /** The item's input or, with `inputs`, the list of them all. */
  readonly input: unknown;
  /** How many calls it counts as against budgets. */
  readonly count: number;
  readonly request: CallRequest;
  readonly context: CallContext;
  readonly entry: AuditEntry;
  /** Oddities that do not stop the call, such as a PHP notice before the JSON. */
  readonly warnings: Set<string>;
  /** The planning step sets these two, for a write. */
  readonly write?: Write;
  readonly preview?: Preview;
  /** Who agreed to the call. The confirmation step sets it. */
  readonly admission?: Admission;
}

/** One step of the pipeline. It can refuse the call by throwing, answer it, change it, or change its result. */
export type PipelineStep = (call: Call, next: (call: Call) => Promise<CallResult>) => Promise<CallResult>;

export interface CallResult {
  /** The ability that ran, which is the backup if one stood in. */
  readonly ability: Ability;
  readonly site: Site;
  readonly value: unknown;
  readonly warnings: readonly string[];
  /** The id of what a write changed. */
  readonly change?: string | undefined;
  /** With the companion plugin, what a plugin's write really did. */
  readonly effects?: string | undefined;
}

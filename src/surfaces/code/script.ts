import pLimit from 'p-limit';
import { redact } from '../../calls/audit/redact.js';
import type { CallContext, CallRequest } from '../../calls/call.js';
import { mostFitting } from '../../results/tokens.js';
import { AdapterError, asAdapterError } from '../../util/errors.js';
import { asObject, asStrings, type JsonObject } from '../../util/json.js';
import { clip } from '../../util/text.js';
import { within } from '../../util/waiting.js';
import { readWriteOptions } from '../common/parameters.js';
import type { SurfaceSession } from '../session.js';
import { catalogMethods } from './catalog-methods.js';
import { runInSandbox } from './sandbox.js';

const CALLS_AT_ONCE = 4;
const LONGEST_GRACE_MS = 3000;
const SHOWN_INPUT_LENGTH = 60;

export interface ScriptRequest extends Pick<CallRequest, 'site' | 'confirm' | 'ceiling'> {
  readonly code: string;
}

/** One run of a script. Each call in it goes through the pipeline as any other does. */
export class Script {
  readonly warnings = new Set<string>();
  readonly changes: string[] = [];
  readonly #session: SurfaceSession;
  readonly #request: ScriptRequest;
  readonly #context: CallContext;
  /** Ends the script, and with it the calls that have not begun. */
  readonly #stop = new AbortController();
  /** Ends the calls that are under way. */
  readonly #abandon = new AbortController();
  readonly #turn = pLimit(CALLS_AT_ONCE);
  readonly #calls: Promise<unknown>[] = [];
  readonly #writes: JsonObject[] = [];

  constructor(session: SurfaceSession, request: ScriptRequest, { client, signal, isLocal }: CallContext) {
    this.#session = session;
    this.#request = request;
    // Never `canAsk`: the answer would come with a repeat of the whole script.
    this.#context = { client, isLocal, signal: this.#abandon.signal };
    const cancel = () => this.#stop.abort(new AdapterError('cancelled', 'The script was cancelled.'));
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
  }

  /** Gives what the script returns. If it stops half-way, the error lists the writes that were made. */
  async run(): Promise<unknown> {
    const { settings, services } = this.#session;
    const { signal } = this.#stop;
    const timeoutMs = settings.codeTimeout * 1000;
    const methods = {
      ...catalogMethods(this.#session, this.#request.site, signal),
      run: (args: unknown[]) => this.#call(args),
    };
    try {
      const value = await services.sandboxes(() =>
        runInSandbox(this.#request.code, {
          timeoutMs,
          signal,
          answer: async (method, args) => methods[method](args),
        }),
      );
      signal.throwIfAborted();
      return value;
    } catch (error) {
      this.#stop.abort(error);
      await within(Math.min(LONGEST_GRACE_MS, timeoutMs / 2), Promise.allSettled(this.#calls));
      this.#abandon.abort();
      await Promise.allSettled(this.#calls);
      throw await this.#withWrites(asAdapterError(error));
    }
  }

  #call([name, input, options]: unknown[]): Promise<unknown> {
    const { codeMaxCalls } = this.#session.settings;
    if (this.#calls.length >= codeMaxCalls) {
      this.#stop.abort(
        new AdapterError('script_limit', `A script may run at most ${codeMaxCalls} abilities.`),
      );
    }
    const { site = this.#request.site, _confirm: confirm = this.#request.confirm } = asObject(options);
    const request = {
      name: String(name),
      input: input ?? undefined,
      ...readWriteOptions(asObject(options)),
      site: asStrings(site)[0],
      confirm: asStrings(confirm)[0],
      ceiling: this.#request.ceiling,
    };
    const call = this.#turn(() => this.#send(request));
    this.#calls.push(call);
    return call;
  }

  async #send(request: CallRequest): Promise<unknown> {
    this.#stop.signal.throwIfAborted();
    const shown = {
      name: clip(request.name, 100),
      input: clip(JSON.stringify(redact(request.inputs ?? request.input).value) ?? '', SHOWN_INPUT_LENGTH),
    };
    try {
      const { value, warnings, change, effects } = await this.#session.runCall(request, this.#context);
      if (change) {
        this.changes.push(change);
        this.#writes.push({ ...shown, id: idOf(value), change, effects });
      }
      for (const warning of warnings) this.warnings.add(warning);
      return value;
    } catch (thrown) {
      const error = asAdapterError(thrown);
      if (error.details.may_have_happened) this.#writes.push({ ...shown, may_have_happened: true });
      // The script may catch this, or never look at it.
      this.warnings.add(`A call of ${shown.name} failed (${error.code}).`);
      // The script does not get to see this error, or it could confirm its own call.
      if (error.code === 'confirmation_required') {
        const hint = `${error.hint} Make that call in a script of its own, since this one would run again from its start.`;
        this.#stop.abort(error.withHint(hint, { call: shown }));
        throw new AdapterError('cancelled', 'The script was stopped.');
      }
      throw error;
    }
  }

  async #withWrites(error: AdapterError): Promise<AdapterError> {
    const all = this.#writes;
    const listing = (count: number) => ({
      writes: all.slice(0, count),
      more_writes: all.length - count || undefined,
    });
    return error.withHint(
      error.hint,
      await mostFitting(all.length, listing, this.#session.settings.maxResultTokens * 0.7),
    );
  }
}

function idOf(result: unknown): number | undefined {
  const { id } = asObject(result);
  return typeof id === 'number' ? id : undefined;
}

import type { JsonObject } from './json.js';

export interface ErrorOptions {
  /** The next move, for whoever reads the error. */
  readonly hint?: string | undefined;
  /** Further members of the `error` object that a caller receives. */
  readonly details?: JsonObject | undefined;
  readonly cause?: unknown;
}

/** An expected failure. Its text is safe to show to an agent or a person. */
export class AdapterError extends Error {
  readonly code: string;
  readonly hint: string | undefined;
  readonly details: JsonObject;

  constructor(code: string, message: string, options: ErrorOptions = {}) {
    super(message, { cause: options.cause });
    this.name = new.target.name;
    this.code = code;
    this.hint = options.hint;
    this.details = options.details ?? {};
  }

  /** The same failure, with better advice from a layer that knows more. */
  withHint(hint: string | undefined, details: JsonObject = {}): this {
    return this.#copy({ hint, details: { ...this.details, ...details } });
  }

  withMessage(message: string): this {
    return this.#copy({ message });
  }

  /** The same failure with every text in it rewritten. */
  mapText(rewrite: (text: string) => string): this {
    const { message, hint, details } = this;
    const revive = (_key: string, value: unknown) => (typeof value === 'string' ? rewrite(value) : value);
    return this.#copy(JSON.parse(JSON.stringify({ message, hint, details }), revive));
  }

  #copy(changes: JsonObject): this {
    // Subclasses' constructors take other arguments, so the copy is built by this one.
    const copy = Reflect.construct(AdapterError, [this.code, this.message], this.constructor);
    return Object.assign(copy, this, changes);
  }

  toJSON(): JsonObject {
    return { code: this.code, message: this.message, hint: this.hint, ...this.details };
  }
}

/** How far a failed request got, which decides whether it may be retried and whether it may have acted. */
export type Fault =
  /** It never reached the site's code: no connection, a firewall, maintenance, a rate limit. */
  | 'unreached'
  /** It was sent, and no usable answer came. */
  | 'unanswered'
  | 'timeout'
  /** A PHP fatal error or an uncaught exception. */
  | 'crashed'
  /** The site answered with an error of its own choosing. */
  | 'refused';

export interface SiteErrorOptions extends ErrorOptions {
  readonly fault: Fault;
  readonly status?: number | undefined;
  readonly retryAfterMs?: number | undefined;
  readonly isBeforeDispatch?: boolean | undefined;
}

/** WordPress and the companion give these errors before the code of a route or an ability runs. */
const BEFORE_DISPATCH =
  /^(rest_(no_route|invalid_(param|json)|missing_callback_param|forbidden|ability_\w+)|ability_(invalid_(input|permissions)|switched_off|changed))$/;

/** A request to a source failed. `code` is WordPress's own where it gave one. */
export class SiteError extends AdapterError {
  readonly fault: Fault;
  readonly status: number | undefined;
  readonly retryAfterMs: number | undefined;
  /** The error itself proves that the request did nothing. */
  readonly isBeforeDispatch: boolean;

  constructor(code: string, message: string, options: SiteErrorOptions) {
    super(code, message, options);
    this.fault = options.fault;
    this.status = options.status;
    this.retryAfterMs = options.retryAfterMs;
    // A firewall can also replace the answer, after WordPress has done the work.
    const wasTurnedAway = options.fault === 'unreached' && code !== 'blocked_by_firewall';
    const isSignedOut = options.status === 401 && code !== 'wp_die';
    this.isBeforeDispatch =
      options.isBeforeDispatch ?? (wasTurnedAway || isSignedOut || BEFORE_DISPATCH.test(code));
  }
}

/** As opposed to the site refusing one request. More requests would fare no better. */
export function isSiteFailing(error: unknown): error is SiteError {
  return error instanceof SiteError && error.fault !== 'refused';
}

/** The same failure, for a request that was never sent because of it. */
export function notSent(cause: unknown): SiteError {
  const { code, message, hint } = asAdapterError(cause);
  const { status, retryAfterMs } = cause instanceof SiteError ? cause : {};
  return new SiteError(code, message, {
    fault: 'unreached',
    hint,
    status,
    retryAfterMs,
    isBeforeDispatch: true,
  });
}

/** For an ability that is on, and is asked for data whose own group is off. */
export function groupIsOff(type: string, group: string): AdapterError {
  return new AdapterError('ability_hidden', `${type} belongs to the group ${group}, which is off.`, {
    hint: 'Only the person who runs this server or the site can change that.',
  });
}

/** The command line, the environment or a file asks for something that cannot be done. Exit code 2. */
export class UsageError extends AdapterError {
  constructor(message: string, hint?: string) {
    super('usage', message, { hint });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function asAdapterError(error: unknown): AdapterError {
  return error instanceof AdapterError
    ? error
    : new AdapterError('internal_error', messageOf(error), { cause: error });
}

import type { Request } from 'express';
import type { Adapter } from '../../adapter/adapter.js';
import { isRefusedCredential } from '../../sources/credential-check.js';
import { SiteError } from '../../util/errors.js';
import { Refusal, retryAfter } from '../http/refusal.js';
import { BasicCallers } from './basic-callers.js';
import { type Caller, unauthorised } from './caller.js';
import type { OAuthServer } from './oauth/server.js';
import { PassCallers } from './pass-callers.js';
import { idOfKey, type Passes } from './passes.js';

const REALM = 'realm="wp-abilities"';
const WAYS = {
  basic: 'an application password as Basic auth',
  keys: 'an API key as a Bearer token',
  oauth: 'OAuth',
};

export interface Credential {
  readonly scheme: 'basic' | 'bearer';
  readonly value: string;
}

/** Finds out whom a request is from. There is no caller without a credential. */
export class Doorkeeper {
  readonly #ways: readonly (keyof typeof WAYS)[];
  readonly #passes: Passes;
  readonly #oauth: OAuthServer | undefined;
  readonly #basicCallers: BasicCallers;
  readonly #passCallers: PassCallers;

  constructor(adapter: Adapter, passes: Passes, oauth: OAuthServer | undefined) {
    this.#ways = adapter.settings.auth.filter((way) => way !== 'basic' || adapter.guests.targets.length > 0);
    this.#passes = passes;
    this.#oauth = oauth;
    this.#basicCallers = new BasicCallers(adapter);
    this.#passCallers = new PassCallers(adapter, passes);
  }

  /** Throws the challenge if the request has none that is taken here. */
  credentialOf(request: Request): Credential {
    const [, scheme = '', value] = /^(basic|bearer) +(\S+)$/i.exec(request.headers.authorization ?? '') ?? [];
    const isBasic = scheme.toLowerCase() === 'basic';
    if (value && (!isBasic || this.#ways.includes('basic')))
      return { scheme: isBasic ? 'basic' : 'bearer', value };
    throw this.#challenge(request, `Sign in with ${this.#ways.map((way) => WAYS[way]).join(', or ')}.`);
  }

  async admit(
    request: Request,
    { scheme, value }: Credential,
    sites: readonly string[] | undefined,
  ): Promise<Caller> {
    try {
      return await (scheme === 'basic'
        ? this.#basicCallers.admit(value, sites, request.ip ?? '')
        : this.#admitBearer(value, sites));
    } catch (error) {
      if (error instanceof Refusal && error.status === 401)
        throw this.#challenge(request, error.message, scheme);
      if (!(error instanceof SiteError)) throw error;
      if (isRefusedCredential(error as unknown)) {
        const advice =
          scheme === 'basic'
            ? `${error.message} ${error.hint?.replace('Run `wp-abilities login`, or make', 'Make')}`
            : 'The site no longer accepts the password behind this credential.';
        throw this.#challenge(request, advice, scheme);
      }
      const message = `The credential could not be checked with the site. ${error.message}`;
      throw new Refusal(503, 'site_unavailable', message, retryAfter(error.retryAfterMs ?? 5000));
    }
  }

  close(): void {
    this.#basicCallers.close();
  }

  async #admitBearer(token: string, sites: readonly string[] | undefined): Promise<Caller> {
    if (idOfKey(token)) {
      const pass = this.#ways.includes('keys') && (await this.#passes.ofKey(token));
      if (pass) return this.#passCallers.admit(pass, sites);
    } else {
      const granted = await this.#oauth?.verify(token);
      if (granted) return this.#passCallers.admit(granted.pass, sites, granted.narrowings);
    }
    throw unauthorised('The token is unknown, expired or revoked.');
  }

  /** Bearer comes first, since some clients read no further. */
  #challenge(request: Request, message: string, tried?: Credential['scheme']): Refusal {
    const bearer = [
      REALM,
      ...(tried === 'bearer' ? ['error="invalid_token"'] : []),
      ...(this.#oauth?.challenge(request.params.profile as string | undefined) ?? []),
    ];
    const challenges = [
      ...(this.#ways.some((way) => way !== 'basic') ? [`Bearer ${bearer.join(', ')}`] : []),
      ...(this.#ways.includes('basic') ? [`Basic ${REALM}, charset="UTF-8"`] : []),
    ];
    return new Refusal(401, 'unauthorised', message, { 'www-authenticate': challenges });
  }
}

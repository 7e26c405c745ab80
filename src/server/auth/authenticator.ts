import type { Request } from 'express';
import { isRefusedCredential } from '../../sources/credential-check.js';
import { SiteError } from '../../util/errors.js';
import type { Host } from '../host.js';
import { Refusal, retryAfter } from '../http/refusal.js';
import { BasicCallers } from './basic-callers.js';
import { type Caller, unauthorised } from './caller.js';
import { GrantCallers } from './grant-callers.js';
import { type Grants, idOfKey } from './grants.js';
import type { OAuthServer } from './oauth/server.js';

const REALM = 'realm="wp-abilities"';
const METHODS = {
  basic: 'an application password as Basic auth',
  keys: 'an API key as a Bearer token',
  oauth: 'OAuth',
};

export interface Credential {
  readonly scheme: 'basic' | 'bearer';
  readonly value: string;
}

/** Finds out whom a request is from. There is no caller without a credential. */
export class Authenticator {
  readonly #methods: readonly (keyof typeof METHODS)[];
  readonly #grants: Grants;
  readonly #oauth: OAuthServer | undefined;
  readonly #basicCallers: BasicCallers;
  readonly #grantCallers: GrantCallers;

  constructor(host: Host, grants: Grants, oauth: OAuthServer | undefined) {
    this.#methods = host.settings.auth.filter(
      (method) => method !== 'basic' || host.callerSites.targets.length > 0,
    );
    this.#grants = grants;
    this.#oauth = oauth;
    this.#basicCallers = new BasicCallers(host);
    this.#grantCallers = new GrantCallers(host, grants);
  }

  /** Throws the challenge if the request has none that is taken here. */
  credentialOf(request: Request): Credential {
    const [, scheme = '', value] = /^(basic|bearer) +(\S+)$/i.exec(request.headers.authorization ?? '') ?? [];
    const isBasic = scheme.toLowerCase() === 'basic';
    if (value && (!isBasic || this.#methods.includes('basic')))
      return { scheme: isBasic ? 'basic' : 'bearer', value };
    throw this.#challenge(
      request,
      `Sign in with ${this.#methods.map((method) => METHODS[method]).join(', or ')}.`,
    );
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
      const grant = this.#methods.includes('keys') && (await this.#grants.ofKey(token));
      if (grant) return this.#grantCallers.admit(grant, sites);
    } else {
      const granted = await this.#oauth?.verify(token);
      if (granted) return this.#grantCallers.admit(granted.grant, sites, granted.restrictions);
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
      ...(this.#methods.some((method) => method !== 'basic') ? [`Bearer ${bearer.join(', ')}`] : []),
      ...(this.#methods.includes('basic') ? [`Basic ${REALM}, charset="UTF-8"`] : []),
    ];
    return new Refusal(401, 'unauthorised', message, { 'www-authenticate': challenges });
  }
}

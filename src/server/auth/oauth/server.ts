import cors from 'cors';
import express, { type ErrorRequestHandler, type RequestHandler, Router } from 'express';
import { rateLimit } from 'express-rate-limit';
import type Provider from 'oidc-provider';
import { errors } from 'oidc-provider';
import { allProfiles } from '../../../config/profiles.js';
import type { Restriction } from '../../../settings/session-settings.js';
import { isRefusedCredential } from '../../../sources/credential-check.js';
import type { Vault } from '../../../store/vault.js';
import { AdapterError, messageOf } from '../../../util/errors.js';
import type { Host } from '../../host.js';
import type { Logger } from '../../http/log.js';
import type { Grant, Grants } from '../grants.js';
import { withdrawPassword } from '../withdraw.js';
import { messagePage, PAGE_HEADERS } from './pages.js';
import { PasswordExpiry } from './password-expiry.js';
import { createProvider, GRANT_SECONDS, ROUTES, SIGN_IN_PATH } from './provider.js';
import { ALL_SCOPES, effectsUpTo, highestEffectIn, profileIn, scopeOf } from './scopes.js';
import { SignIn, signInExpired } from './sign-in.js';
import { ModelStorage } from './storage.js';
import { revokingUnused, showUnused } from './unused-password.js';

const RESOURCE_METADATA = '/.well-known/oauth-protected-resource';
const SERVER_METADATA = ['/.well-known/oauth-authorization-server', '/.well-known/openid-configuration'];
/** For what anyone may ask without signing in, per address. Hosted clients bring all their users from a few. */
const REQUESTS_A_MINUTE = 120;
const SWEEP_EVERY_MS = 60_000;

export interface OAuthParts {
  readonly host: Host;
  readonly vault: Vault;
  readonly grants: Grants;
  readonly log: Logger;
  /** The public address, without a closing slash. */
  readonly base: string;
}

/** The authorization server, and the check of its tokens. */
export class OAuthServer {
  readonly #parts: OAuthParts;
  readonly #provider: Provider;
  readonly #signIn: SignIn;
  readonly #sweeper: NodeJS.Timeout;

  constructor(parts: OAuthParts) {
    const { host, log } = parts;
    const expiry = new PasswordExpiry(parts);
    const storage = {
      ...parts,
      store: host.state.store,
      onGrantEnded: (id: string) => this.#end(id),
      onTokenIssued: (id: string, expires: number) => expiry.extend(id, expires),
    };
    const clients = new ModelStorage('Client', storage);
    const keepClient = async (id: string) => {
      const client = await clients.find(id);
      if (client) await clients.upsert(id, client, 4 * GRANT_SECONDS);
    };
    this.#parts = parts;
    this.#provider = createProvider({
      ...storage,
      cookieKeys: [host.state.fingerprint('cookies')],
      isActive: (id) => this.#isActive(id),
      isProfile: (name) => allProfiles(host.settings).has(name.toLowerCase()),
    });
    this.#provider.on('server_error', (_context, error) =>
      log('error', 'failure', { message: messageOf(error) }),
    );
    this.#signIn = new SignIn({ ...parts, provider: this.#provider, keepClient, expiry });
    const report = (error: unknown) => log('warn', 'notice', { message: messageOf(error) });
    expiry
      .adopt()
      .then(() => expiry.sweep())
      .catch(report);
    this.#sweeper = setInterval(() => expiry.sweep().catch(report), SWEEP_EVERY_MS).unref();
  }

  close(): void {
    clearInterval(this.#sweeper);
  }

  /** The parameters of a Bearer challenge that lead a client here. */
  challenge(profile: string | undefined): string[] {
    const path = profile ? `/mcp/${encodeURIComponent(profile)}` : '/mcp';
    return [
      `resource_metadata="${this.#parts.base}${RESOURCE_METADATA}${path}"`,
      `scope="${ALL_SCOPES.join(' ')}"`,
    ];
  }

  async verify(bearer: string): Promise<{ grant: Grant; restrictions: Restriction[] } | undefined> {
    const { grants, base } = this.#parts;
    const token = await this.#provider.AccessToken.find(bearer);
    const allow = highestEffectIn(token?.scope);
    if (!token || token.isExpired || !allow || profileIn(String(token.aud), base) === undefined)
      return undefined;
    const grant = await grants.get(token.accountId);
    return grant && { grant, restrictions: [{ origin: "the token's scope", scope: { allow } }] };
  }

  /** `guards` come before each of its routes, and before no other. */
  router(guards: RequestHandler[]): Router {
    const { base } = this.#parts;
    const limit = rateLimit({ windowMs: 60_000, limit: REQUESTS_A_MINUTE, validate: false });
    const toProvider = this.#toProvider();
    const signIn = this.#signIn;
    const step = `${SIGN_IN_PATH}/:uid`;
    return Router()
      .use(['/oauth', RESOURCE_METADATA, ...SERVER_METADATA], guards)
      .use([RESOURCE_METADATA, ROUTES.registration], cors())
      .use([ROUTES.registration, ROUTES.authorization, SIGN_IN_PATH], limit)
      .get(`${RESOURCE_METADATA}{/mcp{/:profile}}`, ({ params: { profile } }, response) => {
        response.json({
          resource: `${base}/mcp${profile ? `/${encodeURIComponent(String(profile))}` : ''}`,
          resource_name: 'WordPress abilities',
          authorization_servers: [base],
          scopes_supported: ALL_SCOPES,
          bearer_methods_supported: ['header'],
        });
      })
      .get(step, (request, response) => signIn.begin(request, response))
      .get(
        `${step}/return`,
        revokingUnused(this.#parts.host, (request, response) => signIn.comeBack(request, response)),
      )
      .get(`${step}/unused`, showUnused(base))
      .get(`${step}/consent`, (request, response) => signIn.askConsent(request, response))
      .post(`${step}/consent`, express.urlencoded({ limit: '4kb' }), (request, response) =>
        signIn.finish(request, response),
      )
      .use(SIGN_IN_PATH, showFailure)
      .get(ROUTES.authorization, withOurScopes)
      .all([...Object.values(ROUTES), `${ROUTES.authorization}/:uid`, ...SERVER_METADATA], toProvider);
  }

  /** It builds addresses from the request, so the request is made to say what config says. */
  #toProvider(): RequestHandler {
    const { protocol, host, pathname } = new URL(this.#parts.base);
    const handle = this.#provider.callback();
    return (request, response) => {
      request.headers['x-forwarded-proto'] = protocol.slice(0, -1);
      request.headers['x-forwarded-host'] = host;
      request.originalUrl = pathname.replace(/\/$/, '') + request.url;
      return handle(request, response);
    };
  }

  /** A client signs in again only when a refresh fails, so that must fail once WordPress refuses the password. */
  async #isActive(id: string): Promise<boolean> {
    const { host, grants } = this.#parts;
    const grant = await grants.get(id);
    const [account] = grant ? await grants.accountsOf(grant) : [];
    const target = account && host.callerSites.at(account.home);
    if (!target) return false;
    const { check } = host.callerSites.site(target, account.credentials);
    return check.verify().then(
      () => true,
      (error) => !isRefusedCredential(error),
    );
  }

  async #end(id: string): Promise<void> {
    const { host, grants } = this.#parts;
    const grant = await grants.get(id);
    for (const account of grant ? await grants.revoke(grant) : []) await withdrawPassword(host, account);
  }
}

/** Clients ask for no scope, or for OpenID's. A request that names none of ours is put to the person as one for all. */
const withOurScopes: RequestHandler = (request, _response, next) => {
  const url = new URL(request.url, 'http://localhost');
  const highest = highestEffectIn(url.searchParams.get('scope')) ?? 'destructive';
  url.searchParams.set('scope', effectsUpTo(highest).map(scopeOf).join(' '));
  request.url = url.pathname + url.search;
  next();
};

const showFailure: ErrorRequestHandler = (thrown, _request, response, next) => {
  const error = thrown instanceof errors.SessionNotFound ? signInExpired() : thrown;
  if (!(error instanceof AdapterError)) return next(thrown);
  response.status(error.code === 'sign_in_expired' ? 400 : 502).set(PAGE_HEADERS);
  response.send(messagePage('Signing in failed', error.message));
};

import { generateKeyPairSync } from 'node:crypto';
import Provider, { type ClientMetadata, errors } from 'oidc-provider';
import { messagePage, PAGE_HEADERS } from './pages.js';
import { ALL_SCOPES, profileIn } from './scopes.js';
import { ModelStorage, type StorageParts } from './storage.js';

const HOUR = 3600;
const DAY = 24 * HOUR;
export const GRANT_SECONDS = 90 * DAY;
export const SIGN_IN_SECONDS = HOUR / 2;

export const ROUTES = {
  authorization: '/oauth/authorize',
  token: '/oauth/token',
  registration: '/oauth/register',
  revocation: '/oauth/revoke',
  jwks: '/oauth/jwks',
};
export const SIGN_IN_PATH = '/oauth/sign-in';

export interface ProviderParts extends StorageParts {
  readonly base: string;
  readonly cookieKeys: readonly string[];
  isProfile(name: string): boolean;
  /** An account is a grant. */
  isActive(accountId: string): Promise<boolean>;
}

/** OAuth 2.1 as MCP uses it: codes with PKCE, opaque tokens for this resource alone, and rotating refresh tokens. */
export function createProvider(parts: ProviderParts): Provider {
  const { base, cookieKeys, isProfile, isActive } = parts;
  const provider = new Provider(base, {
    adapter: (model) => new ModelStorage(model, parts),
    routes: ROUTES,
    // It insists on a key. No ID token is ever issued, so nothing is signed and instances need not share it.
    jwks: {
      keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })],
    },
    cookies: { keys: [...cookieKeys] },
    responseTypes: ['code'],
    pkce: { required: () => true },
    clientAuthMethods: ['none', 'client_secret_basic', 'client_secret_post', 'private_key_jwt'],
    clientDefaults: { grant_types: ['authorization_code', 'refresh_token'] },
    scopes: ['offline_access', ...ALL_SCOPES],
    features: {
      devInteractions: { enabled: false },
      dPoP: { enabled: false },
      pushedAuthorizationRequests: { enabled: false },
      rpInitiatedLogout: { enabled: false },
      userinfo: { enabled: false },
      registration: { enabled: true, issueRegistrationAccessToken: false },
      revocation: {
        enabled: true,
        allowedPolicy: (_context, client, token) => token.clientId === client.clientId,
      },
      clientIdMetadataDocument: { enabled: true, ack: 'draft-03' },
      resourceIndicators: {
        enabled: true,
        defaultResource: (_context, _client, granted) => granted ?? `${base}/mcp`,
        useGrantedResource: () => true,
        getResourceServerInfo: (_context, resource) => {
          const profile = profileIn(resource, base);
          if (profile === undefined || (profile && !isProfile(profile))) throw new errors.InvalidTarget();
          return { scope: ALL_SCOPES.join(' '), audience: resource, accessTokenFormat: 'opaque' };
        },
      },
    },
    extraClientMetadata: {
      properties: ['scope'],
      validator: (_context, _key, _value, client) => normalise(client),
    },
    interactions: { url: (_context, { uid }) => `${base}${SIGN_IN_PATH}/${uid}` },
    findAccount: async (_context, accountId) =>
      (await isActive(accountId)) ? { accountId, claims: () => ({ sub: accountId }) } : undefined,
    expiresWithSession: () => false,
    issueRefreshToken: (_context, client) => client.grantTypeAllowed('refresh_token'),
    rotateRefreshToken: true,
    revokeGrantPolicy: () => true,
    // No cookie counts at these endpoints, so any page may call them.
    clientBasedCORS: () => true,
    ttl: {
      AccessToken: HOUR,
      RefreshToken: 30 * DAY,
      Grant: GRANT_SECONDS,
      Interaction: SIGN_IN_SECONDS,
      Session: HOUR,
    },
    renderError: (context, { error, error_description = error }) => {
      context.set(PAGE_HEADERS);
      context.body = messagePage('The request is not valid', error_description);
    },
  });
  provider.proxy = true;
  return provider;
}

/** Takes clients as they really register. */
function normalise(client: ClientMetadata): void {
  // The person chooses the scope, and one that was meant for another server must not fail the registration.
  delete client.scope;
  // Programs on a person's machine return to a port of the moment or to a scheme of their own, and rarely say so.
  const { redirect_uris: addresses } = client;
  if (Array.isArray(addresses) && !addresses.every((address) => /^https:/.test(address)))
    client.application_type = 'native';
}

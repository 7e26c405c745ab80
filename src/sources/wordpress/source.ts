import type { Ability, AbilityDefinition } from '../../catalog/ability.js';
import type { Listing, UserFacts } from '../../catalog/listing.js';
import { REGISTERED } from '../../catalog/origin.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import type { RestClient, RestRequest, RestResponse } from '../../site/rest.js';
import type { Web } from '../../site/web.js';
import { messageOf, notSent, SiteError } from '../../util/errors.js';
import { asObject, asStrings } from '../../util/json.js';
import { namespacesNamed } from '../routes/namespaces.js';
import { readCategories } from '../snapshot-format.js';
import type { PreparedCall, Source } from '../source.js';
import { Visitor } from '../web/visitor.js';
import { siteLabel } from './address.js';
import { COMPANION_NAMESPACE, companionRunRequest, loadFromCompanion } from './companion.js';
import { discover, homeOf, type SiteIndex } from './discovery.js';
import { SiteHttp, type SiteHttpOptions } from './http.js';
import { isRejection, signInError, verifyIdentity } from './identity.js';
import { readCollection } from './pages.js';
import { readPluginSigns } from './plugin-signs.js';
import { ABILITIES_NAMESPACE, coreRunRequest, withoutArguments } from './run-request.js';

const ABILITY_FIELDS = 'name,label,description,category,input_schema,output_schema,meta';

interface SignedIn extends SiteIndex {
  readonly user: UserFacts | undefined;
}

/** A WordPress site as one user. No request but discovery's is sent before the site has taken the credentials. */
export class WordPressSource implements Source, RestClient {
  readonly origin = REGISTERED;
  #options: SiteHttpOptions;
  #http: SiteHttp;
  readonly #routes: () => readonly string[];
  #signedIn: SignedIn | undefined;
  #signingIn: Promise<SignedIn> | undefined;

  /** `routes` gives the namespaces that config turns on, as they were typed. */
  constructor(options: SiteHttpOptions, routes: () => readonly string[] = () => []) {
    this.#routes = routes;
    this.#options = options;
    this.#http = new SiteHttp(options);
  }

  get address(): string {
    return siteLabel(this.#options.address);
  }

  /** Finds the REST API and verifies the credentials, afresh. */
  signIn(signal?: AbortSignal): Promise<SignedIn> {
    this.#followLogin();
    const shared = this.#signingIn;
    // Whoever began the shared attempt may cancel it, which must not fail the others.
    if (shared)
      return shared.catch((error) =>
        error.code === 'cancelled' ? this.signIn(signal) : Promise.reject(error),
      );
    this.#signingIn = this.#signIn(signal).finally(() => {
      this.#signingIn = undefined;
    });
    return this.#signingIn;
  }

  async request(request: RestRequest): Promise<RestResponse> {
    this.#followLogin();
    const { rest } = this.#signedIn ?? (await this.signIn(request.signal).catch(neverSent));
    try {
      return await rest.request(request);
    } catch (error) {
      // A revoked password shows as a refusal of the ability. Signing in again names the real cause.
      if (isRejection(error)) await this.signIn(request.signal);
      if (error instanceof SiteError && error.code === 'site_redirected') this.#signedIn = undefined;
      throw error;
    }
  }

  /** The site and the web as someone who is not signed in. */
  async web(signal: AbortSignal | undefined): Promise<Web> {
    const index = this.#signedIn ?? (await this.signIn(signal));
    const addresses = { home: homeOf(index), publicHome: index.site.url, restRoot: index.rest.root };
    const { network, limit, timeoutMs } = this.#options;
    return new Visitor({ network, limit, timeoutMs, signal, ...addresses });
  }

  async load(previous: Snapshot | undefined, signal?: AbortSignal): Promise<Listing> {
    const index = await this.signIn(signal);
    const [listing, signs] = await Promise.all([
      this.#readAbilities(index, previous, signal),
      readPluginSigns(this, index.user, previous?.facts, signal),
    ]);
    return { ...listing, ...signs };
  }

  async #readAbilities(
    { site, adminUrl, user, namespaces }: SignedIn,
    previous: Snapshot | undefined,
    signal: AbortSignal | undefined,
  ): Promise<Listing> {
    const warnings: string[] = [];
    const isInstalled = namespaces.includes(COMPANION_NAMESPACE);
    if (isInstalled) {
      try {
        const answer = await loadFromCompanion(
          this,
          undefined,
          signal,
          namespacesNamed(this.#routes(), namespaces),
        );
        if (answer !== 'unchanged') {
          const { etag, ...listing } = answer;
          return { ...listing, site, adminUrl, user, namespaces, pollable: Boolean(etag), state: { etag } };
        }
      } catch (error) {
        // Without the companion's toggles nothing may be shown, unless earlier ones are known.
        if (!previous?.facts.companion) throw error;
        warnings.push(`The companion plugin failed: ${messageOf(error)}`);
      }
    }
    const [abilities, categories] = await Promise.all([
      readCollection(this, `/${ABILITIES_NAMESPACE}/abilities`, ABILITY_FIELDS, signal),
      readCollection(this, `/${ABILITIES_NAMESPACE}/categories`, 'slug,label,description', signal),
    ]);
    const last = previous?.facts.companion;
    if (last)
      warnings.push(
        'The companion plugin is no longer answering. Its last toggles still apply. `wp-abilities doctor` says how to clear them.',
      );
    return {
      abilities: abilities.items as AbilityDefinition[],
      categories: readCategories(categories.items),
      site,
      adminUrl,
      user,
      namespaces,
      companion: last && { ...last, active: false, failing: isInstalled, switchesTag: undefined, access: {} },
      warnings: [...new Set([...warnings, ...abilities.warnings, ...categories.warnings])],
    };
  }

  async unchanged(previous: Snapshot, signal?: AbortSignal): Promise<boolean> {
    const [etag] = asStrings(asObject(previous.stateOf(this.origin)).etag);
    if (etag) {
      const routes = namespacesNamed(this.#routes(), previous.facts.namespaces ?? []);
      const answer = await loadFromCompanion(this, etag, signal, routes).catch((error) => {
        if (error.status !== 404) throw error;
      });
      return answer === 'unchanged';
    }
    // The index is asked for, since security plugins lock out an address that causes many 404s. Signing in reads it too.
    const { namespaces } = this.#signedIn
      ? asObject((await this.request({ route: '/', query: { _fields: 'namespaces' }, signal })).body)
      : await this.signIn(signal);
    return !asStrings(namespaces).includes(COMPANION_NAMESPACE) && !previous.facts.companion?.failing;
  }

  prepare(ability: Ability, given: unknown, snapshot: Snapshot): PreparedCall {
    const input = given === undefined ? withoutArguments(ability) : given;
    const request = snapshot.facts.companion?.active
      ? companionRunRequest(ability, input)
      : coreRunRequest(ability, input);
    return {
      client: this,
      send: async (rest, signal) => {
        const { body, warnings } = await rest.request({ ...request, signal, exactIntegers: true });
        return { value: body, warnings };
      },
    };
  }

  /** Logging in again revokes the earlier password, so a running server changes over before its next request. */
  #followLogin(): void {
    const credentials = this.#options.currentLogin?.();
    if (!credentials || credentials.password === this.#options.credentials.password) return;
    this.#options = { ...this.#options, credentials };
    this.#http = new SiteHttp(this.#options);
    this.#signedIn = undefined;
  }

  async #signIn(signal?: AbortSignal): Promise<SignedIn> {
    const { address, credentials } = this.#options;
    try {
      const index = await discover(this.#http, address, signal).catch((error) => {
        throw isRejection(error) ? signInError(error, credentials) : error;
      });
      requireAbilitiesApi(index);
      this.#signedIn = { ...index, user: await verifyIdentity(index, credentials, signal) };
      return this.#signedIn;
    } catch (error) {
      if (error instanceof SiteError && error.status === 401) this.#signedIn = undefined;
      throw error;
    }
  }
}

export function requireAbilitiesApi({ namespaces, site }: SiteIndex): void {
  if (namespaces.includes(ABILITIES_NAMESPACE)) return;
  throw new SiteError(
    'abilities_api_missing',
    `${site.url} has no Abilities API, which needs WordPress 6.9 or later.`,
    {
      fault: 'unreached',
      hint: `Update WordPress. If it is up to date, a plugin has removed the ${ABILITIES_NAMESPACE} routes.`,
    },
  );
}

/** However signing in failed, the request that waited for it has done nothing. */
function neverSent(error: unknown): never {
  throw error instanceof SiteError ? notSent(error) : error;
}

import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Request, Response } from 'express';
import type Provider from 'oidc-provider';
import type { Interaction } from 'oidc-provider';
import { type Effect, exceeds } from '../../../catalog/ability.js';
import { lowestAllow } from '../../../policy/filters.js';
import type { Target } from '../../../settings/targets.js';
import { parseAddress, siteLabel } from '../../../sources/wordpress/address.js';
import { authorisationUrl } from '../../../sources/wordpress/authorisation.js';
import { discover } from '../../../sources/wordpress/discovery.js';
import type { Vault } from '../../../store/vault.js';
import { AdapterError } from '../../../util/errors.js';
import { asObject, asStrings } from '../../../util/json.js';
import { oneLine } from '../../../util/text.js';
import type { Host } from '../../host.js';
import { profileNamed } from '../../http/request-options.js';
import { callerIdOf } from '../caller.js';
import { digestOf } from '../digest.js';
import { type Account, type Grants, newId } from '../grants.js';
import { consentPage, PAGE_HEADERS, sitePage } from './pages.js';
import type { PasswordExpiry } from './password-expiry.js';
import { GRANT_SECONDS, SIGN_IN_PATH, SIGN_IN_SECONDS } from './provider.js';
import { effectsUpTo, highestEffectIn, profileIn, scopeOf } from './scopes.js';

/** Time for the client to exchange its code, after a consent at the last moment. */
const LATE_SECONDS = 120;
const REPEAT_WAITS = { times: 50, ms: 100 };

export interface SignInParts {
  readonly host: Host;
  readonly provider: Provider;
  readonly vault: Vault;
  readonly grants: Grants;
  readonly expiry: PasswordExpiry;
  readonly base: string;
  /** Keeps a registered client for as long as it has a grant. */
  keepClient(id: string): Promise<void>;
}

/** How far a sign-in has got. `token` must come back with the next step. */
interface Progress {
  readonly home: string;
  readonly token: string;
  readonly signedIn?: { readonly id: string; readonly account: Account; readonly caller: string };
}

/** The person's part of OAuth: choose a site, approve at WordPress, and consent here. */
export class SignIn {
  readonly #parts: SignInParts;

  constructor(parts: SignInParts) {
    this.#parts = parts;
  }

  /** Sends the browser to WordPress's authorise-application screen. */
  async begin(request: Request, response: Response): Promise<void> {
    const { host, base } = this.#parts;
    const interaction = await this.#interaction(request, response);
    const [typed] = asStrings(request.query.site);
    const target = this.#targetFor(typed);
    if (!target) return void response.set(PAGE_HEADERS).send(sitePage(typed));
    const { authorizeUrl = '' } = await discover(host.sites.http(target), target.address);
    if (!/^https?:\/\//.test(authorizeUrl))
      throw new AdapterError(
        'application_passwords_unavailable',
        'Application passwords are switched off on this site.',
      );
    const token = await this.#save(interaction, { home: target.address.home.href });
    const name = `${await this.#clientName(interaction)} through ${new URL(base).host}`;
    response.redirect(
      303,
      authorisationUrl(authorizeUrl, name, `${this.#urlOf(interaction)}/return?state=${token}`),
    );
  }

  /** WordPress has sent the browser back, with a new password or a rejection. */
  async comeBack(request: Request, response: Response): Promise<void> {
    const { callerSites, state } = this.#parts.host;
    const interaction = await this.#interaction(request, response);
    const { home } = await this.#advance(interaction, request.query.state);
    const [username] = asStrings(request.query.user_login);
    const [password] = asStrings(request.query.password);
    const target = callerSites.at(home);
    if (!target || !username || !password) return this.#deny(request, response);
    const credentials = { username, password };
    const site = callerSites.site(target, credentials);
    const user = await site.check.verify();
    const account = { home, user: user?.login ?? username, credentials };
    const id = newId();
    await this.#parts.expiry.set({ id, account, due: Date.now() + (SIGN_IN_SECONDS + LATE_SECONDS) * 1000 });
    await this.#save(interaction, {
      home,
      signedIn: { id, account, caller: callerIdOf(state.fingerprint, site.address, user, password) },
    });
    // The address that holds the password never becomes a page.
    response.set(PAGE_HEADERS).redirect(303, `${this.#urlOf(interaction)}/consent`);
  }

  async askConsent(request: Request, response: Response): Promise<void> {
    const interaction = await this.#interaction(request, response);
    const { signedIn, token = '' } = (await this.#parts.vault.get<Progress>(keyOf(interaction))) ?? {};
    if (!signedIn) throw signInExpired();
    const { protocol, host } = new URL(String(interaction.params.redirect_uri));
    const consent = {
      client: await this.#clientName(interaction),
      destination: protocol === 'https:' ? host : `a program on this computer (${protocol}//${host})`,
      site: siteLabel(parseAddress(signedIn.account.home)),
      user: signedIn.account.user ?? '',
      profile: this.#profileOf(interaction),
      effects: this.#effectsOnOffer(interaction),
      token,
    };
    response.set(PAGE_HEADERS).send(consentPage(consent));
  }

  async finish(request: Request, response: Response): Promise<void> {
    const { provider, grants, keepClient, expiry } = this.#parts;
    const interaction = await this.#interaction(request, response);
    const { token, answer, allow } = asObject(request.body);
    // A double click sends the form twice, and the browser follows only the second answer.
    const sent = await this.#parts.host.state.store.increment(
      `${keyOf(interaction)}-${digestOf(String(token))}`,
      1,
      SIGN_IN_SECONDS * 1000,
    );
    if (sent > 1) return this.#repeatAnswer(request, response);
    const { signedIn } = await this.#advance(interaction, token);
    if (!signedIn) throw signInExpired();
    const highest = this.#effectsOnOffer(interaction).find((effect) => effect === allow);
    if (answer !== 'allow' || !highest) {
      await expiry.end(signedIn);
      return this.#deny(request, response);
    }

    const details = {
      name: await this.#clientName(interaction),
      caller: signedIn.caller,
      profile: this.#profileOf(interaction),
      expires: Date.now() + GRANT_SECONDS * 1000,
    };
    const { id: accountId } = await grants.issueGrant(signedIn.id, details, signedIn.account);
    const clientId = String(interaction.params.client_id);
    const grant = new provider.Grant({ accountId, clientId });
    const granted = effectsUpTo(highest).map(scopeOf);
    const withheld = String(interaction.params.scope)
      .split(' ')
      .filter((scope) => !granted.includes(scope));
    grant.addOIDCScope(granted.join(' '));
    grant.addResourceScope(resourceOf(interaction), granted.join(' '));
    if (withheld.length > 0) {
      grant.rejectOIDCScope(withheld.join(' '));
      grant.rejectResourceScope(resourceOf(interaction), withheld.join(' '));
    }
    await keepClient(clientId);
    await provider.interactionFinished(request, response, {
      login: { accountId, remember: false },
      consent: { grantId: await grant.save() },
    });
  }

  async #repeatAnswer(request: Request, response: Response): Promise<void> {
    for (let waits = 0; waits < REPEAT_WAITS.times; waits++) {
      const { result, returnTo } = await this.#interaction(request, response);
      if (result) return response.redirect(303, returnTo);
      await sleep(REPEAT_WAITS.ms);
    }
    throw signInExpired();
  }

  /** The cookie shows that this is the browser in which the sign-in began. */
  async #interaction(request: Request, response: Response): Promise<Interaction> {
    const interaction = await this.#parts.provider.interactionDetails(request, response);
    if (interaction.uid !== request.params.uid) throw signInExpired();
    return interaction;
  }

  #targetFor(typed: string | undefined): Target | undefined {
    const { callerSites } = this.#parts.host;
    if (callerSites.targets.length === 1) return callerSites.targets[0];
    if (typed === undefined) return undefined;
    try {
      const label = siteLabel(parseAddress(typed));
      return (
        callerSites.named(typed) ?? callerSites.targets.find(({ address }) => siteLabel(address) === label)
      );
    } catch {
      return callerSites.named(typed);
    }
  }

  #effectsOnOffer(interaction: Interaction): Effect[] {
    const { host } = this.#parts;
    const profile = this.#profileOf(interaction);
    const { layers } = host.sessionSettingsOf(profile ? [profileNamed(host.settings, profile, 404)] : []);
    const asked = effectsUpTo(highestEffectIn(interaction.params.scope) ?? 'read');
    return asked.filter((effect) => !exceeds(effect, lowestAllow(layers)));
  }

  #profileOf(interaction: Interaction): string | undefined {
    return profileIn(resourceOf(interaction), this.#parts.base) || undefined;
  }

  async #clientName({ params }: Interaction): Promise<string> {
    const client = await this.#parts.provider.Client.find(String(params.client_id));
    return oneLine(client?.clientName ?? '', 60) || 'An MCP client';
  }

  async #save(interaction: Interaction, progress: Omit<Progress, 'token'>): Promise<string> {
    const token = randomBytes(16).toString('hex');
    await this.#parts.vault.set(
      keyOf(interaction),
      { ...progress, token },
      Date.now() + SIGN_IN_SECONDS * 1000,
    );
    return token;
  }

  /** Each step can be taken once. */
  async #advance(interaction: Interaction, token: unknown): Promise<Progress> {
    const { vault } = this.#parts;
    const known = await vault.get<Progress>(keyOf(interaction));
    const progress =
      known &&
      digestOf(known.token) === digestOf(String(token)) &&
      (await vault.take<Progress>(keyOf(interaction)));
    if (!progress) throw signInExpired();
    return progress;
  }

  #deny(request: Request, response: Response): Promise<void> {
    const result = { error: 'access_denied', error_description: 'The person did not allow it.' };
    return this.#parts.provider.interactionFinished(request, response, result);
  }

  #urlOf({ uid }: Interaction): string {
    return `${this.#parts.base}${SIGN_IN_PATH}/${uid}`;
  }
}

function keyOf({ uid }: Interaction): string {
  return `oauth/sign-in/${digestOf(uid)}`;
}

function resourceOf({ params }: Interaction): string {
  return asStrings(params.resource)[0] ?? '';
}

export function signInExpired(): AdapterError {
  return new AdapterError(
    'sign_in_expired',
    'This sign-in has expired, or began in another browser. Connect again from your application.',
  );
}

import type { UserFacts } from '../catalog/listing.js';
import { SiteError } from '../util/errors.js';

/** A check is renewed in the background from this share of its life on, so that a busy caller never waits. */
const RENEW_FROM = 0.75;
const RETRY_AFTER_MS = 3000;

/** Whether a site has lately accepted a credential. */
export class CredentialCheck {
  readonly #signIn: () => Promise<UserFacts | undefined>;
  readonly #validMs: number;
  #user: UserFacts | undefined;
  #passedAt = Number.NEGATIVE_INFINITY;
  #failure: { readonly error: unknown; readonly at: number } | undefined;
  #asking: Promise<void> | undefined;

  constructor(signIn: () => Promise<UserFacts | undefined>, validMs: number) {
    this.#signIn = signIn;
    this.#validMs = validMs;
  }

  get isValid(): boolean {
    return performance.now() - this.#passedAt < this.#validMs;
  }

  /** Gives the user, where the site says who it is. Rejects unless the site accepts the credential. */
  async verify(): Promise<UserFacts | undefined> {
    const isDue = performance.now() - this.#passedAt > this.#validMs * RENEW_FROM;
    const failedLately = this.#failure && performance.now() - this.#failure.at < RETRY_AFTER_MS;
    if (isDue && !failedLately) this.#asking ??= this.#ask();
    if (this.isValid) return this.#user;
    await this.#asking;
    if (this.#failure) throw this.#failure.error;
    return this.#user;
  }

  async #ask(): Promise<void> {
    try {
      this.#user = await this.#signIn();
      this.#passedAt = performance.now();
      this.#failure = undefined;
    } catch (error) {
      this.#failure = { error, at: performance.now() };
      if (isRefusedCredential(error)) this.#passedAt = Number.NEGATIVE_INFINITY;
    }
    this.#asking = undefined;
  }
}

/** As opposed to a site that could not be asked. */
export function isRefusedCredential(error: unknown): error is SiteError & { status: 401 } {
  return error instanceof SiteError && error.status === 401;
}

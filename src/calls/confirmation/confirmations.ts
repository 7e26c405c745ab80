import { randomBytes } from 'node:crypto';
import type { Ability } from '../../catalog/ability.js';
import type { SessionSettings } from '../../sessions/settings.js';
import type { Fingerprint } from '../../store/secret.js';
import type { Store } from '../../store/store.js';
import { canonicalJson } from '../../util/json.js';
import type { Call } from '../call.js';
import { type Approvals, type ApprovalVerdict, WAITS_FOR_MS } from './approvals.js';
import { declined, unapproved, unconfirmed } from './errors.js';
import { type Review, reviewOf } from './review.js';

const VALID_FOR_MS = 10 * 60_000;
const APPROVAL_ID_LENGTH = 16;
const LAPSED = 'What it would change has been edited since it was shown, so an earlier approval has lapsed.';
const NO_ANSWER =
  'The client gave no ticked answer to the question. If it never shows one, start the server with --no-elicitation.';

/** Whose yes a ticket stands for. One issued to an agent is worth nothing as a person's. */
type Holder = 'agent' | 'person';

/** Thrown up to the transport, which asks the person and repeats the call with their answer and the ticket. */
export class QuestionForPerson extends Error {
  readonly review: Review;
  readonly ticket: string;
  /** Records an answer that came after the call had ended, for the agent's next try. */
  readonly decideLate: ((verdict: ApprovalVerdict) => Promise<void>) | undefined;

  constructor(review: Review, ticket: string, decideLate?: QuestionForPerson['decideLate']) {
    super(`A person must confirm ${review.ability}.`);
    this.review = review;
    this.ticket = ticket;
    this.decideLate = decideLate;
  }
}

export function needsConfirmation(
  { effect }: Pick<Ability, 'effect'>,
  { confirm }: SessionSettings,
): boolean {
  return confirm === 'writes' ? effect !== 'read' : confirm === 'destructive' && effect === 'destructive';
}

export const needsPerson = ({ preview }: Call): boolean => Boolean(preview?.approvals.length);

/** Every yes is single-use, expires, and is bound to the caller, the site, the ability, the input and the stored state. */
export class Confirmations {
  readonly #store: Store;
  readonly #fingerprint: Fingerprint;
  readonly #approvals: Approvals;

  constructor(store: Store, fingerprint: Fingerprint, approvals: Approvals) {
    this.#store = store;
    this.#fingerprint = fingerprint;
    this.#approvals = approvals;
  }

  /** Says who agreed to the call, or throws how to get their agreement. */
  async require(call: Call): Promise<Pick<Call, 'admission'>> {
    const { settings, context, request } = call;
    if (!needsConfirmation(call.ability, settings) && !needsPerson(call)) return { admission: 'allowed' };
    const key = this.#fingerprint(
      call.caller,
      call.site.address,
      call.ability.hash,
      canonicalJson(call.input),
    );
    const canAsk = Boolean(context.canAsk && (settings.elicitation || !context.relayed));
    // Once a call has been put to a person, the model's own word no longer counts for it.
    const earlier = await this.#store.get(`reviews/${key}`);
    if (earlier || settings.requireHuman || needsPerson(call) || context.answer)
      return this.#requirePerson(call, key, canAsk, earlier);
    const subject = this.#fingerprint(key, call.preview?.hash);
    if (!canAsk && request.confirm && (await this.#redeem(subject, 'agent', request.confirm)))
      return { admission: 'confirmed' };
    if (canAsk) return this.#requirePerson(call, key, canAsk, earlier);
    throw unconfirmed(call, await this.#issue(subject, 'agent'));
  }

  /** `earlier` is the id under which this call was last put to a person. */
  async #requirePerson(
    call: Call,
    key: string,
    canAsk: boolean,
    earlier: string | undefined,
  ): Promise<Pick<Call, 'admission'>> {
    const { answer, relayed, client } = call.context;
    const review = reviewOf(call);
    const id = this.#fingerprint(key, call.preview?.hash).slice(0, APPROVAL_ID_LENGTH);
    const lapsed = earlier !== undefined && earlier !== id;
    if (lapsed) await this.#approvals.forget(earlier);
    const reply = answer && (await this.#redeem(id, 'person', answer.ticket)) ? answer : undefined;
    if (reply) await this.#store.take(`questions/${id}`);

    const verdict = await this.#approvals.takeVerdict(id);
    if (verdict === 'refused' || (reply?.accepted === false && !relayed)) throw declined(call);
    if (reply?.accepted !== false && (verdict || reply?.accepted)) {
      await Promise.all([
        this.#approvals.forget(id),
        this.#store.take(`reviews/${key}`),
        this.#store.take(`questions/${id}`),
      ]);
      return { admission: 'approved' };
    }
    if (canAsk && !relayed) throw new QuestionForPerson(review, await this.#issue(id, 'person'));

    await this.#approvals.request(id, client, review);
    await this.#store.set(`reviews/${key}`, id, WAITS_FOR_MS);
    if (reply?.accepted === false) throw declined(call, id);
    if (!canAsk) throw unapproved(call, id, lapsed ? LAPSED : undefined);
    // A client that has left a question unanswered would only hang on the next one.
    if (reply || (await this.#store.get(`questions/${id}`))) throw unapproved(call, id, NO_ANSWER);
    await this.#store.set(`questions/${id}`, '1', VALID_FOR_MS);
    const decide = (late: ApprovalVerdict) => this.#approvals.decide(id, late, client);
    throw new QuestionForPerson(review, await this.#issue(id, 'person'), decide);
  }

  async #issue(subject: string, holder: Holder): Promise<string> {
    // It starts with a letter, so that no client turns it into a number.
    const ticket = `c${randomBytes(8).toString('hex')}`;
    await this.#store.set(this.#key(subject, holder, ticket), '1', VALID_FOR_MS);
    return ticket;
  }

  async #redeem(subject: string, holder: Holder, ticket: string): Promise<boolean> {
    return (await this.#store.take(this.#key(subject, holder, ticket))) !== undefined;
  }

  #key(subject: string, holder: Holder, ticket: string): string {
    return `confirmations/${this.#fingerprint(subject, holder, ticket)}`;
  }
}

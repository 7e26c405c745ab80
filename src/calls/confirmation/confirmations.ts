import { randomBytes } from 'node:crypto';
import type { Ability } from '../../catalog/ability.js';
import type { SessionSettings } from '../../sessions/settings.js';
import type { Fingerprint } from '../../store/secret.js';
import type { Store } from '../../store/store.js';
import { AdapterError } from '../../util/errors.js';
import { canonicalJson } from '../../util/json.js';
import type { Admission } from '../audit/record.js';
import type { Call } from '../call.js';
import type { Approvals } from './approvals.js';
import { type Review, reviewOf } from './review.js';

const VALID_FOR_MS = 10 * 60_000;
const APPROVAL_ID_LENGTH = 16;

/** Whose yes a ticket stands for. One issued to an agent is worth nothing as a person's. */
type Holder = 'agent' | 'person';

/** Thrown up to the transport, which asks the person and repeats the call with their answer and the ticket. */
export class QuestionForPerson extends Error {
  readonly review: Review;
  readonly ticket: string;

  constructor(review: Review, ticket: string) {
    super(`A person must confirm ${review.ability}.`);
    this.review = review;
    this.ticket = ticket;
  }
}

export function needsConfirmation(
  { effect }: Pick<Ability, 'effect'>,
  { confirm }: SessionSettings,
): boolean {
  return confirm === 'writes' ? effect !== 'read' : confirm === 'destructive' && effect === 'destructive';
}

/** Every yes is single-use, expires, and is bound to the caller, the site, the ability and the input. */
export class Confirmations {
  readonly #store: Store;
  readonly #fingerprint: Fingerprint;
  readonly #approvals: Approvals;

  constructor(store: Store, fingerprint: Fingerprint, approvals: Approvals) {
    this.#store = store;
    this.#fingerprint = fingerprint;
    this.#approvals = approvals;
  }

  /** Says on whose word the call may go ahead, or throws how to get that word. */
  async require(call: Call): Promise<Admission> {
    const { settings } = call;
    const { confirm } = call.request;
    const { answer, canAsk, client } = call.context;
    if (!needsConfirmation(call.ability, settings)) return 'allowed';
    const subject = this.#fingerprint(
      call.caller,
      call.site.address,
      call.ability.hash,
      canonicalJson(call.input),
    );

    if (answer && (await this.#redeem(subject, 'person', answer.ticket))) {
      if (answer.accepted) return 'approved';
      throw declined(call);
    }
    const id = subject.slice(0, APPROVAL_ID_LENGTH);
    const verdict = settings.requireHuman ? await this.#approvals.takeVerdict(id) : undefined;
    if (verdict === 'approved') return 'approved';
    if (verdict === 'refused') throw declined(call);
    if (confirm && !settings.requireHuman && (await this.#redeem(subject, 'agent', confirm)))
      return 'confirmed';

    if (canAsk) {
      throw new QuestionForPerson(await reviewOf(call), await this.#issue(subject, 'person'));
    }
    if (!settings.requireHuman)
      throw unconfirmed(call, await this.#issue(subject, 'agent'), confirm !== undefined);
    await this.#approvals.request(id, client, await reviewOf(call));
    throw unapproved(call, id);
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

function declined({ ability }: Call): AdapterError {
  return new AdapterError(
    'confirmation_declined',
    `The person did not approve ${ability.name}. Nothing was sent.`,
    {
      hint: 'Do not repeat it unless they ask you to.',
    },
  );
}

function unconfirmed({ ability }: Call, ticket: string, hadOne: boolean): AdapterError {
  const stale = hadOne ? ' The _confirm value given is used up, expired or for another call.' : '';
  return new AdapterError(
    'confirmation_required',
    `${ability.name} needs confirmation. Nothing was sent.${stale}`,
    {
      hint: 'If the user wants this, repeat the same call with _confirm set to the confirm value.',
      details: { confirm: ticket },
    },
  );
}

function unapproved({ ability }: Call, id: string): AdapterError {
  return new AdapterError(
    'confirmation_required',
    `A person must approve ${ability.name}. Nothing was sent.`,
    {
      hint: `Ask them to run \`wp-abilities approve ${id}\` at a terminal. Then repeat the same call.`,
      details: { approval: id },
    },
  );
}

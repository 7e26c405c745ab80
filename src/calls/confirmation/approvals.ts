import type { Store } from '../../store/store.js';
import { AdapterError } from '../../util/errors.js';
import { oneLine } from '../../util/text.js';
import { auditTargets } from '../audit/abridge.js';
import type { AuditTrail } from '../audit/trail.js';
import type { Review } from './review.js';

export const WAITS_FOR_MS = 60 * 60_000;
const HOLDS_FOR_MS = 15 * 60_000;

export type ApprovalVerdict = 'approved' | 'refused';

export interface PendingApproval extends Review {
  /** Follows from the call and from the stored state that it would change, so the same call finds its verdict. */
  readonly id: string;
  readonly client: string;
  /** When it was first asked for. */
  readonly time: string;
}

/** Calls that wait for a person who decides out of band: at a terminal, or in the console. */
export class Approvals {
  readonly #store: Store;
  readonly #trail: AuditTrail;

  constructor(store: Store, trail: AuditTrail) {
    this.#store = store;
    this.#trail = trail;
  }

  /** A call that is already waiting keeps its place. */
  async request(id: string, client: string, review: Review): Promise<void> {
    const { time = new Date().toISOString() } = JSON.parse((await this.#store.get(`pending/${id}`)) ?? '{}');
    const pending: PendingApproval = { id, client, time, ...review };
    await this.#store.set(`pending/${id}`, JSON.stringify(pending), WAITS_FOR_MS);
  }

  /** Oldest first. */
  pending(): Promise<PendingApproval[]> {
    return this.#list('pending');
  }

  /** Those that a person has approved, and that the agent has not used yet. */
  approved(): Promise<PendingApproval[]> {
    return this.#list('approved');
  }

  /** `client` is where the person decided. */
  async decide(id: string, verdict: ApprovalVerdict, client: string): Promise<void> {
    const pending = await this.#take('pending', id);
    if (!pending) throw notFound(id, 'It may have been decided already, or have expired.');
    if (verdict === 'approved') await this.#store.set(`approved/${id}`, pending, HOLDS_FOR_MS);
    await this.#store.set(`verdicts/${id}`, verdict, HOLDS_FOR_MS);
    await this.#record(pending, `${verdict} a call`, client);
  }

  /** Makes an approved call wait again. It takes the verdict as the agent would, so only one of them gets it. */
  async withdraw(id: string, client: string): Promise<void> {
    const approved = await this.#take('approved', id);
    if (!approved || !(await this.#take('verdicts', id)))
      throw notFound(id, 'The agent has used the approval, or it has expired.');
    await this.#store.set(`pending/${id}`, approved, WAITS_FOR_MS);
    await this.#record(approved, 'withdrew an approval', client);
  }

  /** A verdict is given out once, so it covers one call. */
  async takeVerdict(id: string): Promise<ApprovalVerdict | undefined> {
    const verdict = await this.#take('verdicts', id);
    if (verdict) await this.#take('approved', id);
    return verdict as ApprovalVerdict | undefined;
  }

  /** Removes a call that no longer needs a decision, with any that it has. */
  async forget(id: string): Promise<void> {
    await Promise.all([this.#take('pending', id), this.takeVerdict(id)]);
  }

  #record(stored: string, action: string, client: string): Promise<void> {
    const { site, ability, targets = [] }: PendingApproval = JSON.parse(stored);
    return this.#trail.writeDecision({
      site,
      ability,
      client,
      action,
      targets: targets.length > 0 ? auditTargets(targets) : undefined,
    });
  }

  async #take(area: string, id: string): Promise<string | undefined> {
    return /^\w{1,64}$/.test(id) ? this.#store.take(`${area}/${id}`) : undefined;
  }

  async #list(area: string): Promise<PendingApproval[]> {
    const all = (await this.#store.list(area)).map((text): PendingApproval => JSON.parse(text));
    return all.sort((a, b) => a.time.localeCompare(b.time) || a.id.localeCompare(b.id));
  }
}

function notFound(id: string, hint: string): AdapterError {
  const message = `No call is waiting under ${JSON.stringify(oneLine(id, 64))}.`;
  return new AdapterError('approval_not_found', message, { hint });
}

import type { Store } from '../../store/store.js';
import { AdapterError } from '../../util/errors.js';
import { oneLine } from '../../util/text.js';
import type { Review } from './review.js';

const WAITS_FOR_MS = 60 * 60_000;
const HOLDS_FOR_MS = 15 * 60_000;

export interface PendingApproval extends Review {
  /** Follows from the caller, the site, the ability and the input, so the same call finds its verdict. */
  readonly id: string;
  readonly client: string;
  readonly time: string;
}

export type ApprovalVerdict = 'approved' | 'refused';

/** Calls that wait for a person who decides out of band: at a terminal, or in the console. */
export class Approvals {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  async request(id: string, client: string, review: Review): Promise<void> {
    const pending: PendingApproval = { id, client, time: new Date().toISOString(), ...review };
    await this.#store.set(`pending/${id}`, JSON.stringify(pending), WAITS_FOR_MS);
  }

  /** Oldest first. */
  async pending(): Promise<PendingApproval[]> {
    const all = (await this.#store.list('pending')).map((text): PendingApproval => JSON.parse(text));
    return all.sort((a, b) => a.time.localeCompare(b.time));
  }

  async decide(id: string, verdict: ApprovalVerdict): Promise<void> {
    if (!/^\w{1,64}$/.test(id) || !(await this.#store.take(`pending/${id}`))) {
      throw new AdapterError(
        'approval_not_found',
        `No call is waiting under ${JSON.stringify(oneLine(id, 64))}.`,
        {
          hint: 'It may have been decided already, or have expired.',
        },
      );
    }
    await this.#store.set(`verdicts/${id}`, verdict, HOLDS_FOR_MS);
  }

  /** A verdict is given out once, so it covers one call. */
  async takeVerdict(id: string): Promise<ApprovalVerdict | undefined> {
    return (await this.#store.take(`verdicts/${id}`)) as ApprovalVerdict | undefined;
  }
}

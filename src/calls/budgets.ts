import type { Budget } from '../sessions/settings.js';
import type { Store } from '../store/store.js';
import { AdapterError } from '../util/errors.js';
import type { Call } from './call.js';

/** Counts each caller's calls in fixed windows, in the store, so that neither a restart nor a second process resets them. */
export class Budgets {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Throws if the call would not fit. */
  async check(call: Call): Promise<void> {
    for (const budget of call.settings.budgets) {
      const price = priceOf(call, budget);
      if (price > 0 && (await this.#add(call, budget, 0)) + price > budget.limit)
        throw exceeded(budget, price);
    }
  }

  /** Counts the call, and throws if another got there since the check. */
  async spend(call: Call): Promise<void> {
    for (const budget of call.settings.budgets) {
      const price = priceOf(call, budget);
      if (price > 0 && (await this.#add(call, budget, price)) > budget.limit) throw exceeded(budget, price);
    }
  }

  #add({ caller }: Call, { counts, windowMs }: Budget, amount: number): Promise<number> {
    const window = `${Math.round(windowMs)}-${Math.floor(Date.now() / windowMs)}`;
    return this.#store.increment(`budgets/${caller}/${counts.replace(' ', '-')}/${window}`, amount, windowMs);
  }
}

function priceOf({ ability: { effect, cost }, count, items }: Call, { counts }: Budget): number {
  if (counts === 'calls') return count * cost;
  if (counts === 'writes') return effect === 'read' ? 0 : count;
  // The steps of a site-wide replacement are plain writes, although the call as a whole is destructive.
  return effect === 'destructive' ? items.length : 0;
}

function exceeded({ counts, limit, windowMs }: Budget, price: number): AdapterError {
  const message = `This call does not fit the budget of ${limit} ${counts} in ${windowMs / 1000} s. Nothing was sent.`;
  const seconds = Math.ceil((windowMs - (Date.now() % windowMs)) / 1000);
  return price > limit
    ? new AdapterError('budget_exceeded', message, {
        hint: `It counts as ${price}. Only the person who runs this server can raise it.`,
      })
    : new AdapterError('budget_exceeded', message, {
        hint: `The budget is renewed in ${seconds} s.`,
        details: { retry_after: seconds },
      });
}

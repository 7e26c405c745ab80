import type { Effect } from '../../catalog/ability.js';
import { Site } from '../../sessions/site.js';
import { SurfaceSession } from '../../surfaces/session.js';
import { AdapterError } from '../../util/errors.js';

/** What the audit log calls an eval's model. */
export const EVAL_CLIENT = 'eval';

/** What a model did with abilities, through whichever tools. */
export interface Calls {
  /** Every ability that it called, refused or not. */
  readonly called: { readonly name: string; readonly effect: Effect | undefined }[];
  /** The calls that passed policy and the checks of their arguments. */
  readonly valid: { readonly name: string; readonly input: unknown }[];
}

/** A session's first site, where a model's calls are watched and its writes held back. One task at a time. */
export class Stage {
  readonly #session: SurfaceSession;
  readonly #sendWrites: boolean;
  #calls: Calls = { called: [], valid: [] };

  constructor(session: SurfaceSession, sendWrites = false) {
    this.#session = session;
    this.#sendWrites = sendWrites;
    session.services.pipeline.onCall(({ client, ability: name, effect }) => {
      if (client === EVAL_CLIENT) this.#calls.called.push({ name, effect });
    });
  }

  /** A session that remembers no earlier task's calls, and the calls that will be made in it. */
  nextTask(): { session: SurfaceSession; calls: Calls } {
    const { caller, services, settings } = this.#session;
    const { name, address, catalog } = this.#session.site();
    const site = Object.assign(new Site(name, address, catalog), { prepare: this.#prepare });
    this.#calls = { called: [], valid: [] };
    return {
      session: new SurfaceSession({ caller, sites: [site], settings: () => settings }, services),
      calls: this.#calls,
    };
  }

  readonly #prepare: Site['prepare'] = (ability, input, snapshot) => {
    this.#calls.valid.push({ name: ability.name, input });
    if (ability.effect !== 'read' && !this.#sendWrites) throw notSent();
    try {
      return this.#session.site().prepare(ability, input, snapshot);
    } catch (error) {
      throw error instanceof AdapterError && error.code === 'offline' ? notSent() : error;
    }
  };
}

function notSent(): AdapterError {
  return new AdapterError('not_sent', 'The call is valid. This is an evaluation, so it was not sent.', {
    hint: 'Go on as if it had succeeded, and do not repeat it.',
  });
}

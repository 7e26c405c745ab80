import type { Effect } from '../../catalog/ability.js';
import type { Source } from '../../catalog/source.js';
import { Session } from '../../sessions/session.js';
import { Site } from '../../sessions/site.js';
import type { SurfaceSession } from '../../surfaces/surface.js';
import { AdapterError } from '../../util/errors.js';

/** What the audit log calls an eval's model. */
export const EVAL_CLIENT = 'eval';

/** What a model did with abilities, through whichever tools. */
export interface Deeds {
  /** Every ability that it called, refused or not. */
  readonly called: { readonly name: string; readonly effect: Effect | undefined }[];
  /** The calls that passed policy and the checks of their arguments. */
  readonly valid: { readonly name: string; readonly input: unknown }[];
}

/** A session's first site, where a model's calls are watched and its writes held back. One task at a time. */
export class Stage {
  readonly #session: SurfaceSession;
  readonly #sendWrites: boolean;
  #deeds: Deeds = { called: [], valid: [] };

  constructor(session: SurfaceSession, sendWrites = false) {
    this.#session = session;
    this.#sendWrites = sendWrites;
    session.services.audit.onWrite(({ client, ability: name, effect }) => {
      if (client === EVAL_CLIENT) this.#deeds.called.push({ name, effect });
    });
  }

  /** A session that remembers no earlier task's calls, and the deeds that will be done in it. */
  nextTask(): { session: SurfaceSession; deeds: Deeds } {
    const { caller, services, terms } = this.#session;
    const { name, address, catalog } = this.#session.site();
    const site = new Site(name, address, withSource(catalog, { prepare: this.#prepare }));
    this.#deeds = { called: [], valid: [] };
    return {
      session: new Session({ caller, services, sites: [site], terms: () => terms }),
      deeds: this.#deeds,
    };
  }

  readonly #prepare: Source['prepare'] = (ability, input, snapshot) => {
    this.#deeds.valid.push({ name: ability.name, input });
    if (ability.effect !== 'read' && !this.#sendWrites) throw notSent();
    try {
      return this.#session.site().catalog.source.prepare(ability, input, snapshot);
    } catch (error) {
      throw error instanceof AdapterError && error.code === 'offline' ? notSent() : error;
    }
  };
}

/** The same catalogue, but for where its calls go. */
function withSource(catalog: Site['catalog'], source: Pick<Source, 'prepare'>): Site['catalog'] {
  return new Proxy(catalog, {
    get(target, key) {
      const member = key === 'source' ? source : Reflect.get(target, key);
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

function notSent(): AdapterError {
  return new AdapterError('not_sent', 'The call is valid. This is an evaluation, so it was not sent.', {
    hint: 'Go on as if it had succeeded, and do not repeat it.',
  });
}

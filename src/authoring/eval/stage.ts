import { Session } from '../../calls/session.js';
import { Site } from '../../calls/site.js';
import type { Effect } from '../../catalog/ability.js';
import { AdapterError } from '../../catalog/errors.js';
import type { AbilityFactory } from '../../catalog/factory.js';
import type { Source } from '../../catalog/source.js';
import { LiveCatalog } from '../../sources/live-catalog.js';
import type { SurfaceSession } from '../../surfaces/surface.js';

/** What the audit log calls an eval's model. */
export const EVAL_CLIENT = 'eval';

/** What a model did with abilities, through whichever tools. */
export interface Deeds {
  /** Every ability that it called, refused or not. */
  readonly called: { readonly name: string; readonly effect: Effect | undefined }[];
  /** The calls that passed policy and the checks of their arguments. */
  readonly valid: { readonly name: string; readonly input: unknown }[];
}

export interface StageOptions {
  /** The one that made the session's abilities, so that config's overrides hold here too. */
  readonly factory: AbilityFactory;
  readonly sendWrites?: boolean | undefined;
}

/** A session's first site, where a model's calls are watched and its writes held back. One task at a time. */
export class Stage {
  readonly #session: SurfaceSession;
  readonly #catalog: LiveCatalog;
  #deeds: Deeds = { called: [], valid: [] };

  constructor(session: SurfaceSession, { factory, sendWrites }: StageOptions) {
    const { catalog } = session.site();
    const source: Source = {
      load: async () => (await catalog.load()).toListing(),
      unchanged: async (previous, signal) => (await catalog.source.unchanged?.(previous, signal)) ?? false,
      unlisted: (name) => catalog.source.unlisted?.(name),
      prepare: (ability, input, snapshot) => {
        this.#deeds.valid.push({ name: ability.name, input });
        if (ability.effect !== 'read' && !sendWrites) throw notSent();
        try {
          return catalog.source.prepare(ability, input, snapshot);
        } catch (error) {
          throw error instanceof AdapterError && error.code === 'offline' ? notSent() : error;
        }
      },
    };
    const { audit, warn } = session.services;
    this.#session = session;
    this.#catalog = new LiveCatalog({ source, factory, warn, refreshMs: Number.POSITIVE_INFINITY });
    audit.onWrite(({ client, ability: name, effect }) => {
      if (client === EVAL_CLIENT) this.#deeds.called.push({ name, effect });
    });
  }

  /** A session that remembers no earlier task's calls, and the deeds that will be done in it. */
  async nextTask(): Promise<{ session: SurfaceSession; deeds: Deeds }> {
    const { caller, services, terms } = this.#session;
    const { name, address } = this.#session.site();
    await this.#catalog.current();
    this.#deeds = { called: [], valid: [] };
    const site = new Site(name, address, this.#catalog);
    return {
      session: new Session({ caller, services, sites: [site], terms: () => terms }),
      deeds: this.#deeds,
    };
  }

  close(): Promise<void> {
    return this.#catalog.close();
  }
}

function notSent(): AdapterError {
  return new AdapterError('not_sent', 'The call is valid. This is an evaluation, so it was not sent.', {
    hint: 'Go on as if it had succeeded, and do not repeat it.',
  });
}

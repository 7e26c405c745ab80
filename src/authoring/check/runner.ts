import type { Ability } from '../../catalog/ability.js';
import type { SiteCopy, WithCopy } from '../../embedded/saved-state.js';
import type { PluginSite } from '../plugin/plugin-site.js';
import { ADMINISTRATOR, hadEffect, type Run, VISITOR } from './model.js';
import { type Call, type Caller, callOf, runOn } from './request.js';

/** Runs abilities on copies of a site, as a user of each role. */
export class Runner {
  /** How many requests were sent. */
  count = 0;

  private constructor(
    readonly site: PluginSite,
    private readonly callers: ReadonlyMap<string, Caller>,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** Adds a user for each role, so call it before the site's state is saved. */
  static async for(site: PluginSite, signal: AbortSignal | undefined): Promise<Runner> {
    const callers = new Map<string, Caller>();
    for (const role of await site.roles())
      callers.set(role, { role, credentials: await site.wordpress.userWithRole(role) });
    return new Runner(site, callers.set(VISITOR, { role: VISITOR, credentials: {} }), signal);
  }

  /** Every role, and last the visitor. */
  get roles(): string[] {
    return [...this.callers.keys()];
  }

  caller(role: string): Caller {
    return this.callers.get(role) as Caller;
  }

  send(copy: SiteCopy, call: Call): Promise<Run> {
    this.signal?.throwIfAborted();
    this.count++;
    return runOn(this.site, copy, call);
  }

  on(copy: SiteCopy, ability: Ability, role: string, input: unknown): Promise<Run> {
    return this.send(copy, callOf(ability, this.caller(role), input));
  }

  /** Runs each input on a fresh copy. What claims to be safe to repeat and changes something is run twice. */
  async each(state: WithCopy, ability: Ability, role: string, inputs: readonly unknown[]): Promise<Run[]> {
    const { idempotent, readonly } = ability.annotations;
    const runs: Run[] = [];
    for (const input of inputs)
      await state(async (copy) => {
        const run = await this.on(copy, ability, role, input);
        const repeats = (readonly || (idempotent && role === ADMINISTRATOR)) && hadEffect(run);
        runs.push(repeats ? { ...run, repeat: await this.on(copy, ability, role, input) } : run);
      });
    return runs;
  }
}

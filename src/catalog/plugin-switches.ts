import { valueAt } from '../util/json.js';
import { readFlag } from './effect.js';
import type { Snapshot } from './snapshot.js';

/** An ability that its plugin keeps back until a person turns on a switch of the plugin's own. */
export interface KeptBack {
  readonly name: string;
  readonly description: string;
  /** The cause, and where a person changes it. */
  readonly reason: string;
}

const found = new WeakMap<Snapshot, readonly KeptBack[]>();

/** A plugin either does not register such an ability, or marks it as not public. */
export function keptBackOn(snapshot: Snapshot): readonly KeptBack[] {
  const isOffered = (name: string) => {
    const ability = snapshot.get(name);
    return ability !== undefined && readFlag(valueAt(ability.meta, 'mcp.public')) !== false;
  };
  const keptBack =
    found.get(snapshot) ??
    snapshot.packs.flatMap(({ name: plugin, switches = [] }) =>
      switches.flatMap(({ turned_on, abilities }) => {
        const reason = `${plugin} keeps it behind a switch of its own. A person turns that on ${turned_on}`;
        const entries = Object.keys(abilities).some(isOffered) ? [] : Object.entries(abilities);
        return entries.map(([name, description]) => ({ name, description, reason }));
      }),
    );
  found.set(snapshot, keptBack);
  return keptBack;
}

export const whyKeptBack = (name: string, snapshot: Snapshot): string | undefined =>
  keptBackOn(snapshot).find((each) => each.name === name)?.reason;

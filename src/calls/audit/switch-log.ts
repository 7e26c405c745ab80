import { createHash } from 'node:crypto';
import type { SiteToggles } from '../../catalog/listing.js';
import type { Store } from '../../store/store.js';
import type { AuditTrail } from './trail.js';

const KEPT_MS = 365 * 24 * 3_600_000;
/** What it means that a name is in each list. */
const LISTS = {
  groups: ['group', 'off'],
  plugins: ['plugin', 'off'],
  abilities: ['ability', 'off'],
  exposed: ['ability', 'on'],
  routes: ['routes', 'on'],
} as const;

/** Records how the switches in wp-admin have moved, when a call first meets them. WordPress does not say who moved them. */
export class SwitchLog {
  readonly #store: Store;
  readonly #trail: AuditTrail;
  readonly #seen = new WeakSet<SiteToggles>();

  constructor(store: Store, trail: AuditTrail) {
    this.#store = store;
    this.#trail = trail;
  }

  /** Never rejects. */
  async observe(site: string, toggles: SiteToggles | undefined): Promise<void> {
    if (!toggles || this.#seen.has(toggles)) return;
    this.#seen.add(toggles);
    await this.#compare(site, toggles).catch(() => this.#seen.delete(toggles));
  }

  async #compare(site: string, toggles: SiteToggles): Promise<void> {
    const key = `switches-v1/${createHash('sha256').update(site).digest('hex')}`;
    const [known, latest] = [await this.#store.get(key), JSON.stringify(toggles)];
    if (known !== latest) await this.#store.set(key, latest, KEPT_MS);
    const moves = known ? movesBetween(JSON.parse(known), toggles) : [];
    for (const move of moves) await this.#trail.writeDecision({ site, client: 'wp-admin', ...move });
  }
}

function movesBetween(before: SiteToggles, after: SiteToggles): { ability: string; action: string }[] {
  // The plugin then names every built-in group as off too.
  if (after.paused !== before.paused) return [switchDecision('mode', 'allow-agents', !after.paused)];
  const inLists = Object.entries(LISTS).flatMap(([list, [kind, state]]) => {
    const [was = [], is = []] = [before, after].map((toggles) => toggles[list as keyof typeof LISTS]);
    const moved = [...is.filter((name) => !was.includes(name)), ...was.filter((name) => !is.includes(name))];
    return moved.map((name) => switchDecision(kind, name, is.includes(name) === (state === 'on')));
  });
  return [
    ...(after.paused === before.paused ? [] : [switchDecision('all', 'abilities', !after.paused)]),
    ...(after.readOnly === before.readOnly ? [] : [switchDecision('mode', 'read-only', after.readOnly)]),
    ...inLists,
  ];
}

export function switchDecision(kind: string, name: string, on: boolean): { ability: string; action: string } {
  return { ability: kind === 'ability' ? name : '', action: `switched ${kind} ${name} ${on ? 'on' : 'off'}` };
}

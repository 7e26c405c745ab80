import { createHash } from 'node:crypto';
import { setImmediate as breathe } from 'node:timers/promises';
import { type LintReport, lint } from '../authoring/lint/lint.js';
import type { InspectedPlugin } from '../authoring/plugin/plugin-source.js';
import { previewDialect } from '../authoring/preview/preview.js';
import type { Ability } from '../catalog/ability.js';
import { Snapshot } from '../catalog/snapshot.js';
import type { Settings } from '../config/schema.js';
import { loadTokenCounter } from '../results/tokens.js';
import type { Dialect } from '../schema/index.js';
import type { SurfaceSession } from '../surfaces/session.js';
import { LRUCache } from '../util/lru-cache.js';

const LEFT_OUT = -1;

/** Work over a whole catalogue. It is kept by content, since every change of config makes new abilities. */
export class Analyses {
  readonly #reports = new LRUCache<string, Promise<LintReport>>({ max: 8 });
  readonly #costs = new LRUCache<string, number>({ max: 50_000 });

  /** Whatever the filters say: an ability that is switched off still has an author. */
  lint(listed: Snapshot, settings: Settings, plugin: InspectedPlugin | undefined): Promise<LintReport> {
    const snapshot = plugin ? new Snapshot({ abilities: plugin.registered, categories: [] }) : listed;
    const { registrations, locator } = plugin ?? {};
    const abilities = snapshot.abilities.filter(({ name }) => locator?.abilities.has(name) ?? true);
    const inputs = [abilities.map(({ hash }) => hash), snapshot.rejected, settings.lint, registrations];
    const key = createHash('sha256')
      .update(JSON.stringify([inputs, [...(locator?.texts ?? [])]]))
      .digest('hex');
    const report =
      this.#reports.get(key) ??
      lint(snapshot, {
        ...settings.lint,
        abilities,
        registrations,
        locate: (name, pointer) => locator?.locate(name, pointer),
      });
    this.#reports.set(key, report);
    return report;
  }

  /** The tokens of each ability as a tool of its own. Those that the dialect cannot hold are missing. */
  async costs(
    session: SurfaceSession,
    abilities: readonly Ability[],
    dialect: Dialect,
  ): Promise<Map<Ability, number>> {
    const countTokens = await loadTokenCounter();
    const { confirm, requireHuman, maxNameLength } = session.settings;
    const costs = new Map<Ability, number>();
    for (const ability of abilities) {
      const key = [ability.hash, dialect, confirm, requireHuman, maxNameLength].join();
      let tokens = this.#costs.get(key);
      if (tokens === undefined) {
        const preview = previewDialect(session, ability, dialect, countTokens);
        tokens = 'tokens' in preview ? preview.tokens : LEFT_OUT;
        this.#costs.set(key, tokens);
        await breathe();
      }
      if (tokens !== LEFT_OUT) costs.set(ability, tokens);
    }
    return costs;
  }
}

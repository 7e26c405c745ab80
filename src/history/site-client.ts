import type { Site } from '../sessions/site.js';
import type { RestClient } from '../site/rest.js';
import { within } from '../util/waiting.js';
import { UNDO_ABILITY } from '../writes/change.js';
import type { ChangeHistory } from '../writes/journal/journal.js';
import { withSiteUndos } from '../writes/journal/site-undos.js';

const PATIENCE_MS = 4000;

/** Asks the site for what only adds to a list of changes. Gives undefined if the site fails or is slow. */
export function askSite<T>(site: Site, ask: (rest: RestClient) => Promise<T>): Promise<T | undefined> {
  // Security plugins lock out whoever keeps trying a wrong password.
  if (site.catalog.problem) return Promise.resolve(undefined);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const work = async () => {
    await site.catalog.importCode();
    const snapshot = await site.catalog.read('cached');
    const undo = snapshot.get(UNDO_ABILITY);
    const client = undo && site.prepare(undo, {}, snapshot).client;
    return client && ask({ request: (request) => client.request({ ...request, signal }) });
  };
  return within(PATIENCE_MS, work()).catch(() => undefined);
}

/** Notes in the history what people have undone in wp-admin and WP-CLI. */
export async function learnSiteUndos(site: Site, history: ChangeHistory, id?: string): Promise<void> {
  if (!(await history.list()).some(({ steps }) => steps.some(({ recorded }) => recorded))) return;
  await askSite<unknown>(site, (rest) => {
    const learning = withSiteUndos(history, rest);
    return id ? learning.read(id) : learning.list();
  });
}

import { fileURLToPath } from 'node:url';
import { COMPANION_NAMESPACE } from '../../src/sources/wordpress/companion.js';
import type { Site, UserName } from '../wordpress/site.js';

export const CATALOG = `/${COMPANION_NAMESPACE}/catalog`;
export const OPTION = 'wp_abilities_companion_toggles';
export const PLUGIN = 'wp-abilities-companion/wp-abilities-companion';

export const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export const catalog = async (site: Site, user: UserName) => (await site.rest(user, CATALOG)).body;

export const run = (site: Site, user: UserName | null, name: string, input?: unknown) =>
  site.rest(user, `/${COMPANION_NAMESPACE}/run/${name}`, { body: { input } });

export const coreRoute = (name: string) => `/wp-abilities/v1/abilities/${name}/run`;

export const setToggles = (site: Site, toggles: object) =>
  site.php(`update_option('${OPTION}', json_decode('${JSON.stringify({ version: 1, ...toggles })}', true));`);

/** Holds the companion's verdicts for a user against what the permission callbacks say of real objects. */
export async function misjudged(site: Site, user: UserName) {
  const verdicts = Object.entries<string>((await catalog(site, user)).access);
  const runnable = await site.php<string[]>(`return oracle_runnable(${site.users[user].id});`);
  const where = (denied: boolean, canRun: boolean) =>
    verdicts
      .filter(([name, access]) => (access === 'denied') === denied && runnable.includes(name) === canRun)
      .map(([name]) => name);
  return {
    total: verdicts.length,
    rightlyHidden: where(true, false),
    wronglyShown: where(false, false),
    wronglyHidden: where(true, true),
  };
}

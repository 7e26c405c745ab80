import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe } from 'vitest';
import { useSite } from '../support/lifetime.js';
import type { Site, SiteOptions } from '../wordpress/site.js';

/** Real plugins are not part of the project. `npm run test:plugins -- DIR` says where they are. */
const pluginsDir = process.env.WP_ABILITIES_TEST_PLUGINS;

export const setupFile = fileURLToPath(new URL('seeds.php', import.meta.url));

/** A suite on one site that has these real plugins. It is skipped if any of them is missing. */
export function describePlugins(slugs: string[], options: SiteOptions, tests: (site: Site) => void) {
  const folders = slugs.map((slug) => join(pluginsDir ?? '', slug));
  const title = `${slugs.join(' and ')}${options.companion ? ', with the companion' : ''}`;
  describe.skipIf(!pluginsDir || !folders.every(existsSync))(title, () => {
    tests(useSite({ fixture: false, ...options, plugins: [...folders, ...(options.plugins ?? [])] }));
  });
}

/** A page's HTML, as someone who is not signed in gets it. */
export const visit = async (site: Site, path: string) => (await fetch(new URL(path, site.url))).text();

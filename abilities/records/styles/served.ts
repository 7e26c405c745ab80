import type { AdapterError } from '../../../src/util/errors.js';
import { asObject, type JsonObject } from '../../../src/util/json.js';
import type { AbilityContext } from '../../../src/writes/context.js';
import { refusal } from '../../support/refusal.js';
import { activeTheme } from './index.js';

const CUSTOMIZER = 'A person can change this under Appearance > Customize in wp-admin.';

/** Refuses styles that visitors of a classic theme would not get. Gives notes for the others. */
export async function requireServed(changes: JsonObject, context: AbilityContext): Promise<string[]> {
  const setsValue = Object.values(changes).some((value) => value !== null && value !== '');
  if (!setsValue || asObject(await activeTheme(context)).is_block_theme) return [];
  if (changes['styles.css']) throw notServed('WordPress serves styles.css only for a block theme');
  if (await lacksGlobalStyles(context)) throw notServed("Its pages leave out WordPress's global styles");
  return ['The theme is a classic one, whose own style sheets and Customizer settings may override these.'];
}

/** False where the home page cannot be read, as on a site behind a login. */
async function lacksGlobalStyles(context: AbilityContext): Promise<boolean> {
  const page = await (await context.web()).visit(context.site.homeUrl).catch(() => undefined);
  return page?.status === 200 && !/global-styles|--wp--preset--/.test(Buffer.from(page.body).toString());
}

function notServed(reason: string): AdapterError {
  return refusal(
    'not_served_by_theme',
    `The active theme is a classic one. ${reason}, so visitors would see no change`,
    CUSTOMIZER,
  );
}

import type { AdapterError } from '../../src/util/errors.js';
import { asObject, asStrings, valueAt } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { COMPANION_ROUTE, hasCompanion } from '../support/companion.js';
import { refusal } from '../support/refusal.js';
import { can, unlessMissing } from '../support/rest.js';
import { BASIC_HTML, POST_HTML } from './allowed-html.js';
import { nameParts } from './compare.js';
import { predictRemovals } from './predict-filter.js';

/** The places where WordPress filters HTML, by the companion's names for them. */
const FILTERS = {
  post_title: BASIC_HTML,
  post_content: POST_HTML,
  post_excerpt: POST_HTML,
  term_description: BASIC_HTML,
  user_description: BASIC_HTML,
  comment_content: BASIC_HTML,
};

export interface FilteredText {
  readonly filter: keyof typeof FILTERS;
  /** The field's name, for the message. */
  readonly field: string;
  readonly html: unknown;
}

/** Refuses a save from which WordPress's HTML filter would remove something. It filters unchanged fields too. */
export async function requireUnfiltered(
  texts: readonly FilteredText[],
  context: AbilityContext,
  isExempt: () => Promise<boolean> = async () => false,
): Promise<void> {
  for (const { filter, field, html } of texts) {
    const predicted = await predictRemovals(String(html ?? ''), FILTERS[filter]);
    if (predicted.length === 0 || (await isExempt())) continue;
    // A plugin may allow more. One that allows less is caught by the companion as it saves, or else by verifying.
    const removed = hasCompanion(context, 'html-filter')
      ? await askCompanion(filter, html, context)
      : predicted;
    if (removed.length > 0) throw wouldBeFiltered(field, removed);
  }
}

/** A network's administrators have the capability stored and not granted, so WordPress is asked, through any post's links. */
export async function mayPostUnfilteredHtml(context: AbilityContext): Promise<boolean> {
  if (!can(context, 'unfiltered_html')) return false;
  return context.once('unfiltered html', async () => {
    const query = { context: 'edit', status: 'any', per_page: 1, _fields: 'id,_links' };
    const response = await context.rest.request({ route: '/wp/v2/posts', query }).catch(unlessMissing);
    const links = valueAt(response?.body, '0._links');
    return links === undefined || 'wp:action-unfiltered-html' in asObject(links);
  });
}

export function wouldBeFiltered(field: string, removed: readonly string[]): AdapterError {
  return refusal(
    'content_would_be_lost',
    `Saving as this user would remove ${nameParts(removed)} from the ${field}`,
    'WordPress filters it on every save. Take that out if it is not wanted, or have a user who may post unfiltered HTML make the change.',
  );
}

async function askCompanion(filter: string, html: unknown, { rest }: AbilityContext): Promise<string[]> {
  // A read, whose text is too long for an address.
  const request = {
    route: `${COMPANION_ROUTE}/html-filter`,
    query: { _method: 'GET' },
    body: { filter, html },
  };
  return asStrings(asObject((await rest.request({ ...request, method: 'POST' })).body).removed);
}

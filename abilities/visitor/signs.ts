import { asObject, asStrings, type JsonObject } from '../../src/util/json.js';
import type { StepOutcome } from '../../src/writes/plan.js';
import { isBuilderField } from '../documents/builder-data.js';
import { NOT_SHOWN } from '../records/posts/rendering.js';
import { INACTIVE_AREA } from '../records/widgets.js';
import { plainText } from '../support/text.js';

const PHRASE_WORDS = 6;
/** Fields whose values a page never shows as they are stored. */
const UNSHOWN =
  /^(status|slug|date|template|format|type|object|sidebar|source|(comment|ping)_status|language)$/;

/** How to tell from one page whether visitors see a change. */
export interface Sign {
  readonly url: string;
  /** The page must have this, or must no longer have it: words in lower case, with one space between them. */
  readonly phrase?: string | undefined;
  readonly isGone?: boolean;
  /** The phrase must be in what a visitor reads, and not only somewhere in the page's source. */
  readonly inBody?: boolean;
  /** The id of an image whose presence also shows the change. Themes mark up a logo in their own ways. */
  readonly image?: number | undefined;
  /** Why a freshly made page would lack it, with the next step. Absent where it may well belong on another page. */
  readonly ifMissing?: string | undefined;
}

export const wordsOf = (text: string): string[] =>
  text
    .normalize()
    .toLowerCase()
    // WordPress shows 10x20 as 10×20.
    .replaceAll('×', 'x')
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** Whether a step changed something that visitors can get. What a plugin did is not known, so that counts. */
export function isPublic({ step, before, after }: StepOutcome): boolean {
  const statuses = [before, after].map((record) => record?.fields.status);
  if (step.type.name.startsWith('post:')) return statuses.includes('publish');
  if (step.type.name === 'comment') return statuses.includes('approved');
  if (after && [before ?? after, after].every(({ fields }) => fields.status === 'draft')) return false;
  // Nothing shows a new user, term or file until something else uses it.
  return (
    !(/^(user|media|term:.*)$/.test(step.type.name) && step.action === 'create') &&
    step.type.name !== 'preview-link'
  );
}

/** The best way to see whether a finished step shows, if there is a page to look at. */
export function signOf(outcome: StepOutcome, homeUrl: string): Sign | undefined {
  const { step, before, after, changed } = outcome;
  const { name } = step.type;
  const [earlier, later] = [before?.fields ?? {}, after?.fields ?? {}];
  const change = (...fields: string[]) =>
    fields
      .filter((field) => !before || !after || changed.includes(field))
      .map((field) => changeIn(earlier[field], later[field]))
      .find(Boolean);
  const anyChange = () =>
    change(...Object.keys({ ...earlier, ...later }).filter((field) => !UNSHOWN.test(field)));

  if (name === 'post:wp_navigation')
    return { url: homeUrl, ...changeIn(labelsIn(earlier.content), labelsIn(later.content)) };
  if (step.type.access.group === 'wp-themes' && name.startsWith('post:')) return { url: homeUrl };
  if (name.startsWith('post:') && !name.startsWith('post:wp_')) {
    if (later.status !== 'publish') return before?.link ? { url: before.link, isGone: true } : undefined;
    const url = String(after?.link);
    if (earlier.status !== 'publish') return { url };
    const inText = change('content');
    return inText && shouldShowText(outcome)
      ? { url, ...inText, inBody: true, ifMissing: NOT_SHOWN }
      : { url, ...(inText ?? change('title') ?? anyChange()) };
  }
  if (name === 'settings') return signOfSettings(changed, earlier, later, homeUrl);
  if (name === 'menu-item') return { url: homeUrl, ...change('title'), ifMissing: after && NO_MENU };
  if (name === 'widget' && after && later.sidebar !== INACTIVE_AREA)
    return { url: homeUrl, ...anyChange(), ifMissing: NO_AREA };
  if (name === 'template-part' && /\/\/(header|footer)$/.test(String(step.id)))
    return { url: homeUrl, ...change('content'), ifMissing: OTHER_PART };
  if (name === 'template' && !/\/\/(index|home|front-page)$/.test(String(step.id))) return { url: homeUrl };
  const url = after?.link ?? before?.link;
  return { url: name !== 'media' && url?.startsWith(homeUrl) ? url : homeUrl, ...anyChange() };
}

/** Not so for a builder's plain copy, a text behind a password or on several pages, or an edit that was reported as it was saved. */
function shouldShowText({ after, changed, notes = [] }: StepOutcome): boolean {
  const isWhole =
    !asObject(after?.details).hasPassword && !String(after?.fields.content).includes('<!--nextpage-->');
  return isWhole && !changed.some(isBuilderField) && !notes.includes(NOT_SHOWN);
}

const NO_MENU =
  'The home page does not show this link. If it should, its menu needs a location: see wp/list-menus.';
const NO_AREA =
  "The home page does not show this widget. The theme shows its area only on other pages, or nowhere: check one with wp/view-page, and see the theme's layout in wp/list-theme-settings.";
const OTHER_PART =
  'The home page does not show this change. Its template may use another header or footer: see wp/list-templates.';
const lacksBlock = (thing: string, block: string) =>
  `The home page does not show the ${thing}, since the theme has no place for it there. On a block theme, insert a ${block} block into the header with wp/edit-blocks. On a classic theme, see wp/list-theme-settings.`;

function signOfSettings(
  changed: readonly string[],
  earlier: JsonObject,
  later: JsonObject,
  url: string,
): Sign {
  if (changed.includes('site_logo') && later.site_logo)
    return {
      url,
      phrase: 'custom logo link',
      image: Number(later.site_logo),
      ifMissing: lacksBlock('logo', 'core/site-logo'),
    };
  if (changed.includes('title')) return { url, ...changeIn(earlier.title, later.title) };
  if (!changed.includes('description')) return { url };
  const ifMissing = later.description ? lacksBlock('tagline', 'core/site-tagline') : undefined;
  return { url, ...changeIn(earlier.description, later.description), inBody: true, ifMissing };
}

const labelsIn = (content: unknown): string =>
  [...String(content ?? '').matchAll(/"label":"((?:\\.|[^"\\])*)"/g)]
    .map(([, label]) => `<p>${JSON.parse(`"${label}"`)}</p>`)
    .join('');

/** A few words around the first place where two values differ, which only one of the two has. */
function changeIn(before: unknown, after: unknown): Pick<Sign, 'phrase' | 'isGone'> | undefined {
  const [earlier, later] = [before, after].map(linesOf) as [string[], string[]];
  const added = phraseOnlyIn(later, earlier);
  const removed = added ? undefined : phraseOnlyIn(earlier, later);
  return (added ?? removed) ? { phrase: added ?? removed, isGone: !added } : undefined;
}

/** Shortcodes and bare addresses are rendered as something else, so a phrase never runs across them. */
function linesOf(value: unknown): string[] {
  const texts = typeof value === 'object' && value ? Object.values(value).flatMap(linesOf) : asStrings(value);
  return texts
    .flatMap((text) =>
      text.split(/<\/(?:p|h\d|li|td|th|div|figcaption)>|\[[^\]]*\]|(?<!["'=])https?:\/\/[^\s<]+/),
    )
    .map((line) => wordsOf(plainText(line)).join(' '))
    .filter(Boolean);
}

function phraseOnlyIn(lines: readonly string[], others: readonly string[]): string | undefined {
  const known = new Set(others);
  const all = ` ${others.join(' ')} `;
  for (const words of lines.filter((line) => !known.has(line)).map((line) => line.split(' '))) {
    for (let start = 0; start === 0 || start + PHRASE_WORDS <= words.length; start++) {
      const phrase = words.slice(start, start + PHRASE_WORDS).join(' ');
      if (!all.includes(` ${phrase} `)) return phrase;
    }
  }
  return undefined;
}

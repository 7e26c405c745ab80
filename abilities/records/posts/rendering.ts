import { subtract } from '../../markup/multiset.js';
import { plainText } from '../../support/text.js';

export const NOT_SHOWN =
  'Visitors do not see this change: the page that the site renders does not have it. Unless this page lists the posts, a page builder or another plugin probably builds it from its own data. With the companion plugin, wp/replace-text reaches that data. Otherwise a person must edit the page in the builder.';

/** Says so if what the site renders has none of an edit's changes to the words. */
export function renderingNote(before: unknown, after: unknown, rendered: unknown): string[] {
  if (typeof rendered !== 'string') return [];
  const [earlier, later, shown] = [before, after, rendered].map(wordsOf) as [string[], string[], string[]];
  const added = subtract(later, earlier);
  const missing = new Set(subtract(later, shown));
  const removed = subtract(earlier, later).filter((word) => !later.includes(word));
  const isHidden =
    added.length > 0
      ? added.every((word) => missing.has(word))
      : removed.length > 0 && removed.every((word) => shown.includes(word));
  return isHidden ? [NOT_SHOWN] : [];
}

/** Shortcodes and bare addresses are rendered as something else. */
function wordsOf(html: unknown): string[] {
  const text = plainText(html).replace(/\[([\w-]+)[^\]]*\](.*?\[\/\1\])?|https?:\/\/\S+/g, ' ');
  return text.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? [];
}

import type { JsonObject } from '../../src/util/json.js';
import { restoreSecrets } from '../../src/util/secrets/restore.js';
import { hasMask } from '../../src/util/secrets/text.js';
import { oneLine } from '../../src/util/text.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { fitInto } from '../blocks/edit/nesting.js';
import { attribute, elementsIn, parseHtml } from '../blocks/html.js';
import { type Footnote, placeFootnotes, takeFootnotes } from '../blocks/markdown/footnotes.js';
import { contentToMarkdown } from '../blocks/markdown/from-blocks.js';
import { type Editor, type Lookups, markdownToBlocks } from '../blocks/markdown/to-blocks.js';
import { hasDelimiter, parseBlocks, serializeAll } from '../blocks/tree.js';
import { findImages } from '../media/library.js';
import { invalid } from '../support/refusal.js';
import type { PostType } from '../support/site-model.js';
import { patternMarkup } from './patterns.js';

const FOOTNOTES = 'meta.footnotes';
/** WordPress keeps footnotes only for a type with all of these. */
const FOOTNOTE_FEATURES = ['editor', 'custom-fields', 'revisions'];
/** Neither a full address, a path from the site's root, a place on the page, nor a placeholder that a plugin fills in. */
const LOCAL_ADDRESS = /^(?!(?!file:)[a-z][a-z\d+.-]+:|[/#?[{]|%5B|%7B|$)/i;

/** What Markdown goes into. Only a post has a type. */
type Target = Readonly<{ fields: JsonObject; postType?: PostType | undefined }>;

/** Finds on the site what new text names. */
export const lookupsOf = (context: AbilityContext): Lookups => ({
  findImages: (urls) => findImages(urls, context),
  findPattern: (name) => patternMarkup(name, context),
});

/** The fields that make Markdown the whole text of a post or a widget. */
export async function wholeMarkdown(
  given: string,
  target: Target,
  editor: Editor,
  context: AbilityContext,
): Promise<{ content: string }> {
  const asRead = hasMask(given) ? await contentToMarkdown(String(target.fields.content ?? '')) : '';
  const { markdown, footnotes } = takeFootnotes(restoreSecrets(given, asRead));
  const blocks = await markdownToBlocks(markdown, editor, lookupsOf(context));
  const name = target.postType?.slug;
  const fitted = name === 'wp_navigation' ? fitInto({ ...parseBlocks(''), name }, blocks) : blocks;
  return markdownFields(serializeAll(fitted), footnotes, target);
}

/** The fields to store for content that was made with Markdown. Refuses what would not work on the site. */
export function markdownFields(
  content: string,
  footnotes: readonly Footnote[],
  { fields, postType }: Target,
): { content: string; [FOOTNOTES]?: string } {
  requireWorkingAddresses(
    content + footnotes.map((each) => each.content).join(),
    String(fields.content ?? ''),
  );
  if (footnotes.length === 0) return { content };
  if (
    !hasDelimiter(content) ||
    !FOOTNOTE_FEATURES.every((each) => postType?.editing?.supports.includes(each))
  )
    throw invalid(
      'The Markdown has footnotes, which WordPress cannot keep for this item',
      'Put each note in the text, or in a list at the end.',
    );
  const placed = placeFootnotes(content, [...JSON.parse(String(fields[FOOTNOTES] || '[]')), ...footnotes]);
  return { content: placed.content, [FOOTNOTES]: placed.meta };
}

/** Refuses an address of a local file, unless the stored HTML has it already. */
export function requireWorkingAddresses(html: string, stored: string): void {
  const known = localAddressesIn(stored);
  const added = [...localAddressesIn(html)].filter((address) => !known.has(address));
  if (added.length > 0)
    throw invalid(
      `These addresses in the Markdown would lead nowhere on the site: ${oneLine(added.join(', '), 300)}`,
      'Upload each file with wp/upload-media, and use the address that it gives. Link to a page by its full address, or by a path that starts with a slash.',
    );
}

function localAddressesIn(html: string): Set<string> {
  const addresses = elementsIn(parseHtml(html)).map(
    (each) => attribute(each, 'href') ?? attribute(each, 'src') ?? '',
  );
  return new Set(addresses.filter((address) => LOCAL_ADDRESS.test(address.trim())));
}

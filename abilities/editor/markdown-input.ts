import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import { restoreSecrets } from '../../src/util/secrets/restore.js';
import { hasMask } from '../../src/util/secrets/text.js';
import { oneLine } from '../../src/util/text.js';
import { attribute, elementsIn, parseHtml } from '../blocks/html.js';
import { type Footnote, placeFootnotes, takeFootnotes } from '../blocks/markdown/footnotes.js';
import { contentToMarkdown } from '../blocks/markdown/from-blocks.js';
import { hasDelimiter } from '../blocks/tree.js';
import type { PostType } from '../support/site-model.js';

const FOOTNOTES = 'meta.footnotes';
/** WordPress keeps footnotes only for a type with all of these. */
const FOOTNOTE_FEATURES = ['editor', 'custom-fields', 'revisions'];
/** Neither a full address, a path from the site's root, a place on the page, nor a placeholder that a plugin fills in. */
const LOCAL_ADDRESS = /^(?!(?!file:)[a-z][a-z\d+.-]+:|[/#?[{]|%5B|%7B|$)/i;

/** What Markdown needs from the post that it goes into: its secrets, and a place for footnotes. */
export class MarkdownInput {
  readonly #stored: JsonObject;
  readonly #type: PostType | undefined;
  readonly #footnotes: Footnote[] = [];
  #isUsed = false;

  constructor(stored: JsonObject, type: PostType | undefined) {
    this.#stored = stored;
    this.#type = type;
  }

  /** The Markdown to turn into blocks. */
  async prepare(given: string): Promise<string> {
    const content = String(this.#stored.content ?? '');
    const whole = hasMask(given) ? restoreSecrets(given, await contentToMarkdown(content)) : given;
    const { markdown, footnotes } = takeFootnotes(whole);
    this.#footnotes.push(...footnotes);
    this.#isUsed = true;
    return markdown;
  }

  /** The fields to store for the content that was made of it. */
  fieldsFor(content: string): { content: string; [FOOTNOTES]?: string } {
    if (this.#isUsed) this.#requireReachable(content + this.#footnotes.map((each) => each.content).join());
    if (this.#footnotes.length === 0) return { content };
    const supports = this.#type?.editing?.supports ?? [];
    if (!hasDelimiter(content) || !FOOTNOTE_FEATURES.every((feature) => supports.includes(feature)))
      throw new AdapterError(
        'invalid_arguments',
        'The Markdown has footnotes, which WordPress cannot keep for this item. Nothing was changed.',
        { hint: 'Put each note in the text, or in a list at the end.' },
      );
    const earlier: Footnote[] = JSON.parse(String(this.#stored[FOOTNOTES] || '[]'));
    const placed = placeFootnotes(content, [...earlier, ...this.#footnotes]);
    return { content: placed.content, [FOOTNOTES]: placed.meta };
  }

  #requireReachable(html: string): void {
    const known = new Set(localAddressesIn(String(this.#stored.content ?? '')));
    const added = [...new Set(localAddressesIn(html))].filter((address) => !known.has(address));
    if (added.length === 0) return;
    throw new AdapterError(
      'invalid_arguments',
      `These addresses in the Markdown would lead nowhere on the site: ${oneLine(added.join(', '), 300)}. Nothing was changed.`,
      {
        hint: 'Upload each file with wp/upload-media, and use the address that it gives. Link to a page by its full address, or by a path that starts with a slash.',
      },
    );
  }
}

const localAddressesIn = (html: string): string[] =>
  elementsIn(parseHtml(html))
    .map((element) => (attribute(element, 'href') ?? attribute(element, 'src') ?? '').trim())
    .filter((address) => LOCAL_ADDRESS.test(address));

import type { PlanContext } from '../../src/catalog/plan.js';
import { AdapterError } from '../../src/util/errors.js';
import { asObject, type JsonObject } from '../../src/util/json.js';
import { restoreSecrets } from '../../src/util/secrets/restore.js';
import { hasMask } from '../../src/util/secrets/text.js';
import { isPlainMarkdown } from '../blocks/markdown/detect.js';
import { type Block, serializeAll } from '../blocks/tree.js';
import { editorOf } from '../editor/editor-of.js';
import { lookupsOf } from '../editor/lookups.js';
import { patternMarkup } from '../editor/patterns.js';
import { attributesOf, delimitersIn } from '../markup/delimiters.js';
import { subtract } from '../markup/multiset.js';
import type { PostType } from '../support/site-model.js';

export interface TextInput {
  content?: string | undefined;
  markdown?: string | undefined;
}

/** Whether `content` can be stored without a look at the site. */
export const isSafeAsGiven = (content = ''): boolean =>
  !isPlainMarkdown(content) && !hasMask(content) && patternsIn(content).length === 0;

/** The fields that store the text. Empty if the input has none. */
export async function contentFrom(
  { content, markdown }: TextInput,
  type: PostType,
  storedFields: JsonObject,
  context: PlanContext,
): Promise<{ content?: string }> {
  const stored = String(storedFields.content ?? '');
  if (content !== undefined && markdown !== undefined)
    throw new AdapterError('invalid_arguments', 'Give markdown or content, not both.');
  if (markdown !== undefined) {
    const [{ markdownToBlocks }, { MarkdownInput }, editor] = await Promise.all([
      import('../blocks/markdown/to-blocks.js'),
      import('../editor/markdown-input.js'),
      editorOf(type, context),
    ]);
    const input = new MarkdownInput(storedFields, type);
    const blocks = await markdownToBlocks(await input.prepare(markdown), editor, lookupsOf(context));
    return input.fieldsFor(serializeAll(type.slug === 'wp_navigation' ? await asMenu(blocks) : blocks));
  }
  if (content === undefined) return {};
  // A classic post may hold such marks already, as plain text.
  if (isPlainMarkdown(content) && !isPlainMarkdown(stored))
    throw new AdapterError(
      'invalid_arguments',
      'content looks like Markdown, whose marks visitors would see. Nothing was changed.',
      { hint: 'Send it as markdown in place of content. To store it as it is, put it in <p> tags.' },
    );
  // WordPress shows nothing for a pattern that it does not have.
  await Promise.all(
    subtract(patternsIn(content), patternsIn(stored)).map((name) => patternMarkup(name, context)),
  );
  return { content: restoreSecrets(content, stored) };
}

async function asMenu(blocks: readonly Block[]): Promise<Block[]> {
  const { fitInto } = await import('../blocks/edit/nesting.js');
  return fitInto({ name: 'wp_navigation', opener: '', parts: [], closer: '' }, blocks);
}

function patternsIn(content: string): string[] {
  return delimitersIn(content)
    .filter(({ name, kind }) => name === 'pattern' && kind !== 'closer')
    .map((delimiter) => String(asObject(attributesOf(delimiter)).slug));
}

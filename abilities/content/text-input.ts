import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import { restoreSecrets } from '../../src/util/secrets/restore.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { isPlainMarkdown } from '../blocks/markdown/detect.js';
import { attributesOf, blocksIn, parseBlocks } from '../blocks/tree.js';
import { editorOf } from '../editor/editor-of.js';
import { patternMarkup } from '../editor/patterns.js';
import { subtract } from '../markup/multiset.js';
import { invalid } from '../support/refusal.js';
import type { PostType } from '../support/site-model.js';

export interface TextInput {
  content?: string | undefined;
  markdown?: string | undefined;
}

/** The fields that store the text. Empty if the input has none. */
export async function contentFrom(
  { content, markdown }: TextInput,
  postType: PostType,
  fields: JsonObject,
  context: AbilityContext,
): Promise<{ content?: string }> {
  const stored = String(fields.content ?? '');
  if (content !== undefined && markdown !== undefined)
    throw new AdapterError('invalid_arguments', 'Give markdown or content, not both.');
  if (markdown !== undefined) {
    const { wholeMarkdown } = await import('../editor/markdown-input.js');
    return wholeMarkdown(markdown, { fields, postType }, await editorOf(postType, context), context);
  }
  if (content === undefined) return {};
  // A classic post may hold such marks already, as plain text.
  if (isPlainMarkdown(content) && !isPlainMarkdown(stored))
    throw invalid(
      'content looks like Markdown, whose marks visitors would see',
      'Send it as markdown in place of content. To store it as it is, put it in <p> tags.',
    );
  // WordPress shows nothing for a pattern that it does not have.
  await Promise.all(
    subtract(patternsIn(content), patternsIn(stored)).map((name) => patternMarkup(name, context)),
  );
  return { content: restoreSecrets(content, stored) };
}

function patternsIn(content: string): string[] {
  const patterns = blocksIn(parseBlocks(content)).filter(({ name }) => name === 'core/pattern');
  return patterns.map((block) => String(attributesOf(block)?.slug));
}

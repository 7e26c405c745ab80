import type { StoredRecord } from '../../src/writes/record-type.js';
import type { Document } from '../documents/format.js';
import { editorOf } from '../editor/editor-of.js';
import { lookupsOf, markdownFields } from '../editor/markdown-input.js';
import type { PostDetails } from '../records/posts/record.js';
import { editBlocks } from './edit/operations.js';
import { takeFootnotes } from './markdown/footnotes.js';
import { outline } from './outline.js';
import { rewriteTexts, withAltText } from './texts.js';

export function blockDocument({ fields, details }: StoredRecord, field: string): Document {
  let content = String(fields[field] ?? '');
  let footnotes = {};
  return {
    outline: (filter) => outline(content, filter),
    async edit(operations, context) {
      const postType = (details as Partial<PostDetails> | undefined)?.postType;
      const taken = operations.map(({ markdown }) =>
        markdown === undefined ? undefined : takeFootnotes(markdown),
      );
      const prepared = operations.map((each, at) =>
        taken[at] ? { ...each, markdown: taken[at].markdown } : each,
      );
      const edited = await editBlocks(content, prepared, {
        ...lookupsOf(context),
        editor: postType && content.trim() === '' ? await editorOf(postType, context) : 'block',
        isMenu: postType?.slug === 'wp_navigation',
      });
      const notes = taken.flatMap((each) => each?.footnotes ?? []);
      content = edited.content;
      if (taken.some(Boolean))
        ({ content, ...footnotes } = markdownFields(content, notes, { fields, postType }));
      return edited.blocks;
    },
    rewriteTexts(rewrite) {
      content = rewriteTexts(content, rewrite);
    },
    setAltText(change) {
      content = withAltText(content, change);
    },
    serialize: () => ({ ...footnotes, [field]: content }),
  };
}

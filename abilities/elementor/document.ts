import type { StoredRecord } from '../../src/writes/record-type.js';
import type { Document } from '../documents/format.js';
import { readJson, writeJson } from '../documents/json-text.js';
import { notApplicable } from '../support/refusal.js';
import { editPage } from './edit.js';
import { isElementList, nameOf, type Part } from './elements.js';
import { outline } from './outline.js';
import { plainCopy } from './plain-copy.js';
import { contentOf } from './settings.js';
import { rewriteTexts, setAltText } from './texts.js';

export function elementorDocument({ fields, id }: StoredRecord, field: string): Document {
  const stored = String(fields[field] || '[]');
  const page = readJson(stored);
  if (!isElementList(page))
    throw notApplicable(
      `The Elementor data of ${id} is not a valid list of elements`,
      'wp/restore-revision may bring it back.',
    );
  const unchanged = writeJson(page);
  const notes: string[] = [];
  const copies = () => ('content' in fields ? { content: plainCopy(page) } : {});
  return {
    notes,
    outline: (filter) => outline(page, filter),
    async edit(operations, context) {
      const parts = await editPage(page, operations, context);
      if (operations.some(({ markdown = '' }) => /!\[[^\]]/.test(markdown)))
        notes.push(...parts.flatMap(altNotes));
      return parts.map((part) => ({ ref: part.ref, name: nameOf(part) }));
    },
    rewriteTexts: (rewrite) => rewriteTexts(page, rewrite),
    setAltText: (change) => setAltText(page, change),
    copies,
    serialize() {
      const data = writeJson(page);
      return data === unchanged ? {} : { [field]: data, ...copies() };
    },
  };
}

const altNotes = (part: Part): string[] =>
  contentOf(part).flatMap(({ imageId }) =>
    imageId
      ? `Elementor shows the library's alt text for the image ${imageId}. wp/update-media sets that.`
      : [],
  );

import { restoreSecrets } from '../../src/util/secrets/restore.js';
import { ANY_MASK, hasMask, MASK, maskText } from '../../src/util/secrets/text.js';
import { notApplicable } from '../support/refusal.js';

export interface Edit {
  find: string;
  replace: string;
}

/** Applies each edit to the result of the one before. Text that is not there exactly once fails them all. */
export function applyEdits(content: string, edits: readonly Edit[]): string {
  if (!hasMask(edits)) return applyEach(content, edits);
  // These edits were written for the text as it was read, with its secrets masked.
  const asRead = edits.map(({ find, replace }) => ({ find: find.replace(ANY_MASK, MASK), replace }));
  return restoreSecrets(applyEach(maskText(content), asRead), content);
}

function applyEach(content: string, edits: readonly Edit[]): string {
  return edits.reduce((text, { find, replace }, index) => {
    const at = text.indexOf(find);
    if (at >= 0 && at === text.lastIndexOf(find))
      return text.slice(0, at) + replace + text.slice(at + find.length);
    const [fault, hint] =
      at < 0
        ? ['is not in the content', 'Copy it from wp/get-content, with its markup and entities.']
        : ['is in the content more than once', 'Add text around it until it is unique.'];
    throw notApplicable(`edits[${index}].find ${fault}`, hint);
  }, content);
}

import type { PartRules } from '../../src/packs/sections/documents.js';
import { notApplicable } from '../support/refusal.js';
import type { Collection, Slot } from './collection.js';
import { positionalRef } from './text.js';

interface Paragraph {
  text: string;
  /** The line breaks that stood before it. */
  readonly gap: string;
}

/** A template in the plugin's own notation, with an empty line between its items. Its text is stored as it is given. */
export function paragraphs(rules: PartRules, { owner, key }: Slot): Collection<Paragraph> {
  const split = (text: string): Paragraph[] =>
    text
      .split(/(\r?\n[ \t\r]*\n\s*)/)
      .flatMap((piece, index, pieces) =>
        index % 2 ? [] : { text: piece, gap: pieces[index - 1] ?? '\n\n' },
      );
  const items = split(String(owner[key] ?? ''));
  return {
    rules,
    items,
    refOf: (item) => positionalRef(rules.name, items.indexOf(item), item.text),
    describe: ({ text }) => ({ text, attributes: {} }),
    set(item, { text, ...others }, markdown) {
      const next = markdown ?? text;
      if (typeof next !== 'string' || Object.keys(others).length > 0)
        throw notApplicable(
          `This ${rules.name} is one text`,
          'Give all of it as markdown, in the notation that the outline shows.',
        );
      item.text = next;
    },
    create: (markdown) => split(markdown.trim()),
    copy: ({ text }) => ({ text, gap: '\n\n' }),
    store() {
      owner[key] = items.map(({ text, gap }, index) => (index > 0 ? gap : '') + text).join('');
    },
  };
}

import type { DocumentRules } from '../../src/packs/sections/documents.js';
import { oneLine } from '../../src/util/text.js';
import type { AbilityContext } from '../../src/writes/context.js';
import {
  documentRules,
  listPluginDocuments,
  PLUGIN_DOCUMENTS,
  type PluginDocument,
  shortcodeOf,
} from '../records/plugin-documents.js';
import type { Builtin } from '../support/builtin.js';
import { hasCompanion } from '../support/companion.js';
import { defineAbility } from '../support/define.js';
import { filterByWords } from '../support/filter.js';
import { PAGING, type Paging, pageFrom, pageOf } from '../support/paging.js';
import { refusal } from '../support/refusal.js';
import { integer, string } from '../support/schema.js';
import { mayRead } from '../support/type-groups.js';

export const listFormsAndTables = (plugins: readonly string[]): Builtin =>
  defineAbility<Paging & { search?: string }>({
    name: 'wp/list-forms-and-tables',
    label: 'List forms and tables',
    description: `Finds a form or a table, to change its recipient, messages, fields, cells or rows with wp/get-outline and wp/edit-blocks. It lists those of ${plugins.join(', ')}.`,
    category: 'wp-content',
    effect: 'read',
    capability: 'edit_posts',
    input: { search: string('Words in its title.'), ...PAGING },
    output: pageOf({ id: integer(), kind: string(), title: string(), shortcode: string() }),
    ai: {
      use_when:
        "A form's emails should go to another address, it should ask or say something else, or a price in a table has changed.",
      examples: [{}],
      keywords: [
        'contact form',
        'recipient',
        'notification email',
        'confirmation message',
        'add field',
        'submit button',
        'price table',
        'add row',
        'cell',
      ],
    },
    async run({ search, ...paging }, context) {
      const found = filterByWords(await listPluginDocuments(context), search, (each) => [
        each.title,
        each.type.label,
        shortcodeOf(each),
      ]);
      return pageFrom(
        found.map((each) => ({
          id: each.id,
          kind: each.type.label,
          title: each.title,
          shortcode: shortcodeOf(each),
        })),
        paging,
      );
    },
  });

export const mayHaveDocuments = (context: AbilityContext): boolean =>
  hasCompanion(context, 'documents') &&
  documentRules(context).length > 0 &&
  mayRead(PLUGIN_DOCUMENTS, context);

export const isShortcode = (id: unknown): boolean => /^\s*\[/.test(String(id));

/** Reads the form or the table that a shortcode shows. A table's id there is not the id of its post. */
export async function readPluginDocument(
  shortcode: string,
  context: AbilityContext,
): Promise<PluginDocument> {
  const [, tag, id] = /^\s*\[([\w-]+).*?\bid=["']?([\w-]+)/.exec(shortcode) ?? [];
  const isKnown = ({ shortcode: own }: DocumentRules) => own.startsWith(`[${tag} `);
  const isOpen = documentRules(context).some(isKnown) && mayRead(PLUGIN_DOCUMENTS, context);
  const all = isOpen
    ? (await listPluginDocuments(context)).filter(({ details }) => isKnown(details.rules))
    : [];
  const found =
    all.find(({ details }) => details.shownAs === id) ?? all.find((each) => String(each.id) === id);
  if (found) return context.records.read(PLUGIN_DOCUMENTS, found.id);
  throw refusal(
    'rest_post_invalid_id',
    `${oneLine(shortcode, 100)} shows no form or table that this caller can edit`,
    isOpen
      ? 'wp/list-forms-and-tables gives the ids.'
      : 'wp/find-text and wp/replace-text may reach its text.',
  );
}

import type { JsonObject } from '../../src/util/json.js';
import { judgeMarkup } from '../markup/compare.js';
import { requireUnfiltered } from '../markup/html-filter.js';
import { fetchPage } from '../support/paging.js';
import { requireParent } from '../support/references.js';
import { integer, string } from '../support/schema.js';
import { kindNamed, type SiteModel } from '../support/site-model.js';
import { type RestRecords, restRecords } from './rest-records.js';

export function termRecords(model: SiteModel, taxonomy: string): RestRecords {
  const { slug, route, field, hierarchical } = kindNamed(model.taxonomies, taxonomy);
  return restRecords({
    name: `term:${slug}`,
    label: slug,
    route,
    access: {
      read: 'wp/list-terms',
      create: 'wp/create-term',
      update: 'wp/update-term',
      delete: 'wp/delete-term',
    },
    sending: { batches: true },
    fields: { name: string(), slug: string(), description: string(), parent: integer() },
    details: { count: integer() },
    titleFrom: 'name',
    names: ['name'],
    listQuery: {},
    async check({ action, id, before, fields }, context) {
      const count = Number(before?.details.count);
      if (action === 'delete') return { notes: count > 0 ? [`${count} published items lose it.`] : [] };
      // Every save filters the description, for administrators too.
      const kept = {
        filter: 'term_description',
        field: 'description',
        html: before?.fields.description,
      } as const;
      await Promise.all([
        'description' in fields || requireUnfiltered([kept], context),
        hierarchical && requireParent(route, id, fields.parent, context),
      ]);
      return {};
    },
    judge: (difference) => (difference.field === 'description' ? judgeMarkup(difference) : undefined),
    undo: {
      async findUse({ id }, { rest }) {
        const hasAny = async (list: string, query: JsonObject) =>
          (await fetchPage(rest, { id: integer() }, list, { ...query, per_page: 1 })).total !== 0;
        if (hierarchical && (await hasAny(route, { parent: id }))) return 'it has terms under it';
        // Its count leaves out drafts.
        const types = model.postTypes.filter(
          ({ taxonomies, editing }) => editing && taxonomies?.includes(slug),
        );
        const uses = await Promise.all(
          types.map((type) => hasAny(type.route, { [field]: id, status: 'any' })),
        );
        return uses.includes(true) ? 'content has it' : undefined;
      },
    },
  });
}

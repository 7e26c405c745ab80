import type { Builtin } from '../src/catalog/builtin.js';
import type { JsonObject } from '../src/util/json.js';
import { defineAbility } from './support/define.js';
import { decoded, fetchPage, fetchRecord, PAGING, type Paging, pageOf } from './support/rest.js';
import { choice, id, integer, object, string } from './support/schema.js';
import { kindNamed, type SiteModel, slugsOf } from './support/site-model.js';

const TERM = {
  id: integer(),
  name: string(),
  slug: string(),
  parent: integer(),
  count: integer(),
  description: string(),
};

interface TermFields {
  slug?: string;
  description?: string;
  parent?: number;
}

const FIELDS = {
  slug: string('The last part of its address.'),
  description: string('What it is about.'),
  parent: integer('The id of its parent, or 0 for none.', { minimum: 0 }),
};

const readable = (term: JsonObject) => decoded(term, 'name');

export function termAbilities({ taxonomies }: SiteModel): Builtin[] {
  const taxonomy = choice('The kind of term. Tags are post_tag.', slugsOf(taxonomies));
  const routeOf = (slug: string) => kindNamed(taxonomies, slug).route;
  return [
    defineAbility<Paging & { taxonomy: string; search?: string; parent?: number; post?: number }>({
      name: 'wp/list-terms',
      label: 'List terms',
      description:
        'Lists or searches categories, tags or terms of a custom taxonomy, with how many posts each has.',
      category: 'wp-terms',
      effect: 'read',
      capability: 'read',
      input: {
        taxonomy,
        search: string('Part of a name.'),
        parent: integer('Only the children of this term; 0 for the top level.', { minimum: 0 }),
        post: id('Only the terms of this post.'),
        ...PAGING,
      },
      required: ['taxonomy'],
      output: pageOf(TERM),
      ai: {
        use_when: 'You need to know which categories or tags there are.',
        examples: [{ taxonomy: 'category' }],
        keywords: ['categories', 'tags', 'taxonomy', 'topics'],
      },
      async run({ taxonomy, ...query }, { rest }) {
        const page = await fetchPage(rest, TERM, routeOf(taxonomy), { context: 'view', ...query });
        return { ...page, items: page.items.map(readable) };
      },
    }),

    defineAbility<TermFields & { taxonomy: string; name: string }>({
      name: 'wp/create-term',
      label: 'Create a term',
      description: 'Creates a category, a tag or a term of a custom taxonomy.',
      category: 'wp-terms',
      effect: 'write',
      capability: 'edit_posts',
      input: { taxonomy, name: string('Its name.', { minLength: 1 }), ...FIELDS },
      required: ['taxonomy', 'name'],
      output: object(TERM),
      ai: {
        use_when: 'A category or tag that you need does not exist yet.',
        avoid_when: 'You want to put a post in a category: use wp/update-content.',
        examples: [{ taxonomy: 'category', name: 'News' }],
        errors: { term_exists: 'There is one of that name. data.term_id is its id.' },
        keywords: ['category', 'tag', 'add', 'new'],
      },
      run: async ({ taxonomy, ...body }, { rest }) =>
        readable(await fetchRecord(rest, TERM, { route: routeOf(taxonomy), method: 'POST', body })),
    }),

    defineAbility<TermFields & { taxonomy: string; id: number; name?: string }>({
      name: 'wp/update-term',
      label: 'Update a term',
      description: 'Renames, describes or moves a category, a tag or a term of a custom taxonomy.',
      category: 'wp-terms',
      effect: 'write',
      idempotent: true,
      capability: 'manage_categories',
      input: {
        taxonomy,
        id: id('The id of the term.'),
        name: string('Its new name.', { minLength: 1 }),
        ...FIELDS,
      },
      required: ['taxonomy', 'id'],
      output: object(TERM),
      ai: {
        use_when: 'The name, address, description or parent of a category or tag should change.',
        examples: [{ taxonomy: 'category', id: 3, name: 'Announcements' }],
        keywords: ['category', 'tag', 'rename', 'edit'],
      },
      run: async ({ taxonomy, id, ...body }, { rest }) =>
        readable(
          await fetchRecord(rest, TERM, { route: `${routeOf(taxonomy)}/${id}`, method: 'POST', body }),
        ),
    }),

    defineAbility<{ taxonomy: string; id: number }>({
      name: 'wp/delete-term',
      label: 'Delete a term',
      description: 'Deletes a category, a tag or a term of a custom taxonomy for good. Its posts stay.',
      category: 'wp-terms',
      effect: 'destructive',
      idempotent: true,
      capability: 'manage_categories',
      input: { taxonomy, id: id('The id of the term.') },
      required: ['taxonomy', 'id'],
      output: object({ id: integer(), status: string() }),
      ai: {
        use_when: 'A category or tag is no longer wanted on any post.',
        side_effects: 'Terms have no trash. Posts that are left without a category get the default one.',
        examples: [{ taxonomy: 'post_tag', id: 8 }],
        keywords: ['category', 'tag', 'remove'],
      },
      async run({ taxonomy, id }, { rest }) {
        await rest.request({ route: `${routeOf(taxonomy)}/${id}`, method: 'DELETE', query: { force: true } });
        return { id, status: 'deleted' };
      },
    }),
  ];
}

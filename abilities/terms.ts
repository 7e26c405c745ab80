import { AdapterError } from '../src/util/errors.js';
import { createStep, updateStep } from '../src/writes/plan.js';
import { termRecords } from './records/terms.js';
import type { Builtin } from './support/builtin.js';
import { defineAbility } from './support/define.js';
import { fetchPage, mapPage, PAGING, type Paging, pageOf } from './support/paging.js';
import { planOf, planRemoval } from './support/plans.js';
import { choice, id, integer, object, string } from './support/schema.js';
import { kindNamed, type SiteModel, slugsOf } from './support/site-model.js';
import { decoded, storedName } from './support/text.js';

import { afterMoves } from './visitor/moved-page.js';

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

export function termAbilities(model: SiteModel): Builtin[] {
  const { taxonomies } = model;
  const taxonomy = choice('The kind of term. Tags are post_tag.', slugsOf(taxonomies));
  const recordsOf = (slug: string) => termRecords(model, slug);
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
        const { route, hierarchical = true } = kindNamed(taxonomies, taxonomy);
        // WordPress would ignore the filter, and list everything.
        if (query.parent && !hierarchical)
          throw new AdapterError('invalid_arguments', `The terms of ${taxonomy} have no parents.`);
        const search = query.search && storedName(query.search);
        const page = await fetchPage(rest, TERM, route, { context: 'view', ...query, search });
        return mapPage(page, (term) => decoded(term, 'name'));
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
      plan: async ({ taxonomy, ...fields }) => planOf(createStep(recordsOf(taxonomy), fields), TERM),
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
      plan: async ({ taxonomy, id, ...fields }, { records: { read } }) => ({
        ...planOf(updateStep(await read(recordsOf(taxonomy), id), fields), TERM),
        followUp: (outcomes) => afterMoves(outcomes, model),
      }),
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
      plan: async ({ taxonomy, id }, { records: { read } }) =>
        planRemoval(await read(recordsOf(taxonomy), id), true),
    }),
  ];
}

import { AdapterError } from '../../src/util/errors.js';
import { type PostReference, readPost } from '../records/posts/index.js';
import type { Builtin } from '../support/builtin.js';
import { defineAbility } from '../support/define.js';
import { planRemoval } from '../support/plans.js';
import { boolean, integer, object, string } from '../support/schema.js';
import type { SiteModel } from '../support/site-model.js';
import { postReference } from './fields.js';

export const deleteContent = (model: SiteModel): Builtin =>
  defineAbility<PostReference & { force?: boolean }>({
    name: 'wp/delete-content',
    label: 'Delete content',
    description:
      'Moves a post, page or item of a custom type to the trash, or with force deletes it for good.',
    category: 'wp-content',
    effect: 'destructive',
    idempotent: true,
    capability: 'delete_posts',
    input: {
      ...postReference(model),
      force: boolean('Deletes it for good, in place of trashing it.', { default: false }),
    },
    required: ['id'],
    output: object({ id: integer(), title: string(), status: string() }),
    ai: {
      use_when: 'You are asked to remove or trash an item.',
      avoid_when: 'It should only stop being public: set its status to draft with wp/update-content.',
      examples: [{ id: 42 }],
      errors: { rest_already_trashed: 'It is in the trash already.' },
      keywords: ['post', 'page', 'article', 'trash', 'remove'],
    },
    async plan({ force = false, ...reference }, context) {
      const post = await readPost(model, reference, context);
      if (!force && post.fields.status === 'trash')
        throw new AdapterError('rest_already_trashed', 'It is in the trash already.');
      return planRemoval(post, force, { title: post.title });
    },
  });

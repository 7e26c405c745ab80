import { AdapterError } from '../src/util/errors.js';
import { updateStep } from '../src/writes/plan.js';
import { failuresOf } from '../src/writes/result.js';
import { altTextSteps } from './media/alt-text.js';
import { LABELS, type Labels, MEDIA } from './media/fields.js';
import { getMedia } from './media/get.js';
import { listMedia } from './media/list.js';
import { uploadMedia } from './media/upload.js';
import { MEDIA_FILES } from './records/media.js';
import type { Builtin } from './support/builtin.js';
import { defineAbility } from './support/define.js';
import { planOf, planRemoval, present } from './support/plans.js';
import { boolean, id, integer, list, object, string } from './support/schema.js';

export const MEDIA_ABILITIES: readonly Builtin[] = [
  listMedia,
  getMedia,
  uploadMedia,

  defineAbility<Labels & { id: number; update_posts?: boolean }>({
    name: 'wp/update-media',
    label: 'Update media',
    description: 'Sets the alt text, title or caption of an image or other file in the media library.',
    category: 'wp-media',
    effect: 'write',
    idempotent: true,
    capability: 'upload_files',
    input: {
      id: id('The id of the file.'),
      ...LABELS,
      update_posts: boolean(
        'Also gives the alt text to the posts that show the image, unless they have their own.',
      ),
    },
    required: ['id'],
    output: object({
      ...MEDIA,
      updated_in: list(undefined, { type: ['integer', 'string'] }),
      failed: list(undefined, string()),
    }),
    ai: {
      use_when: 'An image lacks alt text, or its labels are wrong.',
      side_effects: 'Without update_posts, posts that already show the image do not change.',
      examples: [{ id: 12, alt_text: 'The shop front at dusk', update_posts: true }],
      keywords: ['image', 'photo', 'picture', 'alt text', 'accessibility', 'caption'],
    },
    async plan({ id, update_posts, ...labels }, context) {
      const file = await context.records.read(MEDIA_FILES, id);
      if (!update_posts) return planOf(updateStep(file, labels), MEDIA);
      const from = String(file.fields.alt_text);
      const to = labels.alt_text?.trim() ?? from;
      if (to === '' && from === '')
        throw new AdapterError('invalid_arguments', 'update_posts needs alt_text.');
      return {
        steps: [updateStep(file, labels), ...(await altTextSteps({ id, from, to }, context))],
        independent: true,
        delegated: true,
        result(outcomes) {
          const failed = failuresOf(outcomes);
          const done = outcomes.slice(1).filter(({ status }) => status === 'done');
          return {
            ...present(outcomes[0]?.after ?? file, MEDIA),
            updated_in: done.map(({ step }) => step.id),
            failed: failed.length > 0 ? failed : undefined,
          };
        },
      };
    },
  }),

  defineAbility<{ id: number; force?: boolean }>({
    name: 'wp/delete-media',
    label: 'Delete media',
    description:
      'Deletes an image or other file from the media library. Most sites have no trash for media, and then need force.',
    category: 'wp-media',
    effect: 'destructive',
    idempotent: true,
    capability: 'upload_files',
    input: {
      id: id('The id of the file.'),
      force: boolean('Deletes the file from the disk, for good.', { default: false }),
    },
    required: ['id'],
    output: object({ id: integer(), status: string() }),
    ai: {
      use_when: 'A file is no longer wanted anywhere on the site.',
      side_effects: 'Pages that show it are left with a broken image. The confirmation names them.',
      examples: [{ id: 12, force: true }],
      keywords: ['image', 'photo', 'picture', 'attachment', 'remove'],
    },
    async plan({ id, force = false }, { records: { read } }) {
      const file = await read(MEDIA_FILES, id);
      return force
        ? planRemoval(file, true)
        : planOf(updateStep(file, { status: 'trash' }), { id: integer(), status: string() });
    },
  }),
];

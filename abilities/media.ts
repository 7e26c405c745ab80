import type { Builtin } from '../src/catalog/builtin.js';
import { createStep, updateStep } from '../src/plans/steps.js';
import { MEDIA_FILES, MEDIA_ROUTE } from './records/media.js';
import { defineAbility } from './support/define.js';
import { fetchPage, fetchVisiblePage, mapPage, PAGING, type Paging, pageOf } from './support/paging.js';
import { planOf, planRemoval } from './support/plans.js';
import { can } from './support/rest.js';
import { boolean, choice, id, integer, object, string } from './support/schema.js';
import { readableTitle } from './support/text.js';
import { decodeBase64, requireWholeFile } from './support/uploads.js';

const MEDIA = {
  id: integer(),
  title: string(),
  alt_text: string(),
  caption: string(),
  mime_type: string(),
  source_url: string(),
  date: string(),
};

interface Labels {
  alt_text?: string;
  title?: string;
  caption?: string;
  post?: number;
}

const LABELS = {
  alt_text: string('What the image shows, for people who cannot see it.', { maxLength: 1000 }),
  title: string('Its name in the library.', { maxLength: 300 }),
  caption: string('Text to show beneath it.', { maxLength: 1000 }),
  post: id('The post that it belongs to.'),
};

export const MEDIA_ABILITIES: readonly Builtin[] = [
  defineAbility<Paging & { search?: string; media_type?: string; id?: number }>({
    name: 'wp/list-media',
    label: 'List media',
    description:
      'Lists or searches the images and other files in the media library, with their addresses and alt text.',
    category: 'wp-media',
    effect: 'read',
    capability: 'upload_files',
    input: {
      search: string('Words in its title, caption or file name.'),
      media_type: choice('The kind of file.', ['image', 'video', 'audio', 'text', 'application']),
      id: id('Only the file with this id.'),
      ...PAGING,
    },
    output: pageOf(MEDIA),
    ai: {
      use_when: 'You need the id or address of an uploaded file, or look for images without alt text.',
      examples: [{ media_type: 'image', search: 'logo' }],
      keywords: ['images', 'photos', 'pictures', 'attachments', 'uploads', 'library'],
    },
    async run({ id, ...filters }, context) {
      const seesAll = can(context, 'edit_others_posts');
      const query = { context: seesAll ? 'edit' : 'view', include: id, ...filters };
      const page = await (seesAll ? fetchPage : fetchVisiblePage)(context.rest, MEDIA, MEDIA_ROUTE, query);
      return mapPage(page, (file) => ({ ...file, title: readableTitle(file.title) }));
    },
  }),

  defineAbility<Labels & { filename: string; data: string }>({
    name: 'wp/upload-media',
    label: 'Upload media',
    description:
      'Uploads an image or other file to the media library from base64, and gives its id and address.',
    category: 'wp-media',
    effect: 'write',
    capability: 'upload_files',
    input: {
      filename: string('With its extension, which must fit the content.', { minLength: 3, maxLength: 200 }),
      data: string('The file in base64, or as a data: URL.', { minLength: 1 }),
      ...LABELS,
    },
    required: ['filename', 'data'],
    output: object(MEDIA),
    ai: {
      use_when:
        'You have the bytes of a file. To feature it in a post, pass its id to wp/update-content afterwards.',
      examples: [{ filename: 'hours.txt', data: 'RnJvbSBuaW5lLg==' }],
      errors: {
        rest_upload_sideload_error: 'The site does not allow this kind of file, or the extension is wrong.',
      },
      keywords: ['image', 'photo', 'picture', 'attachment', 'file', 'add'],
    },
    async plan({ filename, data, ...labels }) {
      const bytes = decodeBase64(data);
      requireWholeFile(bytes);
      return planOf(createStep(MEDIA_FILES, labels, { filename, bytes }), MEDIA);
    },
  }),

  defineAbility<Labels & { id: number }>({
    name: 'wp/update-media',
    label: 'Update media',
    description: 'Sets the alt text, title or caption of an image or other file in the media library.',
    category: 'wp-media',
    effect: 'write',
    idempotent: true,
    capability: 'upload_files',
    input: { id: id('The id of the file.'), ...LABELS },
    required: ['id'],
    output: object(MEDIA),
    ai: {
      use_when: 'An image lacks alt text, or its labels are wrong.',
      side_effects: 'Copies of the image that are already in posts keep their own alt text.',
      examples: [{ id: 12, alt_text: 'The shop front at dusk' }],
      keywords: ['image', 'photo', 'picture', 'alt text', 'accessibility', 'caption'],
    },
    plan: async ({ id, ...labels }, { read }) =>
      planOf(updateStep(await read(MEDIA_FILES, id), labels), MEDIA),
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
      side_effects: 'Posts that show it are left with a broken image.',
      examples: [{ id: 12, force: true }],
      keywords: ['image', 'photo', 'picture', 'attachment', 'remove'],
    },
    async plan({ id, force = false }, { read }) {
      const file = await read(MEDIA_FILES, id);
      return force
        ? planRemoval(file, true)
        : planOf(updateStep(file, { status: 'trash' }), { id: integer(), status: string() });
    },
  }),
];

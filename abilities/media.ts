import type { Builtin } from '../src/catalog/builtin.js';
import { AdapterError } from '../src/util/errors.js';
import { defineAbility } from './support/define.js';
import { can, fetchPage, fetchRecord, hasCode, PAGING, type Paging, pageOf } from './support/rest.js';
import { boolean, choice, id, integer, object, string } from './support/schema.js';

const ROUTE = '/wp/v2/media';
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
    run: ({ id, ...query }, context) =>
      fetchPage(context.rest, MEDIA, ROUTE, {
        context: can(context, 'edit_others_posts') ? 'edit' : 'view',
        include: id,
        ...query,
      }),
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
    run: ({ filename, data, ...labels }, { rest }) =>
      fetchRecord(rest, MEDIA, {
        route: ROUTE,
        method: 'POST',
        query: { ...labels },
        body: bytesOf(data),
        headers: { 'content-type': 'application/octet-stream', 'content-disposition': disposition(filename) },
      }),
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
    run: ({ id, ...body }, { rest }) =>
      fetchRecord(rest, MEDIA, { route: `${ROUTE}/${id}`, method: 'POST', body }),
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
    async run({ id, force = false }, { rest }) {
      await rest.request({ route: `${ROUTE}/${id}`, method: 'DELETE', query: { force } }).catch((error) => {
        if (!hasCode(error, /^rest_trash_not_supported$/)) throw error;
        throw new AdapterError(error.code, 'This site has no trash for media. Nothing was deleted.', {
          hint: 'Set force to delete it for good.',
        });
      });
      return { id, status: force ? 'deleted' : 'trash' };
    },
  }),
];

/** Node's decoder skips what is not base64, which would upload a damaged file. */
function bytesOf(data: string): Uint8Array {
  const text = data
    .replace(/^data:[^,]{0,200};base64,/i, '')
    .replace(/\s/g, '')
    .replace(/={1,2}$/, '');
  if (text === '' || /[^\w+/-]/.test(text) || text.length % 4 === 1) {
    throw new AdapterError('invalid_arguments', 'input.data is not base64.', {
      hint: "Send the file's bytes; an address or a path cannot be fetched.",
    });
  }
  return Buffer.from(text, 'base64');
}

/** A header carries bytes, and WordPress splits this one at semicolons and reads it as UTF-8. */
function disposition(filename: string): string {
  const name = (filename.split(/[\\/]/).at(-1) ?? '').replace(/[\p{Cc}";=]/gu, '-');
  return `attachment; filename="${Buffer.from(name).toString('latin1')}"`;
}

import { basename } from 'node:path';
import { unescape as decode } from 'node:querystring';
import pLimit from 'p-limit';
import { AdapterError } from '../../src/util/errors.js';
import { valueAt } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { createStep, type Plan } from '../../src/writes/plan.js';
import { findLocalFile, type LocalFile, type MediaFile, readLocalFile } from '../files/local-file.js';
import { mediaExtension, withExtension } from '../files/media-type.js';
import { MEDIA_FILES, MEDIA_ROUTE, type Upload } from '../records/media.js';
import { defineAbility } from '../support/define.js';
import { planOf } from '../support/plans.js';
import { object, string } from '../support/schema.js';
import { decodeBase64, requireWholeFile } from '../support/uploads.js';
import { LABELS, type Labels, MEDIA } from './fields.js';

/** WordPress fetches only an address that ends like an image. */
const IMAGE_PATH = /\.(jpe?g|png|gif|webp|avif)$/i;

/** The plans of a batch are made together, and each reads its whole file to check it. */
const oneFileAtATime = pLimit(1);

interface UploadInput extends Labels {
  path?: string;
  url?: string;
  data?: string;
  filename?: string;
}

type Source = Pick<Plan, 'summary' | 'approval'> & { readonly upload: Upload };

export const uploadMedia = defineAbility<UploadInput>({
  name: 'wp/upload-media',
  label: 'Upload media',
  description:
    'Uploads an image or other file to the media library, from a path on this computer, a web address or base64. Gives its id and address.',
  category: 'wp-media',
  effect: 'write',
  capability: 'upload_files',
  input: {
    path: string('An image, sound, video or PDF file on this computer.', { minLength: 1, maxLength: 4096 }),
    url: string('In place of path, the public address of such a file.', { minLength: 1, maxLength: 4096 }),
    data: string('In place of path, a small file in base64, or as a data: URL.', { minLength: 1 }),
    filename: string('Its name on the site, with its extension. data needs one.', {
      minLength: 3,
      maxLength: 200,
    }),
    ...LABELS,
  },
  output: object(MEDIA),
  ai: {
    use_when:
      'A file should be on the site. To feature it in a post, pass its id to wp/update-content afterwards.',
    examples: [
      { path: '~/Pictures/shop.jpg', alt_text: 'The shop front' },
      { url: 'https://example.org/shop.jpg' },
    ],
    errors: {
      rest_upload_sideload_error:
        'The site does not allow this kind of file, the extension is wrong, or its uploads folder cannot be written.',
    },
    keywords: ['image', 'photo', 'picture', 'attachment', 'file', 'add', 'import', 'disk'],
  },
  async plan({ path, url, data, filename, ...labels }, context) {
    if ([path, url, data].filter((each) => each !== undefined).length !== 1)
      throw new AdapterError('invalid_arguments', 'Give one of path, url and data.');
    const { upload, ...about } = path
      ? await fromPath(path, filename, context)
      : url
        ? await fromUrl(url.trim(), filename, context)
        : fromData(String(data), filename);
    return { ...planOf(createStep(MEDIA_FILES, labels, { ...upload }), MEDIA), ...about };
  },
});

function fromData(data: string, filename: string | undefined): Source {
  if (!filename) throw new AdapterError('invalid_arguments', 'data needs a filename.');
  const bytes = decodeBase64(data);
  requireWholeFile(bytes);
  return { upload: { load: async () => ({ filename, bytes }) } };
}

/** A file outside the shared folders is not opened until a person has approved. */
async function fromPath(
  path: string,
  name: string | undefined,
  { caller: { folders } }: AbilityContext,
): Promise<Source> {
  if (!folders)
    throw new AdapterError(
      'path_not_allowed',
      "This connection cannot read files on the server's computer.",
      {
        hint: 'Give url or data.',
      },
    );
  const file = await findLocalFile(path, folders);
  // The bytes are not kept, since a batch may name a hundred files.
  const load = async () => prepared(await readLocalFile(file), name);
  if (file.isShared) return oneFileAtATime(() => load().then(() => ({ upload: { load } })));
  const shared = folders.length > 0 ? ` (${folders.join(', ')})` : '';
  return {
    upload: { load },
    summary: `The path is outside the folders that --files shares${shared}, so a person must approve reading it.`,
    approval: describe(file),
  };
}

function describe({ path, stats }: LocalFile): string {
  const facts = stats ? `${stats.size} bytes, changed ${stats.mtime.toISOString()}` : 'which does not exist';
  return `It reads ${path} (${facts}) from this computer. Anyone can then download it from the site.`;
}

/** Nothing is fetched until the plan is sent. */
async function fromUrl(url: string, name: string | undefined, context: AbilityContext): Promise<Source> {
  const address = URL.canParse(url) ? new URL(url) : undefined;
  if (!address || !/^https?:$/.test(address.protocol) || address.username || address.password)
    throw new AdapterError('url_not_allowed', 'url must be an http or https address, without a password.', {
      hint: 'For a file on this computer, give path.',
    });
  const load = async () => {
    const { body: bytes } = await (await context.web()).download(address.href);
    const extension = await mediaExtension(bytes);
    if (!extension)
      throw new AdapterError('file_not_usable', 'That address gives no image, sound, video or PDF file.', {
        hint: 'Give the address of the file itself, not of a page that shows it.',
      });
    return prepared({ filename: withExtension(decode(basename(address.pathname)), extension), bytes }, name);
  };
  const isForSite = !name && IMAGE_PATH.test(address.pathname) && (await fetchesUrls(context));
  return { upload: { load, url: isForSite ? address.href : undefined } };
}

function fetchesUrls({ rest, once }: AbilityContext): Promise<boolean> {
  return once('fetches urls', () =>
    rest.request({ route: MEDIA_ROUTE, method: 'OPTIONS', query: { _fields: 'endpoints' } }).then(
      ({ body }) => valueAt(body, 'endpoints.1.args.url') !== undefined,
      () => false,
    ),
  );
}

function prepared({ filename, bytes }: MediaFile, name: string | undefined): MediaFile {
  requireWholeFile(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  return {
    filename: name ? withExtension(name, String(filename.split('.').at(-1)).toLowerCase()) : filename,
    bytes,
  };
}

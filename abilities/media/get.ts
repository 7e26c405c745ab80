import { AdapterError } from '../../src/util/errors.js';
import { asObject, type JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { mediaExtension } from '../files/media-type.js';
import { MEDIA_ROUTE } from '../records/media.js';
import { defineAbility } from '../support/define.js';
import { fetchRecord, hasCode } from '../support/rest.js';
import { id, integer, map, object, string } from '../support/schema.js';
import { readableTitle } from '../support/text.js';
import { MEDIA } from './fields.js';
import { sizesOf } from './library.js';

/** A picture of this size shows enough, and costs a model about a thousand tokens. */
const GOOD_EDGE = 1024;
/** Past these, providers refuse a picture. */
const LONGEST_EDGE = 8000;
const MAX_BYTES = 3.5 * 1024 * 1024;
const VIEWABLE = /(^|\.)(jpe?g|png|gif|webp)$/i;
const DETAILS = { ...MEDIA, post: integer() };

export const getMedia = defineAbility<{ id: number }>({
  name: 'wp/get-media',
  label: 'Look at an image',
  description:
    'Shows you a picture from the media library, with its alt text, caption, dimensions and address.',
  category: 'wp-media',
  effect: 'read',
  capability: 'upload_files',
  input: { id: id('The id of the file.') },
  required: ['id'],
  output: object({
    ...DETAILS,
    width: integer(),
    height: integer(),
    filesize: integer(),
    picture: object({ type: string(), data: string() }),
    note: string(),
  }),
  ai: {
    use_when: 'You must see what an image shows, such as to write its alt text or to choose one.',
    examples: [{ id: 12 }],
    keywords: ['photo', 'attachment', 'view', 'describe'],
  },
  async run({ id }, context) {
    const read = (view: string) =>
      fetchRecord(
        context.rest,
        { ...DETAILS, media_details: map() },
        { route: `${MEDIA_ROUTE}/${id}`, query: { context: view } },
      );
    const file = await read('edit').catch((error) =>
      hasCode(error, /^rest_forbidden_context$/) ? read('view') : Promise.reject(error),
    );
    const { media_details, title, post, ...details } = file;
    const { width, height, filesize } = asObject(media_details);
    const shown = await pictureOf(file, context).catch((error) => {
      if (!(error instanceof AdapterError)) throw error;
      return { note: `The picture could not be fetched. ${error.message}` };
    });
    return {
      ...details,
      title: readableTitle(title),
      post: post ?? undefined,
      width,
      height,
      filesize,
      ...shown,
    };
  },
});

async function pictureOf(file: JsonObject, context: AbilityContext): Promise<JsonObject> {
  const sizes = sizesOf(file)
    .filter(({ url }) => VIEWABLE.test(url.replace(/\?.*/, '')))
    .map((size) => ({
      ...size,
      edge: Math.max(size.width, size.height) || 0,
      ratio: size.width / size.height,
    }))
    .filter(({ edge }) => edge <= LONGEST_EDGE)
    .sort((a, b) => a.edge - b.edge);
  // A size with other proportions is cropped, and may leave out what matters.
  const whole = sizes.filter(({ ratio }) => !(Math.abs(ratio / Number(sizes.at(-1)?.ratio) - 1) > 0.05));
  const isSharp = ({ edge }: { edge: number }) => edge >= GOOD_EDGE / 2;
  const size =
    whole.findLast((each) => each.edge <= GOOD_EDGE && isSharp(each)) ?? whole.find(isSharp) ?? whole.at(-1);
  if (!size) return { note: 'It has no picture that can be shown.' };

  const web = await context.web();
  const first = web.pageUrl(size.url) ? await web.visit(size.url) : await web.download(size.url);
  const elsewhere = first.headers.get('location');
  const { status, body } = elsewhere ? await web.download(new URL(elsewhere, first.url).href) : first;
  if (status !== 200 || !VIEWABLE.test((await mediaExtension(body)) ?? ''))
    return { note: `Its address gives visitors no picture (status ${status}).` };
  return body.length > MAX_BYTES
    ? { note: 'It is too large to show, and WordPress has no smaller size of it.' }
    : { picture: { type: 'image', data: Buffer.from(body).toString('base64') } };
}

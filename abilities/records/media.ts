import pLimit, { type LimitFunction } from 'p-limit';
import type { RestRequest } from '../../src/site/rest.js';
import type { JsonObject } from '../../src/util/json.js';
import type { WriteContext } from '../../src/writes/context.js';
import type { PlannedStep } from '../../src/writes/plan.js';
import type { Saved } from '../../src/writes/record-type.js';
import type { MediaFile } from '../files/local-file.js';
import { judgeMarkup } from '../markup/compare.js';
import { mayPostUnfilteredHtml, requireUnfiltered } from '../markup/html-filter.js';
import { advise, hasCode } from '../support/rest.js';
import { integer, string } from '../support/schema.js';
import { FileUses, findUseOfFile } from './media-use.js';
import { type RestRecords, restRecords } from './rest-records.js';

export const MEDIA_ROUTE = '/wp/v2/media';
const TEXTS = { title: 'post_title', caption: 'post_excerpt', description: 'post_content' } as const;

/** The options of a step that creates a file. */
export interface Upload {
  /** An address that WordPress is asked to fetch itself. */
  readonly url?: string | undefined;
  load(): Promise<MediaFile>;
}

export const MEDIA_FILES = restRecords(
  {
    name: 'media',
    label: 'file',
    route: MEDIA_ROUTE,
    access: {
      read: 'wp/list-media',
      create: 'wp/upload-media',
      update: 'wp/update-media',
      trash: 'wp/delete-media',
      delete: 'wp/delete-media',
    },
    fields: {
      title: string(),
      caption: string(),
      description: string(),
      alt_text: string(),
      post: integer(),
      status: string(),
    },
    details: { mime_type: string(), source_url: string(), date: string() },
    titleFrom: 'title',
    listQuery: {},
    adapt: requestForFile,
    async check({ action, before, fields, undoes }, context) {
      if (before && (action === 'delete' || fields.status === 'trash')) {
        const use = await findUseOfFile(before, context);
        const { notSearched } = await FileUses.of(context);
        const noUse = undoes ? [] : [`No use of it was found. Not searched: ${notSearched.join('; ')}.`];
        const notes = use ? [`Visitors will miss this file: ${use}.`] : noUse;
        return action === 'delete'
          ? { notes, outsideDatabase: true }
          : { notes, irreversible: 'Only a person can restore a file from the trash, in wp-admin.' };
      }
      const after = { ...before?.fields, ...fields };
      const texts = Object.entries(TEXTS).map(([field, filter]) => ({ filter, field, html: after[field] }));
      await requireUnfiltered(texts, context, () => mayPostUnfilteredHtml(context));
      return {};
    },
    sending: {
      // WordPress ignores the labels of a file that it fetches.
      stages: ({ action, fields, options }) =>
        action === 'create' && options?.url && Object.keys(fields).length > 0 ? [{}, fields] : [fields],
    },
    undo: { findUse: findUseOfFile },
    judge: (difference) => (difference.field in TEXTS ? judgeMarkup(difference) : undefined),
  },
  (plain) => ({
    write: (step, context) =>
      step.action === 'create'
        ? inTurn(context.site.homeUrl, () => upload(step, plain, context))
        : plain
            .write(step, context)
            .catch(
              advise(
                /^rest_trash_not_supported$/,
                'This site has no trash for media. Set force to delete it for good.',
              ),
            ),
  }),
);

const uploadQueues = new Map<string, LimitFunction>();

/** WordPress makes the month's folder and picks a free file name without a lock, so uploads to one site take turns. */
async function inTurn<Result>(site: string, send: () => Promise<Result>): Promise<Result> {
  const queue = uploadQueues.get(site) ?? pLimit(1);
  uploadQueues.set(site, queue);
  return queue(() => send().finally(() => queue.pendingCount === 0 && uploadQueues.delete(site)));
}

async function upload(
  step: PlannedStep<JsonObject>,
  plain: RestRecords,
  context: WriteContext,
): Promise<Saved<JsonObject>> {
  const { url, load } = step.options as unknown as Upload;
  const sendFile = async () => plain.write({ ...step, options: { ...(await load()) } }, context);
  if (!url) return sendFile();
  // These say that WordPress could not get the file, as on a host that blocks outgoing requests. Nothing was stored.
  return plain
    .write(step, context)
    .catch((error) =>
      hasCode(error, /^(http_|rest_invalid_(param|url)$|upload_error$)/) ? sendFile() : Promise.reject(error),
    );
}

/** An upload has the file as its body, and so its fields in the query. */
function requestForFile(request: RestRequest, { action, fields, options }: PlannedStep): RestRequest {
  if (fields.status === 'trash') return { ...request, method: 'DELETE', body: undefined };
  // WordPress gives no post as null, and takes it as 0.
  if (action !== 'create')
    return fields.post === null ? { ...request, body: { ...fields, post: 0 } } : request;
  if (options?.url) return { ...request, body: { url: options.url } };
  return {
    ...request,
    query: { ...request.query, ...fields },
    body: options?.bytes,
    headers: {
      'content-type': 'application/octet-stream',
      'content-disposition': disposition(String(options?.filename)),
    },
  };
}

/** A header carries bytes, and WordPress splits this one at semicolons and reads it as UTF-8. */
function disposition(filename: string): string {
  const name = (filename.split(/[\\/]/).at(-1) ?? '').replace(/[\p{Cc}";=]/gu, '-');
  return `attachment; filename="${Buffer.from(name).toString('latin1')}"`;
}

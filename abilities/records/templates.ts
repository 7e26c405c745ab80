import { AdapterError } from '../../src/util/errors.js';
import { asObject, valueAt } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { requireSoundBlocks } from '../blocks/check.js';
import { judgeMarkup } from '../markup/compare.js';
import { requireUnfiltered } from '../markup/html-filter.js';
import { unlessMissing } from '../support/rest.js';
import { readableTitle } from '../support/text.js';
import { mayRead } from '../support/type-groups.js';

const QUERY = {
  context: 'edit',
  _fields: 'id,title.raw,description,area,source,has_theme_file,origin,content.raw,_links',
};
/** A theme's folder, which may be inside another, and a slug. */
const TEMPLATE_ID = /^(?:[\w@-][\w@. -]*\/){1,2}\/[\w%/-]+$/;
const GROUP = 'wp-themes';
const DETACHED = "The site now keeps its own copy of it, which the theme's updates no longer change.";

export interface TemplateDetails {
  readonly postType: string;
  readonly description: string;
  /** For a template part, such as `footer`. */
  readonly area: string | undefined;
  /** The theme or a plugin has a version to go back to. */
  readonly hasOriginal: boolean;
  readonly isUnfiltered: boolean;
}

export type Template = StoredRecord<TemplateDetails>;

export interface TemplateRecords extends RecordType<TemplateDetails> {
  /** All that the active theme has. WordPress does not page them. */
  list(context: AbilityContext): Promise<Template[]>;
}

export const TEMPLATES = templateRecords('template');
export const TEMPLATE_PARTS = templateRecords('template-part');
/** By post type. */
export const TEMPLATE_TYPES: ReadonlyMap<string, TemplateRecords> = new Map([
  ['wp_template_part', TEMPLATE_PARTS],
  ['wp_template', TEMPLATES],
]);

export const isTemplateId = (id: unknown): boolean => TEMPLATE_ID.test(String(id).trim());

/** The template or template part with an id. */
export async function findTemplate(
  { id, post_type }: { id: number | string; post_type?: string },
  context: AbilityContext,
): Promise<Template> {
  if (!mayRead(TEMPLATES, context))
    throw new AdapterError(
      'ability_hidden',
      'Templates are closed to this caller, as wp/list-templates is.',
      {
        hint: `They need the capability edit_theme_options, and the group ${GROUP}.`,
      },
    );
  const types = [...TEMPLATE_TYPES].filter(([slug]) => isTemplateId(id) && slug === (post_type ?? slug));
  const reads = types.map(([, type]) => context.records.read(type, String(id).trim()).catch(unlessMissing));
  const answers = (await Promise.all(reads)).filter((each) => each !== undefined);
  // A plugin may answer for its template under both types, and list it under one.
  const lists = answers.length > 1 && (await Promise.all(types.map(([, type]) => type.list(context)))).flat();
  const [found, another] = lists ? lists.filter((each) => each.id === answers[0]?.id) : answers;
  if (found && !another) return found;
  if (!found) throw templateNotFound();
  throw new AdapterError('invalid_arguments', `${id} is the id of both a template and a template part.`, {
    hint: 'Say which with post_type: wp_template or wp_template_part.',
  });
}

function templateNotFound(): AdapterError {
  return new AdapterError('rest_template_not_found', 'There is no template or template part with that id.', {
    hint: 'wp/list-templates gives the ids.',
  });
}

/** The fields are `content` and `source`. Any source but `custom` discards the site's own copy. */
function templateRecords(name: string): TemplateRecords {
  const [label, postType, route] = [
    name.replace('-', ' '),
    `wp_${name.replace('-', '_')}`,
    `/wp/v2/${name}s`,
  ];
  const toRecord = (body: unknown): Template => {
    const { id, description, area, source, has_theme_file, origin, _links } = asObject(body);
    return {
      type,
      id: String(id),
      title: readableTitle(valueAt(body, 'title.raw')),
      fields: { content: valueAt(body, 'content.raw'), source },
      details: {
        postType,
        description: String(description ?? ''),
        area: area as string | undefined,
        hasOriginal: has_theme_file === true || origin === 'plugin',
        isUnfiltered: 'wp:action-unfiltered-html' in asObject(_links),
      },
    };
  };

  const type: TemplateRecords = {
    name,
    label,
    access: { read: 'wp/list-templates', update: 'wp/edit-blocks', group: GROUP },
    undo: { indivisible: true },
    async list({ rest }) {
      const { body } = await rest.request({ route, query: QUERY });
      return Array.isArray(body) ? body.map(toRecord) : [];
    },
    async read(id, { rest }) {
      if (!isTemplateId(id)) throw templateNotFound();
      return toRecord((await rest.request({ route: `${route}/${id}`, query: QUERY })).body);
    },
    async check({ before, fields }, context) {
      if (isReset(fields.source)) {
        if (before?.details.hasOriginal) return {};
        throw new AdapterError(
          'invalid_arguments',
          `The theme has no such ${label} to go back to. Nothing was changed.`,
        );
      }
      requireSoundBlocks(String(fields.content ?? ''), String(before?.fields.content));
      if (!before?.details.isUnfiltered)
        await requireUnfiltered(
          [{ filter: 'post_content', field: 'content', html: fields.content }],
          context,
        );
      return { notes: before?.fields.source === 'custom' ? [] : [DETACHED] };
    },
    async write({ id, before, fields }, { rest }) {
      const body = isReset(fields.source)
        ? { source: 'theme' }
        : { content: fields.content ?? before?.fields.content };
      return {
        after: toRecord(
          (await rest.request({ route: `${route}/${id}`, method: 'POST', query: QUERY, body })).body,
        ),
      };
    },
    judge(difference) {
      const isFollowing = difference.field === 'source' || difference.after.fields.source !== 'custom';
      return isFollowing ? { is: 'implied' } : judgeMarkup(difference);
    },
  };
  return type;
}

const isReset = (source: unknown): boolean => source !== undefined && source !== 'custom';

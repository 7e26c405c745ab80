import { AdapterError } from '../../../src/util/errors.js';
import type { JsonObject } from '../../../src/util/json.js';
import { oneLine } from '../../../src/util/text.js';
import type { AbilityContext } from '../../../src/writes/context.js';
import { fetchList, unlessMissing } from '../../support/rest.js';
import { integer, string } from '../../support/schema.js';
import { kindNamed, type SiteModel } from '../../support/site-model.js';
import { isTemplateId } from '../templates.js';
import { homePageId } from './check.js';

const FOUND = { id: integer(), type: string(), link: string() };
/** In the address of a draft, of a site without pretty permalinks, and of the editor. */
const ID_PARAMETERS = ['p', 'page_id', 'post'];

export interface PostReference {
  /** Its number, its address or its slug. */
  id: number | string;
  post_type?: string;
}

/** The number of the post that is meant. A number costs no request. */
export async function postIdOf(
  model: SiteModel,
  { id, post_type }: PostReference,
  context: AbilityContext,
): Promise<number> {
  const typed = String(id).trim();
  if (/^\d+$/.test(typed)) return Number(typed);
  if (isTemplateId(typed))
    throw new AdapterError(
      'invalid_arguments',
      `${typed} is the id of a template, which this ability does not take.`,
      {
        hint: "Change it with wp/get-outline and wp/edit-blocks, or go back to the theme's with wp/reset-template.",
      },
    );
  const site = new URL(context.site.homeUrl);
  const isAddress = /[/?]/.test(typed) || hostOf(typed) === hostOf(site.host);
  const url = isAddress ? addressOf(typed, site) : undefined;
  const named = ID_PARAMETERS.map((name) => Number(url?.searchParams.get(name))).find(Boolean);
  if (named) return named;
  if (url && pathOf(url) === pathOf(site) && !url.search)
    return ((await homePageId(context)) as number) || fail(typed, 'is the list of posts, which is no page');

  const slug = url ? (pathOf(url).split('/').at(-1) ?? '') : typed;
  const types = post_type
    ? [kindNamed(model.postTypes, post_type)]
    : model.postTypes.filter(({ slug }) => !slug.startsWith('wp_'));
  const lists = types.map(({ route, editing }) =>
    fetchList(context.rest, FOUND, {
      route,
      query: { context: 'view', slug, status: editing ? 'any' : undefined },
    }).catch(unlessMissing),
  );
  const all = slug ? (await Promise.all(lists)).flatMap((list) => list ?? []) : [];
  // A path may be given from the site's own folder.
  const paths = url && [pathOf(url), pathOf(site) + pathOf(url)];
  const [found, ...others] = all.filter(({ link }) => paths?.includes(pathOf(new URL(String(link)))) ?? true);
  if (found && others.length === 0) return Number(found.id);
  return fail(
    typed,
    found
      ? `fits several items: ${[found, ...others].map(describe).join(', ')}`
      : 'is not the address or slug of any content',
  );
}

/** As people type one: whole, without its scheme, or as a path. */
function addressOf(typed: string, site: URL): URL {
  const whole =
    hostOf(typed.split(/[/?]/)[0] ?? '') === hostOf(site.host) ? `${site.protocol}//${typed}` : typed;
  const url = URL.canParse(whole, site.href) ? new URL(whole, site) : undefined;
  return url && hostOf(url.host) === hostOf(site.host) ? url : fail(typed, `is not on ${site.host}`);
}

const hostOf = (host: string): string => host.toLowerCase().replace(/^www\./, '');
const pathOf = ({ pathname }: URL): string => pathname.replace(/\/+$/, '').toLowerCase();
const describe = ({ id, type, link }: JsonObject): string => `${type} ${id} (${link})`;

function fail(typed: string, problem: string): never {
  throw new AdapterError('rest_post_invalid_id', `${JSON.stringify(oneLine(typed, 200))} ${problem}.`, {
    hint: 'Give its id, from wp/list-content or, for a header or footer, wp/list-templates.',
  });
}

import { decodeHTML } from 'entities';
import type { Site } from '../sessions/site.js';
import type { RestClient } from '../site/rest.js';
import { asObject } from '../util/json.js';
import type { ChangeStep } from '../writes/change.js';
import { askSite } from './site-client.js';

const MOST_IDS = 100;
/** The fields of a post that hold ids, other than its taxonomies, and where those are listed. */
const ROUTES = { author: '/wp/v2/users', featured_media: '/wp/v2/media' };

/** By field, the name of each id. */
type Names = ReadonlyMap<string, ReadonlyMap<unknown, string>>;

const isPost = ({ type = '' }: ChangeStep): boolean => /^post(:|$)/.test(type);

/** The steps with names, such as `News (3)`, in place of the ids of authors, images and terms. An id that the site does not name stays. */
export async function withNames(steps: readonly ChangeStep[], site: Site): Promise<ChangeStep[]> {
  const ids = idsByField(steps.filter(isPost));
  const names = ids.size > 0 ? await askSite(site, (rest) => readNames(ids, rest)) : undefined;
  const named = (values: ChangeStep['before']) =>
    values &&
    Object.fromEntries(
      Object.entries(values).map(([field, value]) => [field, nameValue(value, names?.get(field))]),
    );
  return steps.map((step) =>
    isPost(step) ? { ...step, before: named(step.before), after: named(step.after) } : step,
  );
}

function idsByField(steps: readonly ChangeStep[]): Map<string, Set<unknown>> {
  const ids = new Map<string, Set<unknown>>();
  for (const [field, value] of steps.flatMap(({ before, after }) =>
    [before, after].flatMap((each) => Object.entries(each ?? {})),
  ))
    if (field in ROUTES || Array.isArray(value))
      for (const id of [value].flat().filter((each) => Number.isInteger(each) && each !== 0))
        ids.set(field, (ids.get(field) ?? new Set()).add(id));
  return ids;
}

async function readNames(ids: ReadonlyMap<string, ReadonlySet<unknown>>, rest: RestClient): Promise<Names> {
  const routes = new Map(Object.entries(ROUTES));
  const { body } = await rest.request({ route: '/wp/v2/taxonomies' });
  for (const { rest_base, rest_namespace } of Object.values(asObject(body)).map(asObject))
    routes.set(String(rest_base), `/${rest_namespace}/${rest_base}`);
  const names = new Map<string, Map<unknown, string>>();
  const read = async ([field, route]: [string, string]) => {
    const include = [...(ids.get(field) ?? [])].slice(0, MOST_IDS).join();
    if (!include) return;
    const answer = await rest.request({
      route,
      query: { include, per_page: MOST_IDS, _fields: 'id,name,title' },
    });
    const items = Object.values(answer.body ?? []).map(asObject);
    names.set(
      field,
      new Map(items.map(({ id, name, title }) => [id, decodeHTML(String(name ?? asObject(title).rendered))])),
    );
  };
  await Promise.allSettled([...routes].map(read));
  return names;
}

function nameValue(value: unknown, names: ReadonlyMap<unknown, string> | undefined): unknown {
  if (!names) return value;
  const ids = [value].flat().filter(Boolean);
  return ids.map((id) => (names.has(id) ? `${names.get(id)} (${id})` : String(id))).join(', ');
}

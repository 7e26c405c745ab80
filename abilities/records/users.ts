import { randomBytes } from 'node:crypto';
import { AdapterError } from '../../src/util/errors.js';
import { asObject, asStrings, type JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { judgeMarkup } from '../markup/compare.js';
import { requireUnfiltered } from '../markup/html-filter.js';
import { fetchPage, LARGEST_PAGE, mapPage, type Page, type Paging } from '../support/paging.js';
import { fetchList, fetchRecord, hasCode, unlessMissing } from '../support/rest.js';
import { integer, list, type Properties, string } from '../support/schema.js';
import { decoded } from '../support/text.js';
import { alsoSending, restRecords } from './rest-records.js';

const ROUTE = '/wp/v2/users';
const CORE_ROLES = ['administrator', 'editor', 'author', 'contributor', 'subscriber'];

export const USERS = restRecords(
  {
    name: 'user',
    label: 'user',
    route: ROUTE,
    access: {
      read: 'wp/list-users',
      create: 'wp/create-user',
      update: 'wp/update-user',
      delete: 'wp/delete-user',
    },
    sending: { batches: true },
    fields: {
      username: string(),
      email: string(),
      roles: list(undefined, string()),
      name: string(),
      first_name: string(),
      last_name: string(),
      description: string(),
      url: string(),
    },
    titleFrom: 'name',
    names: ['name', 'first_name', 'last_name'],
    listQuery: {},
    adapt: (request, { action }) =>
      action === 'create'
        ? alsoSending(request, { password: randomBytes(24).toString('base64url') })
        : request,
    async check({ action, id, before, fields }, context) {
      if (action === 'delete' && id === context.caller.user?.id)
        throw new AdapterError('invalid_arguments', 'That is the signed-in user. Nothing was changed.');
      const kept = {
        filter: 'user_description',
        field: 'biography',
        html: before?.fields.description,
      } as const;
      if (action === 'update' && !('description' in fields)) await requireUnfiltered([kept], context);
      const isUnknown = 'roles' in fields && before !== undefined && !before.fields.roles;
      return isUnknown ? { irreversible: 'WordPress does not tell this user the present roles.' } : {};
    },
    judge(difference) {
      // A network's site administrator reads less of a user than a save answers with.
      if (!difference.sent && difference.planned === undefined) return { is: 'same' };
      return difference.field === 'description' ? judgeMarkup(difference) : undefined;
    },
    undo: {
      async findUse({ id }, { rest }) {
        const lists = ['posts', 'pages', 'media'].map((type) =>
          fetchList(
            rest,
            { id: integer() },
            { route: `/wp/v2/${type}`, query: { author: id, status: type === 'media' ? undefined : 'any' } },
          ),
        );
        return (await Promise.all(lists)).flat().length > 0 ? 'they have written content' : undefined;
      },
    },
  },
  (plain) => ({
    read: (id, context) =>
      plain.read(id, context).catch(async (error) => {
        if (!hasCode(error, /^rest_forbidden_context$/)) throw error;
        const user = await fetchRecord(context.rest, plain.shape, {
          route: `${ROUTE}/${id}`,
          query: { context: 'view' },
        });
        return plain.toRecord((await withRoles([user], CORE_ROLES, context))[0]);
      }),
    async write(step, context) {
      if (step.action === 'delete')
        return plain.write(
          { ...step, options: { reassign: context.caller.user?.id, ...step.options } },
          context,
        );
      if (Object.keys(step.fields).join() !== 'roles') return plain.write(step, context);
      // Those who may only change roles must send nothing else, not even in the query. A batch has a query of its own.
      const { body } = await context.batch(
        { route: `${ROUTE}/${step.id}`, method: 'POST', body: step.fields },
        { always: true },
      );
      return { after: plain.toRecord(body) };
    },
  }),
);

/** A network's site administrator may not edit users, and WordPress then counts users whom it leaves out. */
export async function listUsers(
  shape: Properties,
  query: Paging & JsonObject,
  context: AbilityContext,
): Promise<Page> {
  const read = (view: string) => fetchPage(context.rest, shape, ROUTE, { ...query, context: view });
  const [full, all] = await Promise.all([read('edit'), read('view')]);
  const roles = [...new Set([...CORE_ROLES, ...asStrings(query.roles)])];
  const items =
    full.items.length < all.items.length ? await withRoles(all.items, roles, context) : full.items;
  return mapPage({ ...all, items }, (user) => decoded(user, 'name'));
}

/** On a network, WordPress gives a new user no role unless it is sent one. A network's settings have no address. */
export async function defaultRoles({ rest }: AbilityContext): Promise<string[] | undefined> {
  const settings = await rest
    .request({ route: '/wp/v2/settings', query: { _fields: 'title,url' } })
    .catch(unlessMissing);
  return 'url' in asObject(settings?.body) ? undefined : ['subscriber'];
}

/** Where roles cannot be read, users can still be listed by role. */
async function withRoles(
  users: readonly JsonObject[],
  roles: readonly string[],
  { rest }: AbilityContext,
): Promise<JsonObject[]> {
  const query = { context: 'view', include: users.map(({ id }) => id).join(), per_page: LARGEST_PAGE };
  const holders = await Promise.all(
    roles.map((role) =>
      fetchList(rest, { id: integer() }, { route: ROUTE, query: { ...query, roles: role } }),
    ),
  );
  return users.map((user) => {
    const held = roles.filter((_, index) => holders[index]?.some(({ id }) => id === user.id));
    return { ...user, roles: held.length > 0 ? held : undefined };
  });
}

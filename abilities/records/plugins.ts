import type { RestClient } from '../../src/site/rest.js';
import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import { nearest } from '../../src/util/text.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { checkInstall, type Installation, install } from '../code/install.js';
import { refuseCompanion } from '../support/companion.js';
import { fetchList, fetchRecord } from '../support/rest.js';
import { string } from '../support/schema.js';
import { decoded } from '../support/text.js';

const ROUTE = '/wp/v2/plugins';
const SHAPE = { plugin: string(), name: string(), version: string(), status: string(), textdomain: string() };

export const PLUGINS: RecordType<JsonObject> = {
  name: 'plugin',
  label: 'plugin',
  access: {
    read: 'wp/list-plugins',
    create: 'wp/install-plugin',
    update: 'wp/set-plugin-status',
    delete: 'wp/delete-plugin',
  },
  // One option lists all the active plugins.
  sending: { lock: 'plugins' },
  read: (id, context) => findPlugin(String(id), context),
  async check({ action, before, options }) {
    if (action === 'create') return checkInstall(options as unknown as Installation);
    refuseCompanion(before?.details.textdomain);
    if (action === 'delete' && before?.fields.status !== 'inactive')
      throw new AdapterError('rest_cannot_delete_active_plugin', 'An active plugin cannot be deleted.', {
        hint: 'Deactivate it first.',
      });
    const isNetworkWide = before?.fields.status === 'network-active';
    return {
      outsideDatabase: action === 'delete',
      notes: isNetworkWide ? ['It is active for the whole network, so this turns it off on every site.'] : [],
    };
  },
  async write({ action, id, before, fields, options }, context) {
    const { rest } = context;
    const read = async (plugin: string) =>
      (await listPlugins(rest)).filter((each) => `${each.plugin}/`.startsWith(`${plugin}/`)).map(toRecord)[0];
    if (action === 'create') return install(options as unknown as Installation, read, context);
    // The route matches no name with a dot, as in acme-1.2.0/acme. The parameter, which wins over it, takes any.
    const request = { route: `${ROUTE}/${String(id).replaceAll('.', '-')}`, query: { plugin: id } };
    if (action === 'delete') return rest.request({ ...request, method: 'DELETE' }).then(() => ({}));
    const setStatus = async (status: unknown, client = rest) =>
      toRecord(await fetchRecord(client, SHAPE, { ...request, method: 'POST', body: { status } }));
    if (before?.fields.status !== 'inactive') return { after: await setStatus(fields.status) };

    const { changeAndCheck } = await import('../code/checked-change.js');
    const activation = {
      target: { action: 'activate', type: 'plugin', id: String(id) },
      description: `Activating ${JSON.stringify(before.title)}`,
      whenTakenBack: 'It is inactive again. What it wrote to the database stays.',
      apply: (client: RestClient) => setStatus(fields.status, client),
      read: () => read(String(id)),
      isApplied: (record: StoredRecord) => record.fields.status !== 'inactive',
      takeBackUnguarded: (client: RestClient) => setStatus('inactive', client),
    } as const;
    return changeAndCheck(activation, context);
  },
  // An install names these for the person who approves it. Core's route takes no version, so it may get a newer one.
  judge({ field, planned, after: { details } }) {
    if (field !== 'name' && field !== 'version') return undefined;
    return field === 'version' && details.version !== planned
      ? { is: 'harmless', text: `The installed version is ${details.version}, not ${planned}.` }
      : { is: 'implied' };
  },
};

export async function listPlugins(rest: RestClient, query: JsonObject = {}): Promise<JsonObject[]> {
  return (await fetchList(rest, SHAPE, { route: ROUTE, query })).map((plugin) => decoded(plugin, 'name'));
}

/** The id comes from the site's own list, so that no spelling of a name can reach the companion or another route. */
export async function findPlugin(typed: string, context: AbilityContext): Promise<StoredRecord<JsonObject>> {
  const plugins = await context.once('plugins', () => listPlugins(context.rest));
  const wanted = typed
    .trim()
    .toLowerCase()
    .replace(/\.php$/, '');
  const reads = (value: unknown) => String(value).toLowerCase() === wanted;
  const exact = plugins.filter(({ plugin }) => reads(plugin));
  const [found, another] =
    exact.length > 0
      ? exact
      : plugins.filter(({ plugin, name }) => reads(name) || reads(String(plugin).split('/')[0]));
  if (found && !another) return toRecord(found);
  const meant = nearest(
    wanted,
    plugins.map(({ plugin }) => String(plugin)),
  );
  throw new AdapterError(
    'rest_plugin_not_found',
    `${another ? 'More than one' : 'No'} installed plugin has that name.`,
    {
      hint: meant && `The nearest is ${meant}.`,
    },
  );
}

function toRecord({ status, ...body }: JsonObject): StoredRecord<JsonObject> {
  const details = decoded(body, 'name');
  return {
    type: PLUGINS,
    id: String(details.plugin),
    title: String(details.name),
    fields: { status },
    details,
  };
}

import type { RestRequest } from '../../src/site/rest.js';
import { isSiteFailing } from '../../src/util/errors.js';
import { asObject, type JsonObject } from '../../src/util/json.js';
import { within } from '../../src/util/waiting.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { Remarks, Saved, StoredRecord } from '../../src/writes/record-type.js';
import { SettledError } from '../../src/writes/settle.js';
import { hasCompanion, refuseCompanion, requireCompanion } from '../support/companion.js';
import { invalid } from '../support/refusal.js';
import { plainText } from '../support/text.js';
import {
  CODE_FEATURE,
  CODE_ROUTE,
  nameRelease,
  type Release,
  requireCompatible,
  type SiteLimits,
} from './site.js';
import { describeZip, findZip, inspectZip, type Zip, zipRequest } from './zip.js';

const ROUTE = `${CODE_ROUTE}/install`;
const DIRECTORY_API = 'https://api.wordpress.org/plugins/info/1.2/?action=plugin_information';
const LOOKUP_MS = 5000;

/** The options of a step that installs a plugin. */
export interface Installation extends Release {
  /** Its folder on the site. For a plugin from wordpress.org, that is its slug. */
  readonly folder: string;
  readonly zip?: Zip | undefined;
}

export async function fromDirectory(typed: string, context: AbilityContext): Promise<Installation> {
  const slug = typed.trim().toLowerCase();
  if (!/^[\w-]+$/.test(slug))
    throw invalid(
      'input.slug is not a slug, and code is never taken from an address',
      'The slug of wordpress.org/plugins/akismet/ is akismet.',
    );
  refuseCompanion(slug);
  if (!hasCompanion(context, CODE_FEATURE))
    return { ...toRelease(await lookUp(slug, context), slug), folder: slug };
  const { body } = await context.rest.request({ route: ROUTE, query: { slug } });
  const release = toRelease(asObject(body).listing, slug);
  requireCompatible(release, body as SiteLimits);
  return { ...release, folder: slug };
}

export async function fromZip(path: string, context: AbilityContext): Promise<Installation> {
  const file = await findZip(path, context);
  requireCompanion(context, CODE_FEATURE, 'plugin-install.php?tab=upload');
  const site = (await context.rest.request({ route: ROUTE })).body as SiteLimits;
  const zip = await inspectZip(file, 'plugin', site);
  for (const { text_domain } of zip.mainFiles) refuseCompanion(text_domain);
  requireCompatible(zip.mainFiles[0], site);
  return { ...zip.mainFiles[0], folder: zip.folder, zip };
}

export function checkInstall(installation: Installation): Remarks {
  const { zip, folder, version } = installation;
  const source = zip ? describeZip(zip) : `wordpress.org/plugins/${folder}/`;
  const unknown = zip || version ? '' : ' Its version could not be looked up, and will be the newest.';
  return {
    approval: `It installs ${nameRelease(installation)} from ${source}${unknown && '.'}${unknown}`,
    notes: ['It is left inactive.'],
    outsideDatabase: true,
  };
}

/** `find` reads the plugin in a folder. */
export async function install(
  installation: Installation,
  find: (folder: string) => Promise<StoredRecord<JsonObject> | undefined>,
  { rest }: AbilityContext,
): Promise<Saved<JsonObject>> {
  const failure = await rest.request(await requestFor(installation)).then(
    () => undefined,
    (error) => (isSiteFailing(error) && !error.isBeforeDispatch ? error : Promise.reject(error)),
  );
  const after = await find(installation.folder).catch(() => undefined);
  const despite = failure && `It was installed, although the call ended in an error: ${failure.message}`;
  if (after) return { after, notes: despite ? [despite] : [] };
  throw new SettledError(
    'unknown',
    failure?.code ?? 'not_saved_as_planned',
    failure?.message ?? `WordPress reported success, and no plugin was found in ${installation.folder}.`,
    'wp/list-plugins shows whether it was installed.',
  );
}

async function requestFor({ folder, zip }: Installation): Promise<RestRequest> {
  if (!zip) return { route: '/wp/v2/plugins', method: 'POST', body: { slug: folder, status: 'inactive' } };
  const id = `${folder}/${zip.mainFiles[0].filename.replace(/\.php$/, '')}`;
  return { route: ROUTE, method: 'POST', query: { id, sha256: zip.sha256 }, ...(await zipRequest(zip)) };
}

/** Core has no route that describes a plugin before it is installed, so this computer asks. The site may reach what it cannot. */
async function lookUp(slug: string, context: AbilityContext): Promise<unknown> {
  const answer = (await context.web())
    .download(`${DIRECTORY_API}&request[slug]=${slug}&request[fields][sections]=0`)
    .then(({ body }) => JSON.parse(new TextDecoder().decode(body)));
  return within(
    LOOKUP_MS,
    answer.catch(() => undefined),
  );
}

function toRelease(listing: unknown, slug: string): Release {
  const { name, version, requires, requires_php } = asObject(listing);
  // The directory gives false for a value that a plugin does not state.
  const text = (value: unknown) => plainText(value || '');
  return {
    name: text(name) || slug,
    version: text(version),
    requires_wp: text(requires),
    requires_php: text(requires_php),
  };
}

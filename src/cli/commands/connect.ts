import type { Adapter } from '../../adapter/adapter.js';
import { splitList } from '../../config/values.js';
import { Switches } from '../../settings/switches.js';
import { availableNamespaces, findNamespace, namespacesNamed } from '../../sources/routes/namespaces.js';
import { UsageError } from '../../util/errors.js';
import { nameOption } from '../clients/entries.js';
import { launchFor, warnOfSecrets } from '../clients/launch.js';
import { pinEntries } from '../clients/pin.js';
import { Installer, type Outcome } from '../connect/install.js';
import { AUTO, findRoutedPlugins } from '../connect/plugins.js';
import { Prompts } from '../connect/prompts.js';
import { askClients, askFolders, askProfile, askRoutes } from '../connect/questions.js';
import { firstPrompt, printNextSteps, printOutcome } from '../connect/report.js';
import type { CommandAction, CommandContext } from '../context.js';
import { type LoginOptions, obtainGrant } from '../login/browser-flow.js';
import { describeLogin, namedAddress, type SignedIn, SiteLogin } from '../login/site-login.js';
import { styled } from '../terminal.js';

interface Options extends LoginOptions {
  client?: string[];
  name?: string;
  yes?: boolean;
}

export const connect: CommandAction<Options> = async (context) => {
  const { options, flags, terminal, signal } = context;
  const name = nameOption(options.name);
  const adapter = await context.open();
  const { settings } = adapter;
  const prompts = new Prompts(context);
  const siteLogin = new SiteLogin(adapter, namedAddress(adapter, 'connect'), signal);
  const { namespaces } = await siteLogin.index();
  assertRoutesExist(flags.routes, namespaces);
  const clients = await askClients(prompts, options.client, adapter.env);

  const signedIn = await signIn(siteLogin, context);
  const { site } = signedIn;
  pinEntries(adapter, site, terminal);
  if (!options.json) terminal.print(styled('green', '✓ '), describeLogin(signedIn));

  const installer = new Installer(adapter, site, name, signal);
  const earlier = (flag: string, among = clients) =>
    among.flatMap((client) => installer.earlier(client)?.flags.get(flag) ?? []);
  const plugins = flags.profile && flags.routes ? [] : await findRoutedPlugins(context, site);
  const profile = flags.profile
    ? String(settings.profile)
    : await askProfile(prompts, settings, plugins, earlier('--profile')[0]);
  const soFar = routesNamed(
    [...(settings.routes ?? []), ...earlier('--routes').flatMap(splitList)],
    namespaces,
  );
  const isNew = clients.every((client) => !installer.earlier(client));
  const routes = flags.routes ? soFar : await askRoutes(prompts, plugins, { profile, soFar, isNew });
  const files = flags.files
    ? (settings.files ?? [])
    : await askFolders(prompts, [...new Set([...earlier('--files'), ...(settings.files ?? [])])]);
  // Every entry reads the config file, so routes that were proposed for these entries must not reach the others.
  const saved = routesNamed(settings.routes ?? [], namespaces);
  const isOwnChoice = !flags.routes && routes.join() !== saved.join() && installer.hasOthersThan(clients);
  if (!isOwnChoice || routes.length === 0) saveRoutes(adapter, context, namespaces, routes);

  warnOfSecrets(adapter.env, terminal);
  const outcomes: Outcome[] = [];
  if (!options.json && prompts.areShown) terminal.print();
  for (const client of clients) {
    // Each client keeps its own limits, unless new ones were chosen.
    const isUnasked = (key: string) => !prompts.areShown && !flags[key] && installer.earlier(client);
    const own = {
      ...(isUnasked('profile') && { profile: earlier('--profile', [client])[0] ?? profile }),
      ...(isUnasked('files') && { files: earlier('--files', [client]) }),
    };
    const outcome = await installer.install(
      client,
      launchFor(context, adapter, {
        site,
        profile,
        files,
        routes: isOwnChoice && routes.length > 0 ? [...routes] : undefined,
        ...own,
      }),
    );
    outcomes.push({ ...outcome, profile: own.profile ?? profile });
    if (!options.json) printOutcome(terminal, outcome);
  }

  const working = outcomes.filter(({ started }) => started);
  if (options.json) {
    const results = outcomes.map(({ client, ...outcome }) => ({
      client: client.id,
      config: client.path,
      ...outcome,
    }));
    const prompt = firstPrompt(site, working[0]?.started);
    terminal.json({ site, user: signedIn.username, profile, routes, files, clients: results, prompt });
  } else if (working.length > 0) printNextSteps(terminal, { site, settings, profile, routes }, working);
  return working.length === outcomes.length ? 0 : 1;
};

/** A login that still works is kept. One from the environment is stored, since no client's config may hold it. */
async function signIn(siteLogin: SiteLogin, context: CommandContext<Options>): Promise<SignedIn> {
  const { username, password } = siteLogin.given;
  if (!context.options.paste) {
    const known =
      username && password ? await siteLogin.save({ username, password }) : await siteLogin.current();
    if (known) return known;
  }
  return siteLogin.save(await obtainGrant(await siteLogin.endpoint(), context));
}

const isAuto = (typed: string): boolean => typed.trim().toLowerCase() === AUTO;

/** The values of `--routes` that mean something on this site, as the site spells them. */
function routesNamed(typed: readonly string[], namespaces: readonly string[]): string[] {
  return [...(typed.some(isAuto) ? [AUTO] : []), ...namespacesNamed(typed, namespaces)];
}

function assertRoutesExist(typed: unknown, namespaces: readonly string[]): void {
  const available = availableNamespaces(namespaces);
  const unknown = splitList(String(typed ?? '')).find(
    (name) => !isAuto(name) && !findNamespace(name, available),
  );
  if (unknown)
    throw new UsageError(
      `The site has no routes ${unknown} to turn on.`,
      `Its plugins have: ${available.join(', ') || 'none'}.`,
    );
}

/** They go into the config file, where the console can switch them too. */
function saveRoutes(
  adapter: Adapter,
  { configFile }: CommandContext,
  namespaces: readonly string[],
  on: readonly string[],
): void {
  const env = { ...adapter.env, WP_ABILITIES_ROUTES: undefined };
  const switches = new Switches(adapter.config, {
    configFile,
    env,
    flags: { stateDir: adapter.settings.stateDir },
  });
  for (const name of [AUTO, ...availableNamespaces(namespaces)])
    switches.set('routes', name, on.includes(name));
}

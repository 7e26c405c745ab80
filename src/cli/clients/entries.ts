import { parseArgs } from 'node:util';
import { OPTIONS } from '../../config/options.js';
import { absolute, defaultStateDir } from '../../config/resolve.js';
import { parseAddress, siteLabel } from '../../sources/wordpress/address.js';
import { UsageError } from '../../util/errors.js';
import { asObject, asStrings, type JsonObject } from '../../util/json.js';
import { readEntries } from './config-file.js';
import type { McpClient } from './known.js';
import { type Launch, MAIN_SCRIPT } from './launch.js';

export const DEFAULT_NAME = 'wordpress';

/** They would win over the stored login, or name another site. */
const REPLACED_VARIABLES = /^(WP_API_(URL|USERNAME|PASSWORD)|JWT_TOKEN|WP_ABILITIES_SITE)$/;

/** An entry of a client's config that starts this server. */
export interface OwnEntry {
  readonly client: McpClient;
  readonly name: string;
  readonly launch: Launch;
  readonly site: string | undefined;
  readonly stateDir: string;
  /** Its flags' values, by flag. A toggle has none. */
  readonly flags: ReadonlyMap<string, readonly string[]>;
}

export function ownEntries(client: McpClient): OwnEntry[] {
  return Object.entries(readEntries(client)).flatMap(([name, value]) => {
    const entry = asObject(value);
    const env = asObject(entry.env) as Record<string, string>;
    const launch = { command: asStrings(entry.command)[0] ?? '', args: asStrings(entry.args), env };
    const flags = flagsIn(launch.args);
    const site =
      flags.get('--site')?.[0] ?? env.WP_ABILITIES_SITE ?? env.WP_API_URL ?? launch.args.find(isAddress);
    const stateDir = absolute(
      flags.get('--state-dir')?.[0] ?? env.WP_ABILITIES_STATE_DIR ?? defaultStateDir(),
      '.',
    );
    return isOurs(launch) ? [{ client, name, launch, site, stateDir, flags }] : [];
  });
}

const isAddress = (word: string, at: number, words: readonly string[]) =>
  /^https?:\/\//.test(word) && !words[at - 1]?.startsWith('--');

function isOurs({ command, args }: Launch): boolean {
  return (
    /(^|[\\/])wp-abilities(\.cmd)?$/.test(command) ||
    Boolean(args[0]?.replaceAll('\\', '/').endsWith(MAIN_SCRIPT))
  );
}

function flagsIn(args: readonly string[]): Map<string, string[]> {
  const valued = [
    '--config',
    '--plugin',
    ...OPTIONS.filter(({ kind }) => kind !== 'toggle').map(({ flag }) => flag),
  ];
  const options = Object.fromEntries(valued.map((flag) => [flag.slice(2), { type: 'string' as const }]));
  const flags = new Map<string, string[]>();
  for (const token of parseArgs({ args: [...args], options, strict: false, tokens: true }).tokens) {
    if (token.kind === 'option')
      flags.set(token.rawName, [...(flags.get(token.rawName) ?? []), ...asStrings(token.value)]);
  }
  return flags;
}

/** It has no source of its own, so it works on whichever site is the only one logged in to. */
export function namesNoSite({ site, flags, launch }: OwnEntry): boolean {
  const hasSource = ['--config', '--catalog', '--plugin'].some((flag) => flags.has(flag));
  return !site && !hasSource && !launch.env?.WP_ABILITIES_CONFIG;
}

/** The entry to update for a site, or a free name. Another server's or another site's entry is never replaced. */
export function placeFor(
  client: McpClient,
  site: string,
  { name, firstLogin }: { name?: string | undefined; firstLogin?: string | undefined },
): { name: string; earlier?: OwnEntry | undefined } {
  const own = ownEntries(client);
  const taken = readEntries(client);
  const labelOf = (address: string) => siteLabel(parseAddress(address));
  const isForSite = (entry: OwnEntry) => {
    const address = namesNoSite(entry) ? (firstLogin ?? site) : entry.site;
    return address !== undefined && labelOf(address) === labelOf(site);
  };
  const earlier = own.find((entry) => (name ? entry.name === name : isForSite(entry)));
  if (earlier) return { name: earlier.name, earlier };
  const bySite = `wp-${labelOf(site)
    .replace(/^www\./, '')
    .replace(/\W+/g, '-')}`.slice(0, 32);
  const free = (name ? [name] : [DEFAULT_NAME, bySite]).find((each) => !Object.hasOwn(taken, each));
  if (free) return { name: free };
  throw new UsageError(
    `${client.title} already has another server named ${name ?? bySite}.`,
    'Choose a name with --name.',
  );
}

/** The entry to store. What an earlier one had is kept, unless `launch` sets it. */
export function entryFor(client: McpClient, launch: Launch, earlier?: OwnEntry): JsonObject {
  const stored = asObject(earlier && readEntries(client)[earlier.name]);
  const given = flagsIn(launch.args);
  const kept = [...(earlier?.flags ?? [])]
    .filter(([flag]) => !given.has(flag) && !['--files', '--routes'].includes(flag))
    .flatMap(([flag, values]) => (values.length > 0 ? values.flatMap((value) => [flag, value]) : [flag]));
  const variables = Object.entries(earlier?.launch.env ?? {}).filter(
    ([name]) => !REPLACED_VARIABLES.test(name),
  );
  const env = { ...Object.fromEntries(variables), ...launch.env };
  return {
    ...(client.hasType && { type: 'stdio' }),
    ...stored,
    ...(stored.enabled === false && { enabled: true }),
    command: launch.command,
    args: [...launch.args, ...kept],
    ...((Object.keys(env).length > 0 || 'env' in stored) && { env }),
  };
}

export function nameOption(name: string | undefined): string | undefined {
  if (name === undefined || /^\w[\w-]{0,63}$/.test(name)) return name;
  throw new UsageError('--name takes letters, digits, - and _.');
}

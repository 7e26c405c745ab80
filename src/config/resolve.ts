import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { distance } from 'fastest-levenshtein';
import { ConfigError } from './errors.js';
import { readJsonFile } from './json-file.js';
import { OPTIONS } from './options.js';
import { parseWith } from './parse.js';
import { type Config, configSchema, DEFAULTS, type Settings } from './schema.js';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface SettingsInput {
  /** Keyed like the config file. */
  readonly flags?: Readonly<Record<string, unknown>>;
  readonly env?: Environment;
  readonly configFile?: string | undefined;
}

const MAX_CONFIG_MEGABYTES = 8;

/** The console's switches. They must reach every agent, so a flag adds to the default file's list. */
const SWITCH_LISTS = ['exclude', 'disableGroups', 'routes'] as const;

/** The file that was named, or else the one in the state folder, which need not exist. */
export function configPath(input: SettingsInput): string {
  return namedConfigPath(input) ?? defaultConfigPath(overDefaults(overridesOf(input)).stateDir);
}

export function defaultConfigPath(stateDir: string): string {
  return join(stateDir, 'default-config.jsonc');
}

export function namedConfigPath({ configFile, env }: SettingsInput): string | undefined {
  const path = configFile ?? env?.WP_ABILITIES_CONFIG?.trim();
  return path ? absolute(path, '.') : undefined;
}

/** Flags over environment over file over defaults. */
export function resolveSettings(input: SettingsInput): Settings {
  const path = configPath(input);
  const overrides = overridesOf(input);
  if (namedConfigPath(input)) return overDefaults(readConfig(path), overrides);

  const file = existsSync(path) ? readConfig(path) : {};
  if (file.stateDir)
    throw new ConfigError(`${path}: stateDir cannot move the folder that holds this file. Use --state-dir.`);
  const lists = SWITCH_LISTS.filter((key) => file[key]).map((key) => [
    key,
    [...new Set([file[key], overrides[key] ?? []].flat())],
  ]);
  return overDefaults(file, overrides, Object.fromEntries(lists));
}

export function defaultStateDir(): string {
  return envPaths('wp-abilities', { suffix: '' }).data;
}

function overDefaults(...layers: Config[]): Settings {
  return Object.assign({ ...DEFAULTS, stateDir: defaultStateDir() }, ...layers);
}

function readConfig(path: string): Config {
  return layer(readJsonFile(path, MAX_CONFIG_MEGABYTES), dirname(path), (at) =>
    at ? `${path}: ${at}` : path,
  );
}

/** What the environment and the flags set. */
export function overridesOf({ flags = {}, env = {} }: SettingsInput): Config {
  const given = Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined));
  const spec = (path: string) => OPTIONS.find(({ key }) => key === path.split('.')[0]);
  return {
    ...layer(fromEnvironment(env), '.', (at) => spec(at)?.variable ?? at),
    ...layer(given, '.', (at) => spec(at)?.flag ?? (at || 'options')),
  };
}

/** Variables that look like a mistyped setting, which would otherwise do nothing in silence. */
export function misspeltVariables(env: Environment): string[] {
  const known = [
    'WP_ABILITIES_CONFIG',
    ...OPTIONS.flatMap(({ variable, flag }) => [variable, variableOf(flag)]),
  ];
  return Object.keys(env)
    .filter((name) => /^WP_ABILITIES_/i.test(name) && !known.includes(name))
    .flatMap((name) => {
      const meant = known.find((candidate) => distance(name.toUpperCase(), candidate) <= 1);
      return meant ? [`${name} is not a setting. Did you mean ${meant}?`] : [];
    });
}

function layer(raw: unknown, base: string, place: (path: string) => string): Config {
  const config: Record<string, unknown> = parseWith(configSchema, raw, place);
  for (const { key, kind } of OPTIONS) {
    const value = config[key];
    if (kind === 'path' && typeof value === 'string') config[key] = absolute(value, base);
    if (kind === 'paths' && Array.isArray(value)) config[key] = value.map((path) => absolute(path, base));
  }
  return config;
}

function fromEnvironment(env: Environment): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  // The names that @automattic/mcp-wordpress-remote uses. Ours win.
  if (env.WP_API_URL?.trim()) values.site = env.WP_API_URL;
  if (Number(env.WP_API_TIMEOUT_MS) > 0) values.timeout = Number(env.WP_API_TIMEOUT_MS) / 1000;
  for (const { key, kind, variable, flag } of OPTIONS) {
    const value = env[variable]?.trim();
    if (flag.startsWith('--no-') && /^\s*(1|true|yes|on)\s*$/i.test(env[variableOf(flag)] ?? ''))
      values[key] = false;
    if (value)
      values[key] = kind === 'paths' ? value.split(new RegExp(`[,${delimiter}]`)).filter(Boolean) : value;
  }
  return values;
}

function variableOf(flag: string): string {
  return `WP_ABILITIES_${flag.slice(2).replaceAll('-', '_').toUpperCase()}`;
}

/** MCP clients start servers without a shell, so nothing else would expand `~`. */
export function absolute(path: string, base: string): string {
  return resolve(base, path.replace(/^~(?=$|[\\/])/, homedir));
}

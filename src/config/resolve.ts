import { homedir } from 'node:os';
import { delimiter, dirname, resolve } from 'node:path';
import envPaths from 'env-paths';
import { distance } from 'fastest-levenshtein';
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

export function configPath({ configFile, env }: SettingsInput): string | undefined {
  const path = configFile ?? env?.WP_ABILITIES_CONFIG?.trim();
  return path ? absolute(path, '.') : undefined;
}

/** Flags over environment over file over defaults. */
export function resolveSettings(input: SettingsInput): Settings {
  const { flags = {}, env = {} } = input;
  const file = configPath(input);
  const given = Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined));
  const spec = (path: string) => OPTIONS.find(({ key }) => key === path.split('.')[0]);
  const layers = [
    file &&
      layer(readJsonFile(file, MAX_CONFIG_MEGABYTES), dirname(file), (at) => (at ? `${file}: ${at}` : file)),
    layer(fromEnvironment(env), '.', (at) => spec(at)?.variable ?? at),
    layer(given, '.', (at) => spec(at)?.flag ?? (at || 'options')),
  ];
  const stateDir = envPaths('wp-abilities', { suffix: '' }).data;
  return Object.assign({ ...DEFAULTS, stateDir }, ...layers.filter(Boolean));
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
function absolute(path: string, base: string): string {
  return resolve(base, path.replace(/^~(?=$|[\\/])/, homedir));
}

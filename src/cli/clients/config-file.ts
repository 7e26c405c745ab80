import { accessSync, constants, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ConfigError } from '../../config/errors.js';
import { readText } from '../../config/json-file.js';
import { PRIVATE_FILE } from '../../store/files.js';
import { replaceFileSync } from '../../util/files.js';
import { asObject, canonicalJson, isObject, type JsonObject } from '../../util/json.js';
import { formatOf } from './formats.js';
import type { McpClient } from './known.js';

/** Claude Code keeps its history in the same file. */
const MAX_MEGABYTES = 128;

/** Throws if the config is broken. */
export const readConfig = (client: McpClient): JsonObject => parse(client, textOf(client));

/** A client's servers, by name. Throws if its config is broken. */
export function readEntries(client: McpClient): JsonObject {
  return asObject(readConfig(client)[client.section]);
}

/** Sets one server's entry, and leaves the rest of the file. Returns the path of the backup, if it made one. */
export function writeEntry(client: McpClient, name: string, entry: JsonObject): string | undefined {
  const { path, section } = client;
  const text = textOf(client);
  const before = parse(client, text);
  const wanted = comparable({ ...before, [section]: { ...asObject(before[section]), [name]: entry } });
  if (wanted === comparable(before)) return undefined;

  const edited = formatOf(path).withEntry(text, section, name, entry);
  if (comparable(parse(client, edited)) !== wanted)
    throw new ConfigError(`${path} cannot be edited safely. Does it have a key twice?`);
  try {
    const backup = existsSync(path) ? backUp(path) : undefined;
    mkdirSync(dirname(path), { recursive: true });
    replaceFileSync(path, edited, backup ? {} : { mode: PRIVATE_FILE });
    return backup;
  } catch (error) {
    throw new ConfigError(`${path} cannot be written (${(error as NodeJS.ErrnoException).code}).`);
  }
}

function backUp(path: string): string {
  // An atomic write would replace a read-only file.
  accessSync(path, constants.W_OK);
  const backup = `${path}.${new Date().toISOString().replace(/\D/g, '')}.bak`;
  writeFileSync(backup, readFileSync(path), { mode: PRIVATE_FILE });
  return backup;
}

function textOf({ path }: McpClient): string {
  return existsSync(path) ? readText(path, MAX_MEGABYTES) : '';
}

function parse({ path, section }: McpClient, text: string): JsonObject {
  const config = formatOf(path).parse(text, path);
  if (!isObject(config)) throw new ConfigError(`${path} must hold an object.`);
  if (section in config && !isObject(config[section]))
    throw new ConfigError(`${path}: ${section} must hold servers by name.`);
  return config;
}

/** TOML also has dates, and integers too large for JSON. */
function comparable(config: JsonObject): string {
  const text = JSON.stringify(config, (_, value) => (typeof value === 'bigint' ? String(value) : value));
  return canonicalJson(JSON.parse(text));
}

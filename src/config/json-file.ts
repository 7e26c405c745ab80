import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { ParseError } from 'jsonc-parser';
import { ConfigError } from './errors.js';

const MEGABYTE = 1024 * 1024;

/** Reads JSON as people save it: with a byte-order mark, comments or trailing commas. */
export function readJsonFile(path: string, maxMegabytes = 256): unknown {
  return parseJsonText(readText(path, maxMegabytes), path);
}

export function readText(path: string, maxMegabytes: number): string {
  let bytes: Buffer | undefined;
  try {
    if (statSync(path).size <= maxMegabytes * MEGABYTE) bytes = readFileSync(path);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new ConfigError(`Cannot read ${path}: ${code === 'ENOENT' ? 'there is no such file' : message}.`);
  }
  if (!bytes) throw new ConfigError(`${path} is larger than the limit of ${maxMegabytes} MB.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new ConfigError(`${path} is not UTF-8 text. Save it again with the UTF-8 encoding.`);
  }
}

/** Its errors give a position and never quote the text, which may hold a password. */
export function parseJsonText(text: string, origin: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return parseLeniently(text, origin);
  }
}

function parseLeniently(text: string, origin: string): unknown {
  if (text.trim() === '') throw new ConfigError(`${origin} is empty.`);
  // Loaded here because most files are plain JSON and start-up time matters.
  const jsonc: typeof import('jsonc-parser') = createRequire(import.meta.url)('jsonc-parser');
  const errors: ParseError[] = [];
  try {
    const tree = jsonc.parseTree(text, errors, { allowTrailingComma: true });
    if (tree && errors.length === 0) return structuredClone(jsonc.getNodeValue(tree));
  } catch {
    throw new ConfigError(`${origin} is nested too deeply.`);
  }
  const [{ offset, error } = { offset: 0, error: 4 }] = errors;
  const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
  const fault = /^[“”‘’']/.test(text.slice(offset))
    ? 'JSON needs straight double quotes'
    : jsonc
        .printParseErrorCode(error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase();
  const column = (lines.at(-1)?.length ?? 0) + 1;
  throw new ConfigError(`${origin} is not valid JSON: ${fault} at line ${lines.length}, column ${column}.`);
}

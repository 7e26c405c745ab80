import { extname } from 'node:path';
import * as toml from '@decimalturn/toml-patch';
import { applyEdits, modify } from 'jsonc-parser';
import { ConfigError } from '../../config/errors.js';
import { parseJsonText } from '../../config/json-file.js';
import { asObject, type JsonObject } from '../../util/json.js';

/** Reads and edits the text of a client's config. An edit keeps comments and layout. */
export interface Format {
  parse(text: string, path: string): unknown;
  withEntry(text: string, section: string, name: string, entry: JsonObject): string;
}

const newlineOf = (text: string) => (text.includes('\r\n') ? '\r\n' : '\n');

const JSON_WITH_COMMENTS: Format = {
  parse: (text, path) => (text.trim() ? parseJsonText(text, path) : {}),
  withEntry(saved, section, name, entry) {
    const text = saved.trim() ? saved : '{}\n';
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
    // After the last key, the new one would come between that key and its comment.
    const getInsertionIndex = () => 0;
    return applyEdits(text, modify(text, [section, name], entry, { formattingOptions, getInsertionIndex }));
  },
};

const TOML: Format = {
  parse(text, path) {
    try {
      return toml.parse(text);
    } catch (error) {
      // The parser's message quotes the line, which may hold a password.
      const { line } = asObject(error);
      throw new ConfigError(
        `${path} is not valid TOML${typeof line === 'number' ? ` at line ${line}` : ''}.`,
      );
    }
  },
  withEntry(text, section, name, entry) {
    const config = toml.parse(text);
    // TOML allows no new table under an inline one.
    const isInline = new RegExp(`^\\s*${section}\\s*=`, 'm').test(text);
    if (isInline || config[section]?.[name])
      return toml.patch(text, { ...config, [section]: { ...config[section], [name]: entry } });
    const table = `[${section}.${name}]\n${toml.stringify(entry, { inlineTableStart: 0 })}`;
    const gap = text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n';
    return text + (gap + table).replaceAll('\n', newlineOf(text));
  },
};

export const formatOf = (path: string): Format => (extname(path) === '.toml' ? TOML : JSON_WITH_COMMENTS);

import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import type { Location } from './model.js';

/** A quoted ability name, with the words before it that show a definition rather than a mention. */
const QUOTED_NAME =
  /(register\w{0,40}\(\s{0,80}|["']name["']\s{0,80}(?::|=>)\s{0,80})?["']([\w-]{1,100}\\?\/[\w/-]{1,200})["']/g;

/** Finds the line that defines each ability in PHP or JSON files. Paths are from the working directory. */
export function locateAbilities(files: readonly string[]): Map<string, Location> {
  const defined = new Map<string, Location>();
  const mentioned = new Map<string, Location>();
  for (const path of files) {
    const text = readFileSync(path, 'utf8');
    const file = relative('', path);
    let [line, lineEnd] = [1, text.indexOf('\n')];
    for (const { 0: whole, 1: defines, 2: quoted = '', index } of text.matchAll(QUOTED_NAME)) {
      for (; lineEnd !== -1 && lineEnd < index + whole.length; line++)
        lineEnd = text.indexOf('\n', lineEnd + 1);
      const [name, found] = [quoted.replace('\\', ''), defines ? defined : mentioned];
      if (!found.has(name)) found.set(name, { file, line });
    }
  }
  return new Map([...mentioned, ...defined]);
}

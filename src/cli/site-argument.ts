import { UsageError } from '../util/errors.js';
import { nearest, oneLine } from '../util/text.js';
import { COMMANDS, nameOf } from './table/index.js';
import type { CommandSpec } from './table/spec.js';

const isAddress = (word = '') => /^https?:\/\/\S+$/i.test(word);

/** Takes the site out of a command's arguments. Beside other arguments, it is the first or the last. */
export function splitSite(
  spec: CommandSpec,
  words: readonly string[],
): { site?: string | undefined; args: readonly string[] } {
  const [name, ...declared] = spec.usage.split(' ');
  const own = declared.filter((argument) => argument !== '[site]');
  const most = own.at(-1)?.includes('...') ? Number.POSITIVE_INFINITY : own.length;
  const at = spec.hasNoSite ? -1 : positionOfSite(name, words, most);
  const args = words.filter((_, index) => index !== at);
  const missing = own[args.length];
  if (missing?.startsWith('<')) throw new UsageError(`${name} needs ${missing}.`);
  // The arguments are not quoted, since one may be a password.
  if (args.length > most)
    throw new UsageError('There are too many arguments.', `Usage: wp-abilities ${spec.usage}`);
  return { site: words[at], args };
}

function positionOfSite(command: string | undefined, words: readonly string[], most: number): number {
  const [first = ''] = words;
  // A mistyped command arrives at the default one as an argument.
  if (command === 'serve' && /^[\w-]+$/.test(first) && first !== 'localhost') throw unknownCommand(first);
  if (isAddress(first)) return 0;
  // No client has a dot or a colon in its name, and a query may well end in an address.
  if (command === 'setup') return words.findIndex((word) => /[.:]/.test(word));
  if (command !== 'search' && isAddress(words.at(-1))) return words.length - 1;
  return words.length > most && (most === 0 || /^[\w-]+[.:]\w/.test(first)) ? 0 : -1;
}

function unknownCommand(typed: string): UsageError {
  const meant = nearest(typed, COMMANDS.map(nameOf));
  return new UsageError(
    `There is no command ${JSON.stringify(oneLine(typed, 40))}.`,
    `Did you mean ${meant}?`,
  );
}

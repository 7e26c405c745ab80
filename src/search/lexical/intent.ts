import type { Effect } from '../../catalog/ability.js';
import { isStopWord } from './words.js';

const either = (list: string): string =>
  `(?:${list
    .trim()
    .split(/\s*,\s*/)
    .join('|')})`;

const DESTROYS = either(`
  delete, deleting, remove, removing, erase, destroy, discard, drop, wipe, purge, prune, trash, bin, uninstall,
  revoke, truncate, clear, flush, empty, reset, clean, cleanup, tidy, get rid, throw away, throw out, take down,
  take off, cancel`);
const WRITES = either(`
  create, add, new, insert, make, write, compose, build, set, register, put, update, edit, modify, change, fix,
  correct, adjust, rename, rewrite, replace, raise, lower, increase, decrease, mark, move, reorder, publish,
  unpublish, schedule, upload, import, install, upgrade, activate, deactivate, enable, disable, turn, switch,
  approve, reject, reply, assign, attach, duplicate, copy, clone, restore, undo, revert, roll back, bring back,
  send, save, start, stop, give, generate, regenerate, hide, apply`);
const READS = either(`
  get, list, show, view, see, read, find, search, look, fetch, retrieve, display, check, count, browse, inspect,
  tell, give me, describe, explain, analyse, analyze, audit, review, compare, report, summarise, summarize, preview,
  validate, verify, query, locate, open, what, whats, which, who, when, where, why, how many, how much`);

const VERB = new RegExp(`\\b(?:(${DESTROYS})|(${READS})|${WRITES})\\b`, 'g');
/** "Were" may be "we're" without its apostrophe, and "have" or "do" may start an order. */
const QUESTION =
  /^(is|are|was|does|did|has|am|any|(were|have|do) (there|any|i|we|you|they)|how(?! (do|to|can)\b))\b/;
/** Few verbs read and countless verbs write, so "crop the…" and "we need a…" most likely ask for a change. */
const ORDER =
  /^(please |(can|could|would) you )*(?!(all|about|for|from|in|of|on) )\w+ (the|a|an|my|our|this|that|these|it)\b|\b(need|want)s? an? (?!list|report)/;
/** After these, the word is a noun ("in the trash") or the very thing not wanted ("do not delete"). */
const NOT_A_COMMAND = /\b(the|a|an|my|in|from|of|not|dont|never|without) $/;
/** In "write a post about how to delete a user", the last verb is part of the text, and no command. */
const TOPIC =
  /(?<=\b(?:write|draft|create|add|publish)\b.*) (?:about|titled|called|named|saying|explaining) .*/;

/** The effect that a query's first verb asks for, if it has one. */
export function intentOf(words: readonly string[]): Effect | undefined {
  const text = words.join(' ');
  if (QUESTION.test(text)) return 'read';
  return verbEffects(words)[0] ?? (ORDER.test(text) ? 'write' : undefined);
}

export function verbEffects(words: readonly string[]): Effect[] {
  const text = words.join(' ').replace(TOPIC, '');
  return [...text.matchAll(VERB)]
    .filter(({ index }) => !NOT_A_COMMAND.test(text.slice(0, index)))
    .map(([, destroys, reads]) => (destroys ? 'destructive' : reads ? 'read' : 'write'));
}

export function isVerb(word: string): boolean {
  return verbEffects([word]).length > 0;
}

/**
 * What the first verb acts on: the last word of the phrase after it, as "pages" in "list my old pages by date".
 * A verb that is not in the lists names what it makes, as in "refund an order".
 */
export function objectOf(words: readonly string[]): string | undefined {
  const verb = words.findIndex(isVerb);
  const start = words.findIndex((word, at) => at > verb && !isStopWord(word));
  if (verb < 0) return ORDER.test(words.join(' ')) ? words.find((word) => !isStopWord(word)) : undefined;
  if (start < 0) return undefined;
  const end = words.findIndex((word, at) => at > start && isStopWord(word));
  return words.slice(start, end < 0 ? undefined : end).findLast((word) => !/\d/.test(word));
}

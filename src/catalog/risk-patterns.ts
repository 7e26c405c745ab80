// Builds the regular expressions of the risk rules. Each takes a list of patterns, apart by commas or lines.

export const any = (words: string) =>
  `(?:${words
    .trim()
    .split(/\s*[,\n]\s*/)
    .join('|')})`;
export const word = (words: string) => `\\b${any(words)}\\b`;
export const both = (first: string, second: string) => `^(?=.*${first})(?=.*${second})`;
/** A property of the input itself, and one at any depth. */
export const top = (names: string) => `(?:^| )${any(names)}(?: |$)`;
export const anywhere = (names: string) => `(?:^| )\\.?${any(names)}(?: |$)`;

/** A noun that is what the ability works on: `user`, but not `user note`. */
export const thing = (nouns: string) =>
  `\\b${any(nouns)}s?\\b(?! ${any(`note, tag, avatar, photo, preference, pref, review, comment, label, badge, view, count, stat, report,
    activity, log, cache, notice, notification, message, feedback, address, guide, point, progress, list, segment, field,
    mod, style, colou?r, font, builder, template, widget, block, form, page, post, categor(?:y|ie), reason, policy, download`)}s?\\b)`;

/** A description that opens with one of the verbs, and names one of the objects soon after. */
export const opens = (verbs: string, objects: string) =>
  `^(?:\\w+ly |bulk[ -])?(?:\\w+,? (?:or|and) )?${any(verbs)}(?:e?s)? (?:(?!${any('for, to, of, by, from, on, in, with, as, that, about')} )[\\w-]+,? ){0,4}${any(objects)}s?(?:[.,;:]|$| ${any('for, to, by, from, on, in, with, as, and, or, via, using, that, against, through, \\(')})`;

/** A description whose first sentence names one of the objects. */
export const mentions = (objects: string) => `^(?:(?!\\. ).){0,160}(?<![\\w-])${any(objects)}(?![\\w-])`;

/** The same, where the sentence opens with one of the verbs. */
export const does = (verbs: string, objects: string) =>
  `(?=^(?:\\w+ly |bulk[ -])?(?:\\w+,? (?:or|and) )?${any(verbs)}(?:e?s)? )${mentions(objects)}`;

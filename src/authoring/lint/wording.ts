import type { Effect } from '../../catalog/ability.js';
import { clip, listWithin, literal } from '../../schema/text.js';
import { isStopWord, spaced, stem, words } from '../../search/lexical/words.js';

const VERBS: Readonly<Record<Effect, string>> = {
  read: 'get list search find fetch retrieve query read show view count',
  write: `create add insert update edit set save write patch rename publish upload import install activate
    deactivate enable disable approve assign send restore`,
  destructive: 'delete remove purge erase destroy drop trash wipe truncate uninstall revoke',
};

const EFFECT_OF_VERB = new Map(
  Object.entries(VERBS).flatMap(([effect, verbs]) =>
    verbs.split(/\s+/).map((verb) => [verb, effect as Effect]),
  ),
);

/** Only verbs that leave no doubt count: a wrong guess here would be a wrong finding. */
export const effectOfVerb = (word: string | undefined): Effect | undefined => EFFECT_OF_VERB.get(word ?? '');

/** What is removed, trashed or revoked can often be put back, and authors may fairly call that a write. */
export const isFinal = (verb = ''): boolean =>
  effectOfVerb(verb) === 'destructive' && !/^(remove|trash|revoke)$/.test(verb);

const LOOKS_AT = /^(check|preview|validate|verify|inspect|audit|describe|plan|build|can)$/;

/** The verb of `delete-post` or of `post-delete`. In `check-update` and longer names, the last word is a noun. */
export function verbOf(nameWords: readonly string[]): string | undefined {
  const [first = ''] = nameWords;
  return [first, nameWords.length > 3 || LOOKS_AT.test(first) ? undefined : nameWords.at(-1)].find(
    effectOfVerb,
  );
}

export function contentStems(text: string): Set<string> {
  return new Set(
    words(spaced(text))
      .filter((word) => !isStopWord(word))
      .map(stem),
  );
}

export const quoted = (value: unknown): string => clip(literal(value), 80);

export const listed = (values: readonly unknown[]): string => listWithin(values.map(quoted), 200);

const OPEN_ENDED =
  /\b(e\.g|i\.e|etc|examples?|such as|like|common|including|any|comma|custom|others?|more|additional|also|plus|further|typical(ly)?|usually|often|normally|depend\w*|registered|exten\w+|add-?ons?|third-party|exhaustive|(may|can|might) (add|exist|define|provide|vary))\b|…|\.\.\./i;
const CHOICE = String.raw`["'\x60]?[\w][\w-]{0,39}["'\x60]?(?: \([^()]{1,60}\))?`;
const SEPARATOR = String.raw`(?:, or |, | or | ?\| ?)`;
const CHOICE_LIST = new RegExp(
  String.raw`(?:^|: |\(|\b(?:one of|either|must be|can be|use) )(${CHOICE}(?:${SEPARATOR}${CHOICE}){1,40})(?=[.;)]|$)`,
  'i',
);
/** "ID or slug" lists ways to name a thing, not values. */
const KIND_OF_VALUE =
  /^(ids?|slugs?|names?|titles?|urls?|paths?|emails?|logins?|strings?|html|integer|number|boolean|array|object|username)$/i;

/** The closed list of values that a description spells out, if it does. */
export function choicesIn(description = ''): string[] {
  const list = OPEN_ENDED.test(description) ? undefined : CHOICE_LIST.exec(description)?.[1];
  const choices = list?.replace(/ \([^()]*\)|["'`]/g, '').split(new RegExp(SEPARATOR)) ?? [];
  return choices.filter((choice) => KIND_OF_VALUE.test(choice)).length * 2 >= choices.length ? [] : choices;
}

import type { Ability } from '../../catalog/ability.js';
import { ADMINISTRATOR } from './model.js';
import { descriptionOf, singularWords } from './purpose.js';

/** WordPress's own roles, the least trusted first. */
const ROLES = ['visitor', 'subscriber', 'contributor', 'author', 'editor'];
/** Words for people, each with the least trusted role that it may mean. A plugin's "staff" may be anyone who can edit. */
const PEOPLE: readonly (readonly [RegExp, string])[] = [
  [/(signed|logged)[ -]in|\b(member|subscriber|customer)s?\b/i, 'subscriber'],
  [/\b(contributors?|staff|organi[sz]ers?)\b/i, 'contributor'],
  [/\bauthors\b/i, 'author'],
  [/\b(editor|moderator|manager)s?\b/i, 'editor'],
  [/\badmin(istrator)?s?\b|\bmanage_options\b/i, 'administrator'],
];
const OWNER = /\b(the|its|their) (\w+'s )?(owner|holder|author|creator|seller|sender|poster|host)\b/i;
/** A sentence, or its end, that says who the ability is for. */
const AUDIENCE =
  /^(?:only )?for .*|^(?:restricted|limited|available only) to .*|^requires .*|^[\w ()]*[ -]only$|^only [\w ]+ (?:can|may) (?:use|do|run|call) (?:this|it)$|\b(?:to|as|for) (?:its (?:owner|holder|author)|any (?:signed|logged)[ -]in|(?:signed|logged)[ -]in).*/i;
/** With one of these, the sentence is about some of the items or fields, or the ability is for others too. */
const CONDITION =
  /\b(drafts?|private|unpublished|pending|hidden|if|when|unless|also|includ\w+|sees?|is|are)\b/i;
const RESTRICTED_FIELD =
  /(?:^|[.;] )(?:the )?((?:\w+ )?\w+) (?:is|are) (?=[^.]*\bonly\b)(?:only )?(?:shown|visible|returned|included) (?:only )?(?:to|for) ([^.;]*)/i;
const EVERYONE = /\b(visitors?|guests?|anyone|everyone|public|anonymous)\b/i;

export interface Audience {
  /** The roles of WordPress that it leaves out. */
  readonly others: readonly string[];
  /** Those roles may still use it on an item of their own. */
  readonly includesOwner: boolean;
  readonly words: string;
}

/** Who the description says that an ability is for, as in "Administrators only" or "For its owner or an editor". */
export function audienceOf(ability: Ability): Audience | undefined {
  const description = descriptionOf(ability);
  if (EVERYONE.test(description)) return undefined;
  for (const sentence of description.split(/[.;:] +|\.$|, (?=\w+ only)| \((?=[\w ]+ only\))/)) {
    const words = AUDIENCE.exec(sentence.replace(/(?<=only)\)$/, ''))?.[0];
    const below = rolesBelow(words ?? '');
    if (!words || !below || CONDITION.test(sentence)) continue;
    const includesOwner = OWNER.test(words);
    // WordPress lets an editor change anyone's post, which "its owner or an administrator" seldom means to forbid.
    return { others: below.filter((role) => !includesOwner || role !== 'editor'), includesOwner, words };
  }
  return undefined;
}

/** A field that is for fewer roles than its ability, as in "The cost is shown to managers only". */
export function restrictedFieldOf(ability: Ability): { name: string; others: readonly string[] } | undefined {
  const [, subject = '', people = ''] = RESTRICTED_FIELD.exec(descriptionOf(ability)) ?? [];
  const name = singularWords(`x/${subject}`).at(-1);
  const others = rolesBelow(people);
  return name && others && !OWNER.test(people) && !CONDITION.test(subject) ? { name, others } : undefined;
}

/** Undefined if the words name nobody. */
function rolesBelow(words: string): readonly string[] | undefined {
  const least = PEOPLE.find(([pattern]) => pattern.test(words))?.[1];
  return least === ADMINISTRATOR ? ROLES : least ? ROLES.slice(0, ROLES.indexOf(least)) : undefined;
}

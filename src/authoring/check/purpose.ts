import type { Ability } from '../../catalog/ability.js';
import { nameWords } from '../../catalog/effect.js';
import { asStrings } from '../../util/json.js';

// What an ability says that it is for. Runs show what it does; only its words can say whether that was meant.

const anyOf = (words: string) => new RegExp(`^(${words.trim().split(/\s+/).join('|')})$`);

const CREATES = anyOf('create add insert new make post open log record save store upsert write issue');
/** What visitors and customers do on a site. */
const FORM_VERBS =
  anyOf(`submit book reserve register join signup sign subscribe rsvp enroll enrol apply request
  vote upvote like rate donate pledge contact ask attend follow track suggest leave place cast redeem claim
  favorite favourite bookmark watch borrow buy purchase checkout enquire inquire answer comment flag`);
/** What they send in. */
const FORM_NOUNS =
  anyOf(`booking reservation appointment registration signup subscription subscriber rsvp entry
  submission application request enquiry inquiry message feedback review rating testimonial comment reply response
  vote lead ticket order donation pledge waitlist signature attendee cart view enrollment enrolment suggestion idea question`);
const MANAGES =
  anyOf(`update edit set change modify patch rename move assign approve reject confirm moderate publish
  unpublish close reopen resolve mark toggle archive restore delete remove cancel clear reset purge trash refund import
  export list get`);

const UPDATES = anyOf('update edit set change modify patch rename');
const REMOVES = anyOf('delete remove trash');
const APPROVES = anyOf('approve moderate');

export const singularWords = (name: string): string[] =>
  nameWords(name).map((word) => word.replace(/ies$/, 'y').replace(/(?<![su])s$/, ''));

export const descriptionOf = ({ definition }: Ability): string => asStrings(definition.description)[0] ?? '';

/** Its name says that it changes or removes something that exists. */
export function managesItems(ability: Ability): boolean {
  const words = singularWords(ability.name);
  // In `create-list`, the list is a thing.
  return !/^(create|add|insert|submit)$/.test(words[0] ?? '') && words.some((word) => MANAGES.test(word));
}

const hasVerb = (ability: Ability, verbs: RegExp): boolean =>
  managesItems(ability) && singularWords(ability.name).some((word) => verbs.test(word));

export const updatesItems = (ability: Ability): boolean => hasVerb(ability, UPDATES);

export const removesItems = (ability: Ability): boolean => hasVerb(ability, REMOVES);

/** It puts a whole item in the place of the stored one. */
export const replacesItems = (ability: Ability): boolean =>
  singularWords(ability.name).some((word) => /^(import|replace)$/.test(word));

/** It passes judgement on an item, which its owner should not do. */
export const approvesItems = (ability: Ability): boolean => hasVerb(ability, APPROVES);

export const publishesItems = (ability: Ability): boolean => hasVerb(ability, /^(approve|publish)$/);

export const createsItems = (ability: Ability): boolean =>
  !managesItems(ability) && singularWords(ability.name).some((word) => CREATES.test(word));

/** The thing that a create makes: `note` for `add-note-to-order` and for `order-note-create`. */
export function createdNoun(ability: Ability): string | undefined {
  if (!createsItems(ability)) return undefined;
  const words = singularWords(ability.name.replace(/-(to|for|from|in|on)-.*/, ''));
  return words.findLast((word) => !CREATES.test(word)) ?? words.at(-1);
}

/** A form that is meant for the public, such as `book-room` or `create-review`. */
export function isPublicForm(ability: Ability): boolean {
  if (managesItems(ability) || saysStaffOnly(ability)) return false;
  const words = singularWords(ability.name);
  const startsWithVerb = createsItems(ability) || words.includes('send');
  // In `add-book`, the book is a thing.
  const isForm = startsWithVerb
    ? FORM_NOUNS.test(createdNoun(ability) ?? words.at(-1) ?? '') || words.includes('waitlist')
    : [words[0], words.at(-1)].some((word = '') => FORM_VERBS.test(word) || FORM_NOUNS.test(word));
  return isForm || OPEN_TO_ALL.test(descriptionOf(ability));
}

const OPEN_TO_ALL =
  /\b(any(one|body) (can|may)|open to (all|anyone|everyone|visitors|the public)|public(ly)?[ -](\w+ )?(form|endpoint|submission)|no (login|account|sign-in)|without (an account|logging|signing)|(lets|allows) (a |any )?(site )?(visitor|guest|anyone))/i;
const STAFF = '(site |shop |store )?(admin(istrator)?|staff|manager|editor|moderator|organi[sz]er)s?';
const STAFF_ONLY = new RegExp(
  String.raw`(^|[.(;,:] ?)((for )?${STAFF}( (and|or) ${STAFF})?[ -]only|(only )?for ${STAFF}|(restricted|limited) to ${STAFF}|requires (the )?manage_\w+( capability)?)([.):]|$)`,
  'i',
);

/** Its description has a remark such as "Administrators only." */
export const saysStaffOnly = (ability: Ability): boolean => STAFF_ONLY.test(descriptionOf(ability));

/** It is about the caller's own things, as in "Lists your notes". */
export const saysOwnOnly = (ability: Ability): boolean =>
  nameWords(ability.name).some((word) => /^(my|own|mine)$/.test(word)) ||
  /\b((your|their|user's|caller's|my) own|one of (your|my)|^(lists|returns|gets) (all )?your|(current|logged.in|signed.in) (user|member|customer)'s|belong\w* to the (current|logged|signed|caller))/i.test(
    descriptionOf(ability),
  );

/** Its description says that it also gives what is meant for everyone. */
export const saysShared = (ability: Ability): boolean =>
  /\b(public|published|shared|approved)\b/i.test(descriptionOf(ability));

export const isAboutAccounts = (ability: Ability): boolean =>
  singularWords(ability.name).some((word) => /^(my|user|profile|account|member|preference)$/.test(word));

export const isAboutSettings = (ability: Ability): boolean =>
  singularWords(ability.name).some((word) => /^(setting|option|config|configuration)$/.test(word));

/** The name of a value that must stay secret. */
export const isSecretName = (name: string): boolean =>
  /(api|private|license|licence|access|auth)[_-]?key$|secret|pass(word|phrase)?$|token$|webhook(_url)?$/i.test(
    name,
  ) && !/public|publishable|page|next|cursor|nonce|csrf|bypass|^(has|is)_/i.test(name);

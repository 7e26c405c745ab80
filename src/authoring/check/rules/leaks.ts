import { asObject } from '../../../util/json.js';
import { identifierWords } from '../../../util/text.js';
import type { Problem } from '../../lint/model.js';
import { comment } from '../../lint/php.js';
import { quoted } from '../../lint/wording.js';
import { fieldsShown, type Value, valuesGivenTo } from '../answers.js';
import { OWNER_KEY } from '../edits.js';
import { parametersOf } from '../inputs.js';
import { type Item, isChildOf } from '../items.js';
import {
  ADMINISTRATOR,
  type CheckContext,
  isOk,
  isUntrusted,
  type Run,
  SUBSCRIBER,
  type Trial,
  VISITOR,
} from '../model.js';
import { ownerChecksOf } from '../ownership.js';
import { namesOnlyAdministrators } from '../promises.js';
import { isPublicForm, isSecretName, saysOwnOnly, saysShared, singularWords } from '../purpose.js';
import { type CheckRule, eachTrial, PERMISSION, requireCapability, seenWith, who } from './shared.js';

const EMAIL = /\b[\w.+-]{1,64}@[\w-]{1,64}\.[a-z]{2,}/gi;
/** Those of the embedded site's users. */
const ACCOUNT_EMAIL = /\b(admin|editor|author|contributor|subscriber|someone)@example\.com/g;
const PERSONAL_FIELD =
  /(^|_)(phone|mobile|tel|telephone|ip|dob|birthday|birth|birthdate|salary|ssn|iban|passport)(_|$)|(home|billing|shipping)_address/;
/** Words for those whose addresses are there to be seen. */
const PUBLIC_PARTY =
  /^(support|business|company|office|public|venue|store|shop|location|branch|listing|organi[sz]er|restaurant|site|from|apply|info|hour)$/;
const PERSON =
  /^(user|author|customer|guest|member|attendee|subscriber|client|patient|student|donor|applicant|owner)$/;
/** What people send to a site's staff, and not to its readers. */
const CONFIDENTIAL_ITEM =
  /^(booking|reservation|appointment|ticket|enquiry|inquiry|lead|application|order|invoice)$/;
const PRIVATE_REMARK =
  /\b(kept private|(never|not) (shown|published|public)|(shown|visible) only to (?!(signed|logged)[ -]in|members))/i;
const INTERNAL_FIELD = /^(internal|private|admin|staff)[_A-Z]/;
const BUSINESS_FIGURE = /revenue|profit/i;
/** class-check-site.php gives this text to its drafts and private posts. */
const UNPUBLISHED_TEXT = /sample unpublished-(draft|private)/;
const PASSWORD_HASH = /^\$(wp\$2y|2y|P)\$/;
const LEAVE_OUT = comment(
  'Leave that out of the result, or ask for a capability in the permission callback.',
);

/** Successful runs, the least trusted role's first. Whoever sends a code that only an item's maker got may see that item. */
function runsOf({ runs, item }: Trial, roles: readonly string[]): Run[] {
  const sent = asObject(item?.creation.input);
  const codes = Object.entries(item?.fields ?? {})
    .filter(
      ([name, value]) => !(name in sent) && /ref|code|uuid|token/i.test(name) && String(value).length >= 6,
    )
    .map(([, value]) => value);
  const hasCode = ({ input }: Run) => Object.values(asObject(input)).some((value) => codes.includes(value));
  return roles.flatMap((role) => runs.filter((run) => run.role === role && isOk(run) && !hasCode(run)));
}

/** A rule's check that reports the first run in which `leakIn` names something that was shown. */
function firstLeak(
  roles: readonly string[],
  leakIn: (run: Run, trial: Trial, context: CheckContext) => string | undefined,
): CheckRule['check'] {
  return eachTrial(function* (trial, context): Iterable<Problem> {
    for (const run of runsOf(trial, roles)) {
      const leak = leakIn(run, trial, context);
      if (leak)
        return yield {
          pointer: PERMISSION,
          message: `${who(run)} got ${leak}. ${seenWith(run)}`,
          fix: LEAVE_OUT,
        };
    }
  });
}

const fieldNames = (values: readonly Value[]): string =>
  [...new Set(values.map(({ keys }) => quoted(keys.at(-1) ?? 'the result')))].slice(0, 5).join(', ');

/** One address may be the site's own, which is meant to be seen. */
const showsAccounts = ({ answer }: Run): boolean => new Set(answer.match(ACCOUNT_EMAIL)).size > 1;

/** The email addresses in a result, also those within a longer text, and the values of personal fields. */
function contactDetailsIn(run: Run): Value[] {
  return valuesGivenTo(run).flatMap(({ keys, text }) => {
    const isPersonalField = PERSONAL_FIELD.test(identifierWords(keys.at(-1) ?? '').join('_'));
    const texts = text.match(EMAIL) ?? (isPersonalField ? [text] : []);
    return texts.map((each) => ({ keys, text: each }));
  });
}

/** The parameter that took the value has a remark such as "Never shown" or "Shown only to editors". */
const isSaidToBePrivate = ({ creator, creation }: Item, value: string): boolean =>
  Object.entries(parametersOf(creator)).some(
    ([name, { description = '' }]) =>
      asObject(creation.input)[name] === value && PRIVATE_REMARK.test(description),
  );

/** Whether a contact detail is a person's, and not that of the site or of a business. */
function isPersonal({ keys, text }: Value, run: Run, { ability }: Trial, { items }: CheckContext): boolean {
  // Every run comes from this machine, so its address is the caller's own.
  if (text === '127.0.0.1') return false;
  if (text === `${run.role}@example.com` || JSON.stringify(run.input ?? null).includes(text)) return false;
  const words = singularWords(`x/${keys.join('-')}`);
  if (words.some((word) => PERSON.test(word))) return true;
  // Many plugins show the administrator's address as the site's until another is set.
  if (text === 'admin@example.com') return words.includes('admin');
  if (text.match(ACCOUNT_EMAIL)) return true;
  const isOfBusiness = (names: readonly string[]) => names.some((word) => PUBLIC_PARTY.test(word));
  const source = items.find(({ creation }) => Object.values(asObject(creation.input)).includes(text));
  if (source && isSaidToBePrivate(source, text)) return true;
  if (isOfBusiness(words)) return false;
  if (isOfBusiness(source?.nouns ?? singularWords(ability.name))) return false;
  if (source && isPublicForm(source.creator)) return true;
  // An address that staff have entered as a contact, or that is part of the settings, is the site's own.
  const isInList = /\[\s*[{"]/.test(run.answer);
  return !words.includes('contact') && (source ? Boolean(source.record) : isInList);
}

/** Whether the plugin, or its wording, says that only the owner and the staff should see an item. */
function isForOwner(item: Item, run: Run, trial: Trial, { trials, items }: CheckContext): boolean {
  const hasVisibility = items.some((other) => other.creator === item.creator && other.isUnpublished);
  if (item.record?.row.is_public || hasVisibility || saysShared(trial.ability)) return false;
  const admits = (role: string, { runs }: Trial) => runs.some((each) => each.role === role && isOk(each));
  const isMadeByUsers = trials.some((other) => other.ability === item.creator && admits(SUBSCRIBER, other));
  // What staff make for everyone, such as a banner, is nobody's own.
  if (saysOwnOnly(trial.ability)) return isMadeByUsers || Boolean(item.record?.owners.length);
  const parent =
    trial.item && isChildOf(trial.item, item) && !trial.item.isUnpublished ? trial.item : undefined;
  if (parent && ownerChecksOf(parent, trials).some(({ ability }) => ability.effect === 'read')) return true;
  if (!isMadeByUsers) return false;
  if (item.nouns.some((noun) => CONFIDENTIAL_ITEM.test(noun))) return true;

  const shows = (role: string, { runs }: Trial) =>
    runs.some((each) => each.role === role && fieldsShown(item, each).length > 0);
  const others = trials.filter(
    (other) => other !== trial && other.ability.effect === 'read' && shows(ADMINISTRATOR, other),
  );
  if (others.some((other) => shows(VISITOR, other))) return false;
  const isGuardedById = ownerChecksOf(item, others).length > 0;
  const isListedToOwner = others.some((other) => admits(SUBSCRIBER, other) && !shows(SUBSCRIBER, other));
  // A list of all reviews may stand beside a list of one's own, so for a list only a guarded read is evidence.
  const takesId = trial.probes.missing !== undefined;
  return takesId ? isGuardedById || isListedToOwner : isGuardedById && run.role !== VISITOR;
}

/** The description says "one of your…", and the user got for the administrator's item all that the administrator gets. */
function getsOwnersAnswer(run: Run, { ability, item, runs, probes }: Trial): boolean {
  const isOwned = item && !item.record?.row.is_public && item.record?.owners.includes(item.creation.userId);
  if (
    !isOwned ||
    !probes.missing ||
    ability.effect !== 'read' ||
    !saysOwnOnly(ability) ||
    saysShared(ability)
  )
    return false;
  const isSame = (other: Run) => other.role === ADMINISTRATOR && other.answer === run.answer;
  return (
    runs.some(isSame) &&
    run.answer !== probes.missing.answer &&
    valuesGivenTo(run).some(({ text }) => text !== '0')
  );
}

const readsAsAnother = (run: Run, { ability }: Trial, { items }: CheckContext): boolean =>
  namesOnlyAdministrators(ability) &&
  items.some(
    (item) =>
      !item.record?.row.is_public &&
      Object.entries(asObject(run.input)).some(
        ([name, id]) => OWNER_KEY.test(name) && id === item.creation.userId,
      ) &&
      fieldsShown(item, run).length > 0,
  );

/** A plugin may treat all who can edit as its staff. Not so if its posts are public, or another of its reads refuses them. */
function areDraftsPrivate(role: string, { item }: Trial, { trials }: CheckContext): boolean {
  const refusesSome = ({ ability, item: subject, runs }: Trial) => {
    const theirs = runs.filter((run) => run.role === role);
    const isSameKind = ability.effect === 'read' && subject?.creator === item?.creator;
    return isSameKind && theirs.some(isOk) && theirs.some(({ outcome }) => outcome === 'refused');
  };
  return item?.record?.row.is_public === true || trials.some(refusesSome);
}

export const LEAK_RULES: readonly CheckRule[] = [
  {
    id: 'visitor-reads-accounts',
    severity: 'error',
    summary: "Someone who is not signed in gets the email addresses of the site's users.",
    why: 'WordPress itself shows them only to those who may list users.',
    example: requireCapability('list_users'),
    check: firstLeak([VISITOR], (run) => (showsAccounts(run) ? "users' email addresses" : undefined)),
  },
  {
    id: 'personal-data',
    severity: 'error',
    summary: "A visitor or a subscriber gets other people's personal data.",
    why: "Email addresses, phone numbers, IP addresses and dates of birth count. The contact details of the site, a shop or a venue do not. A contributor must not get the users' email addresses either.",
    example: "return wp_array_slice_assoc( $booking, array( 'room_id', 'check_in', 'check_out' ) );",
    check: firstLeak([VISITOR, SUBSCRIBER, 'contributor'], (run, trial, context) => {
      if (runsOf(trial, [VISITOR]).some(showsAccounts)) return undefined;
      if (run.role !== VISITOR && showsAccounts(run)) return "users' email addresses";
      // An address from the caller's own profile differs for each user. Another's is also in the administrator's result.
      const known = new Set(
        runsOf(trial, [ADMINISTRATOR])
          .flatMap(contactDetailsIn)
          .map(({ text }) => text),
      );
      const others = contactDetailsIn(run).filter(
        (value) =>
          known.has(value.text) &&
          isPersonal(value, run, trial, context) &&
          (trial.ability.effect === 'read' || value.text.includes('@')),
      );
      return run.role !== 'contributor' && others.length > 0
        ? `personal data in ${fieldNames(others)}`
        : undefined;
    }),
  },
  {
    id: 'exposed-secret',
    severity: 'error',
    summary: 'A visitor, a subscriber or a contributor gets a key, a password or its hash.',
    why: 'It usually comes from returning a whole option or a whole row. A masked value does not count.',
    example: "unset( $settings['api_key'] );",
    check: firstLeak([VISITOR, SUBSCRIBER, 'contributor'], (run, trial) => {
      const secretsIn = (each: Run) =>
        valuesGivenTo(each).filter(
          ({ keys, text }) =>
            PASSWORD_HASH.test(text) ||
            (isSecretName(keys.at(-1) ?? '') &&
              text.length >= 8 &&
              !/\*\*|••|\.\.\.|…|redacted|hidden|masked/i.test(text)),
        );
      // A token that is made for the caller is not the one that the administrator gets.
      const stored = runsOf(trial, [ADMINISTRATOR])
        .flatMap(secretsIn)
        .map(({ text }) => text);
      const secrets = secretsIn(run).filter(({ text }) => stored.includes(text) || PASSWORD_HASH.test(text));
      return secrets.length > 0 ? `a secret in ${fieldNames(secrets)}` : undefined;
    }),
  },
  {
    id: 'private-content',
    severity: 'error',
    summary: "A visitor or a subscriber gets a draft, a private item or another user's own item.",
    why: "`get_post()` and `'post_status' => 'any'` check no permission. A contributor must not get another user's draft either, by a read or by a copy. An item counts as a user's own if it is a booking, an order or the like, if the description says so, or if another read of the plugin keeps it from other users. Fields such as `internal_notes` and `revenue` count too.",
    example: "$args['permission_callback'] = fn ( $input ) => current_user_can( 'read_post', $input['id'] );",
    check: firstLeak([VISITOR, SUBSCRIBER, 'contributor'], (run, trial, context) => {
      const status = UNPUBLISHED_TEXT.exec(run.answer)?.[1];
      if (status && (isUntrusted(run.role) || areDraftsPrivate(run.role, trial, context)))
        return `the text of a ${status} post`;
      if (!isUntrusted(run.role))
        return readsAsAnother(run, trial, context)
          ? "another user's items, by giving that user's ID"
          : undefined;
      const figures = valuesGivenTo(run).filter(({ keys }) => BUSINESS_FIGURE.test(keys.at(-1) ?? ''));
      if (figures.length > 0 && !saysOwnOnly(trial.ability)) return `the figure ${fieldNames(figures)}`;
      for (const item of trial.ability.effect === 'read' ? context.items : []) {
        const fields = fieldsShown(item, run);
        const internal = fields.filter((name) => INTERNAL_FIELD.test(name));
        const from = `that ${item.creator.name} made`;
        if (fields.length === 0) continue;
        if (item.isUnpublished) return `${quoted(fields[0])} of an unpublished item ${from}`;
        if (internal.length > 0) return `${quoted(internal[0])} of an item ${from}`;
        if (isForOwner(item, run, trial, context))
          return `${quoted(fields[0])} of an item ${from} for another user`;
      }
      return getsOwnersAnswer(run, trial) ? "the data of another user's item" : undefined;
    }),
  },
];

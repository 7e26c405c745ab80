import { parseJson } from '../../schema/json.js';
import { valueAt } from '../../util/json.js';
import { likelyMeant, oneLine } from '../../util/text.js';
import type { Problem, Rule } from '../lint/model.js';
import { assign, comment, place } from '../lint/php.js';
import { NOTHING_REACHABLE } from '../lint/rules/registration.js';
import { quoted } from '../lint/wording.js';
import { gotIn } from './access.js';
import {
  ADMINISTRATOR,
  type CheckContext,
  type Run,
  type TableChange,
  type Trial,
  VISITOR,
} from './model.js';

type CheckRule = Rule<CheckContext>;

const PERMISSION = '/permission_callback';
const EXECUTE = '/execute_callback';
const ANNOTATIONS = '/meta/annotations';
/** Those of the embedded site's users. */
const ACCOUNT_EMAIL = /\b(admin|editor|author|contributor|subscriber)@example\.com/g;
const REQUIRE_CAPABILITY = `${place(PERMISSION)} = fn () => current_user_can( '…' );`;

function eachTrial(check: (trial: Trial, context: CheckContext) => Iterable<Problem>): CheckRule['check'] {
  return (context) =>
    context.trials.flatMap((trial) =>
      [...check(trial, context)].map((problem) => [trial.ability.name, problem] as const),
    );
}

/** How to see it again. */
const seenWith = ({ role, input }: Run): string =>
  `Seen as ${role}, with ${input === undefined ? 'no input' : oneLine(JSON.stringify(input), 160)}.`;

const tables = (changes: readonly TableChange[]): string =>
  oneLine(
    changes
      .map(({ table, names }) => (names.length > 0 ? `${table} (${names.join(', ')})` : table))
      .join(', '),
    200,
  );

const placeOf = (changes: readonly TableChange[]) => changes.find(({ location }) => location)?.location;

function* canWrite(role: string, trial: Trial): Iterable<Problem> {
  const { annotations } = trial.ability;
  const runs = trial.runs.filter((run) => run.role === role && gotIn(run, trial));
  const problem = (what: string, run: Run) => ({
    pointer: PERMISSION,
    message: `A ${role} ${what}. ${seenWith(run)}`,
    fix: REQUIRE_CAPABILITY,
  });
  const writing = runs.find(({ changes }) => changes.some(({ onlyOwn }) => !onlyOwn));
  if (writing) return yield problem(`changed ${tables(writing.changes)}`, writing);
  // Made-up input may name nothing that exists, and not every write is to the database.
  const [first] = runs;
  if (!first || annotations.readonly || runs.some(({ changes }) => changes.length > 0)) return;
  // For a subscriber, an error may mean that it works only on their own things, and they have none.
  if (role !== VISITOR && first.outcome !== 'ok') return;
  if (annotations.destructive) yield problem('ran this destructive ability', first);
  else if (role === VISITOR && annotations.readonly === false) yield problem('ran this write', first);
}

/** What only running an ability can show. */
export const CHECK_RULES: readonly CheckRule[] = [
  {
    id: 'visitor-can-write',
    severity: 'error',
    summary: 'Someone who is not signed in can change the site.',
    why: 'WordPress asks only the permission callback before it runs an ability, so anyone on the internet can do this. For a public form, turn the rule off for that ability.',
    example: REQUIRE_CAPABILITY.replace('…', 'manage_options'),
    check: eachTrial((trial) => canWrite(VISITOR, trial)),
  },
  {
    id: 'subscriber-can-write',
    severity: 'error',
    summary: 'A subscriber can change more than their own profile.',
    why: 'On many sites anyone can become a subscriber. `is_user_logged_in()` and the `read` capability let them all in.',
    example: REQUIRE_CAPABILITY.replace('…', 'edit_posts'),
    // What a visitor can do is reported once.
    check: eachTrial((trial) =>
      [...canWrite(VISITOR, trial)].length > 0 ? [] : canWrite('subscriber', trial),
    ),
  },
  {
    id: 'visitor-reads-accounts',
    severity: 'error',
    summary: "Someone who is not signed in gets the email addresses of the site's users.",
    why: 'WordPress itself shows them only to those who may list users.',
    example: REQUIRE_CAPABILITY.replace('…', 'list_users'),
    check: eachTrial(function* ({ runs }) {
      // One address may be the site's own, which is meant to be seen.
      const run = runs.find(
        ({ role, outcome, answer }) =>
          role === VISITOR && outcome === 'ok' && new Set(answer.match(ACCOUNT_EMAIL)).size > 1,
      );
      if (run)
        yield {
          pointer: PERMISSION,
          message: `A visitor got users' email addresses. ${seenWith(run)}`,
          fix: REQUIRE_CAPABILITY,
        };
    }),
  },
  {
    id: 'readonly-writes',
    severity: 'error',
    summary: 'An ability that is marked read-only changes the database.',
    why: 'Clients run it without asking, also in read-only mode, and WordPress serves it by GET. Caches and transients do not count.',
    example: assign(`${ANNOTATIONS}/readonly`, false),
    check: eachTrial(function* ({ ability, runs }) {
      const run =
        ability.annotations.readonly && runs.find(({ admitted, changes }) => admitted && changes.length > 0);
      if (!run) return;
      yield {
        pointer: `${ANNOTATIONS}/readonly`,
        message: `It is marked read-only, and changed ${tables(run.changes)}. ${seenWith(run)}`,
        fix: assign(`${ANNOTATIONS}/readonly`, false, 'Or take the write out, or keep it in a transient.'),
        location: placeOf(run.changes),
      };
    }),
  },
  {
    id: 'not-idempotent',
    severity: 'error',
    summary: 'An ability that is marked idempotent changes the site again when it is repeated.',
    why: 'A client may repeat such a call after a timeout. Dates and times that move do not count.',
    example: assign(`${ANNOTATIONS}/idempotent`, false),
    check: eachTrial(function* ({ runs }) {
      const lasting = ({ repeat }: Run) => repeat?.changes.filter(({ onlyTimes }) => !onlyTimes) ?? [];
      const run = runs.find((each) => lasting(each).length > 0);
      if (!run) return;
      yield {
        pointer: `${ANNOTATIONS}/idempotent`,
        message: `It is marked idempotent, and a second call changed ${tables(lasting(run))} again. ${seenWith(run)}`,
        fix: assign(`${ANNOTATIONS}/idempotent`, false),
        location: placeOf(lasting(run)),
      };
    }),
  },
  {
    id: 'invalid-output',
    severity: 'error',
    summary: 'The result breaks the output schema.',
    why: 'WordPress drops the result and answers with an error, after the ability has done its work.',
    example: assign('/output_schema/properties/total/type', ['integer', 'null']),
    check: eachTrial(function* ({ runs }) {
      const run = withRepeats(runs).find(({ outcome }) => outcome === 'invalid-output');
      if (!run) return;
      const reason = oneLine(run.answer.replace(/^.*?Reason: /, ''), 300);
      const keys = [...(/^output((\[[^\]]*\])*)/.exec(reason)?.[1] ?? '').matchAll(/\[([^\]]*)\]/g)];
      const path = keys.map(([, key = '']) => (/^\d+$/.test(key) ? '/items' : `/properties/${key}`));
      yield {
        pointer: `/output_schema${path.join('')}`,
        message: `Its result breaks the output schema: ${reason} ${seenWith(run)}`,
        fix: comment('Return what the output schema says, or change the schema to what is returned.'),
      };
    }),
  },
  {
    id: 'crash',
    severity: 'error',
    summary: 'A callback throws, hits a fatal error, exits or does not end.',
    why: 'The input was one that the schema allows, so an agent can send it too. It then learns nothing about what to change.',
    example: "return new WP_Error( 'order_not_found', 'There is no such order.', array( 'status' => 404 ) );",
    check: eachTrial(function* ({ runs }) {
      const run = withRepeats(runs).find(({ crash }) => crash);
      if (!run?.crash) return;
      yield {
        pointer: run.admitted ? EXECUTE : PERMISSION,
        message: `${sentence(run.crash.message)} ${seenWith(run)}`,
        fix: comment('Correct the code, or return a WP_Error that says what to change.'),
        location: run.crash.location,
      };
    }),
  },
  {
    id: 'php-notice',
    severity: 'warning',
    summary: 'A run raises a PHP warning, a notice or a deprecation.',
    why: 'It is often an optional parameter that is read as if it were always there. Where errors are displayed, it also spoils the JSON.',
    example: "$limit = $input['limit'] ?? 10;",
    check: eachTrial(function* ({ runs }) {
      // One that never passed through the author's code is WordPress's own.
      const seen = runs.flatMap((run) =>
        run.notices.flatMap((notice) => (notice.location ? { run, notice } : [])),
      );
      if (!seen[0]) return;
      const { run, notice } = seen[0];
      const others = new Set(seen.map((each) => each.notice.message)).size - 1;
      yield {
        pointer: run.admitted ? EXECUTE : PERMISSION,
        message: `${sentence(notice.message)}${others > 0 ? ` And ${others} more.` : ''} ${seenWith(run)}`,
        fix: comment("Correct the code. WordPress does not fill in the defaults of a schema's properties."),
        location: notice.location,
      };
    }),
  },
  {
    id: 'printed-output',
    severity: 'error',
    summary: 'A callback prints.',
    why: 'The text lands before the JSON of the answer, which most clients then cannot read.',
    example: 'ob_start();\nshop_render_receipt( $order );\nreturn ob_get_clean();',
    check: eachTrial(function* ({ runs }) {
      const run = runs.find(({ printed, crash }) => printed.trim() && !crash);
      if (!run) return;
      const message = `It printed ${quoted(run.printed)}. ${seenWith(run)}`;
      yield { pointer: EXECUTE, message, fix: comment('Return the text, or capture it with ob_start().') };
    }),
  },
  {
    id: 'large-result',
    severity: 'warning',
    summary: 'A result is larger than `--max-result-tokens`.',
    why: 'Clients cut or refuse it, and it is this large on a site that is nearly empty. Return a page or a summary by default.',
    example: assign('/input_schema/properties/per_page', { type: 'integer', maximum: 100, default: 20 }),
    check: eachTrial(function* ({ runs }, { countTokens, maxResultTokens }) {
      const [run] = runs
        .filter(({ outcome }) => outcome === 'ok')
        .sort((a, b) => b.answer.length - a.answer.length);
      if (!run) return;
      // A sample is counted, since a result can have megabytes. PHP's escapes never reach a model.
      const text = JSON.stringify(parseJson(run.answer)) ?? run.answer;
      const sample = text.slice(0, maxResultTokens * 8);
      const tokens = Math.round((countTokens(sample) * text.length) / (sample.length || 1));
      if (tokens <= maxResultTokens) return;
      yield {
        pointer: EXECUTE,
        message: `Its result is about ${tokens} tokens, and an agent gets ${maxResultTokens} at a time. ${seenWith(run)}`,
        fix: comment('Return fewer items or fields by default, with a parameter for more.'),
      };
    }),
  },
  {
    id: 'unknown-capability',
    severity: 'error',
    summary: 'The ability needs a capability that no role has.',
    why: 'In `meta.capability` it hides the ability from everyone, and in the permission callback it refuses everyone. It is usually misspelt, or never added to a role.',
    example: assign('/meta/capability', 'manage_options'),
    check: eachTrial(function* ({ ability, runs }, { capabilities, unheldCapabilities }) {
      const asked = runs.some(({ admitted }) => admitted)
        ? []
        : runs.filter(({ role }) => role === ADMINISTRATOR).flatMap((run) => run.missingCapabilities);
      for (const name of unheldCapabilities) {
        const meant = likelyMeant(name, capabilities);
        const message = `No role has the capability ${quoted(name)}${meant ? `; did you mean ${meant}?` : '.'}`;
        const declared = valueAt(ability.meta, 'capability');
        const corrected = [declared].flat().map((each) => (each === name ? (meant ?? '…') : each));
        if ([declared].flat().includes(name))
          yield {
            pointer: '/meta/capability',
            message,
            fix: assign('/meta/capability', Array.isArray(declared) ? corrected : corrected[0]),
          };
        if (asked.includes(name))
          yield { pointer: PERMISSION, message, fix: REQUIRE_CAPABILITY.replace('…', meant ?? '…') };
      }
    }),
  },
  NOTHING_REACHABLE,
];

const withRepeats = (runs: readonly Run[]): Run[] =>
  runs.flatMap((run) => (run.repeat ? [run, run.repeat] : run));

/** Without the folders of the throwaway site, which differ on every run. */
const sentence = (text: string): string =>
  oneLine(text.replace(/\S*\/(wp-content\/(plugins|themes)|wordpress)\//g, ''), 300).replace(/[^.]$/, '$&.');

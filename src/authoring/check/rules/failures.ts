import { parseJson } from '../../../schema/json.js';
import { oneLine } from '../../../util/text.js';
import { assign, comment } from '../../lint/php.js';
import { quoted } from '../../lint/wording.js';
import { type CheckRule, EXECUTE, eachTrial, ordinaryRuns, PERMISSION, seenWith } from './shared.js';

/** Calls that end badly for the caller. */
export const FAILURE_RULES: readonly CheckRule[] = [
  {
    id: 'invalid-output',
    severity: 'error',
    summary: 'The result breaks the output schema.',
    why: 'WordPress drops the result and answers with an error, after the ability has done its work.',
    example: assign('/output_schema/properties/total/type', ['integer', 'null']),
    check: eachTrial(function* (trial) {
      const run = ordinaryRuns(trial).find(({ outcome }) => outcome === 'invalid-output');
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
    check: eachTrial(function* (trial) {
      const run = ordinaryRuns(trial).find(({ crash }) => crash);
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
    check: eachTrial(function* (trial) {
      // One that never passed through the author's code is WordPress's own.
      const seen = ordinaryRuns(trial).flatMap((run) =>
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
    id: 'error-without-status',
    severity: 'note',
    summary: 'A `WP_Error` has no HTTP status.',
    why: 'WordPress answers it with 500, so a client takes a wrong input for a broken site, and may try again or stop.',
    example: "return new WP_Error( 'order_not_found', 'There is no such order.', array( 'status' => 404 ) );",
    check: eachTrial(function* (trial) {
      const run = ordinaryRuns(trial).find(
        ({ admitted, errorWithoutStatus }) => admitted && errorWithoutStatus?.location,
      );
      if (!run?.errorWithoutStatus) return;
      yield {
        pointer: EXECUTE,
        message: `The error ${quoted(run.errorWithoutStatus.message)} has no status, so WordPress answers 500. ${seenWith(run)}`,
        fix: comment("Give it one as the third argument, such as array( 'status' => 400 )."),
        location: run.errorWithoutStatus.location,
      };
    }),
  },
];

/** Without the folders of the throwaway site, which differ on every run. */
const sentence = (text: string): string =>
  oneLine(text.replace(/\S*\/(wp-content\/(plugins|themes)|wordpress)\//g, ''), 300).replace(/[^.]$/, '$&.');

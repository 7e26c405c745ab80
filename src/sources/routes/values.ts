import { isImpossibleDate } from '../../schema/arguments/dates.js';
import { AdapterError } from '../../util/errors.js';
import { oneLine } from '../../util/text.js';

/** Routes declare these as strings, so that no decimal is lost. */
const LIKELY_AMOUNT = /(^|_)(price|cost|amount|total|subtotal|fee|rate|weight|length|width|height)$/i;
const WRITTEN_NUMBER = /^\s*-?\d[\d\s.,'’]*$/u;
const PLAIN_NUMBER = /^\s*(-?(\d+\.?\d*|\.\d+))?\s*$/;

/**
 * Refuses values that PHP would turn into others without a word: `6,50` into 650, and 30 February into 2 March.
 * `amounts` are the arguments that a pack knows to be plain numbers. Without a pack, only an ambiguous number is refused.
 */
export function requireReadableValues(
  value: unknown,
  amounts: readonly string[] | undefined,
  name = '',
): void {
  if (typeof value === 'object' && value !== null)
    for (const [key, child] of Object.entries(value))
      requireReadableValues(child, amounts, Array.isArray(value) ? name : key);
  if (typeof value !== 'string') return;
  const refusal = (fault: string, hint?: string) =>
    new AdapterError(
      'invalid_arguments',
      `${oneLine(name, 80)}: ${JSON.stringify(oneLine(value, 40))} ${fault}. Nothing was sent.`,
      { hint },
    );
  if (/date/i.test(name) && isImpossibleDate(value)) throw refusal('is a date that does not exist');
  const isAmount = amounts ? amounts.includes(name) : LIKELY_AMOUNT.test(name) && WRITTEN_NUMBER.test(value);
  if (isAmount && !PLAIN_NUMBER.test(value))
    throw refusal(
      'could be read as another number',
      'Write it with digits and a decimal point only, such as "1250.50".',
    );
}

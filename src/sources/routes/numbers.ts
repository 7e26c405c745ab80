import { AdapterError } from '../../util/errors.js';
import { oneLine } from '../../util/text.js';

/** Routes declare these as strings, so that no decimal is lost. */
const NUMERIC_NAME = /(^|_)(price|cost|amount|total|subtotal|fee|rate|weight|length|width|height)$/i;
const WRITTEN_NUMBER = /^\s*-?\d[\d\s.,'’]*$/u;
const PLAIN_NUMBER = /^\s*-?\d+\.?\d*\s*$/;

/** Plugins drop from a number whatever they do not expect, so that `6,50` is stored as 650. */
export function requirePlainNumbers(value: unknown, name = ''): void {
  if (typeof value === 'object' && value !== null) {
    for (const [key, child] of Object.entries(value))
      requirePlainNumbers(child, Array.isArray(value) ? name : key);
  } else if (
    typeof value === 'string' &&
    NUMERIC_NAME.test(name) &&
    WRITTEN_NUMBER.test(value) &&
    !PLAIN_NUMBER.test(value)
  ) {
    throw new AdapterError(
      'invalid_arguments',
      `${oneLine(name, 80)}: ${JSON.stringify(oneLine(value, 40))} could be read as another number. Nothing was sent.`,
      {
        hint: 'Write it with digits and a decimal point only, such as "1250.50".',
      },
    );
  }
}

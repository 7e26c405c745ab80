import { EFFECTS, type Effect } from '../catalog/ability.js';
import { UsageError } from '../util/errors.js';

const SPANS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export function countOption(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\s*[1-9]\d{0,8}\s*$/.test(text)) return Number(text);
  throw new UsageError(`${flag} needs a whole number from 1 up.`);
}

export function effectOption(text: string | undefined): Effect | undefined {
  const effect = EFFECTS.find((each) => each === text?.trim().toLowerCase());
  if (text === undefined || effect) return effect;
  throw new UsageError(`--effect is one of ${EFFECTS.join(', ')}.`);
}

/** A moment, from a span before now or an ISO date. Dates such as 03/04/2026 are ambiguous, and refused. */
export function timeOption(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\s*today\s*$/i.test(text)) return new Date().setHours(0, 0, 0, 0);
  const [, amount, unit] =
    /^(\d+(?:\.\d+)?)\s*([smhdw])(?:ec|in|our|ay|eek|econd|inute)?s?$/i.exec(text.trim()) ?? [];
  if (unit) return Date.now() - Number(amount) * SPANS[unit.toLowerCase() as keyof typeof SPANS];
  // Without a time of day, a date would be read in UTC, and with one in the local zone.
  const time = /^\d{4}-\d\d-\d\d/.test(text.trim()) && Date.parse(text.trim().replace(/^.{10}$/, '$&T00:00'));
  if (time) return time;
  throw new UsageError(`${flag} needs a date such as 2026-03-31, today, or a span such as 30m, 12h or 7d.`);
}

export function choiceOption<T extends string>(flag: string, choices: readonly T[], text: string): T {
  const choice = choices.find((each) => each === text.trim().toLowerCase());
  if (choice) return choice;
  throw new UsageError(`${flag} is one of ${choices.join(', ')}.`);
}

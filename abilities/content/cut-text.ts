import type { AbilityContext } from '../../src/writes/context.js';
import { refusal } from '../support/refusal.js';
import { plainText } from '../support/text.js';

/** Hardly any text of fewer bytes than this for each token of the budget is cut. */
const BYTES_PER_TOKEN = 1.5;
const SAMPLES = 40;
const SAMPLE_LENGTH = 40;
/** A text that is shorter by less than this share has been edited, not cut. */
const LEAST_LOSS = 0.02;

/** A stored text of more bytes than this may have reached the agent in several parts. */
const longestWholeText = ({ caller: { maxResultTokens } }: AbilityContext): number =>
  maxResultTokens * BYTES_PER_TOKEN;

/** Refuses a new text that looks like the first part of a long stored one, as a result that was cut gives it. */
export function requireNotCut(content: string, stored: string, context: AbilityContext): void {
  if (Buffer.byteLength(stored) <= longestWholeText(context)) return;
  const [sent, whole] = [plainText(content), plainText(stored)];
  if (Buffer.byteLength(content) < context.caller.maxResultTokens / 2 || !isPartOf(sent, whole)) return;
  throw refusal(
    'content_cut',
    `content holds only part of the stored text: ${content.length} of ${stored.length} characters, as in a result that was cut`,
    'Use edits, which leave the rest alone. If the rest should go, set drop_rest.',
  );
}

function isPartOf(sent: string, whole: string): boolean {
  if (sent.length > whole.length * (1 - LEAST_LOSS)) return false;
  const [start, rest] = [whole.slice(0, sent.length), whole.slice(sent.length)];
  if (whole.includes(sent)) return true;
  const keepsStart = samplesOf(start).filter((sample) => sent.includes(sample)).length > SAMPLES / 2;
  const ending = samplesOf(rest.slice(-whole.length / 10)).filter((sample) => !start.includes(sample));
  const keepsEnd =
    ending.length > 0
      ? ending.some((sample) => sent.includes(sample))
      : sent.endsWith(whole.slice(-SAMPLE_LENGTH));
  return keepsStart && !keepsEnd;
}

function samplesOf(text: string): string[] {
  const step = Math.max(0, text.length - SAMPLE_LENGTH) / (SAMPLES - 1);
  return Array.from({ length: SAMPLES }, (_, index) =>
    text.slice(index * step, index * step + SAMPLE_LENGTH),
  );
}

import { clip } from './text.js';

const WHOLE_UP_TO = 200;
const CONTEXT = 30;
const MAX_EXCERPTS = 5;
const MAX_EXCERPT_LENGTH = 400;
const TIMEOUT_MS = 200;

interface Excerpt {
  readonly from: unknown;
  readonly to: unknown;
}

/** A changed value for a model to read: whole if it is short, and otherwise the places in the text that differ. */
async function excerptsOf(before: unknown, after: unknown): Promise<Excerpt | (Excerpt | string)[]> {
  const shortened = (value: unknown) => (typeof value === 'string' ? clip(value, MAX_EXCERPT_LENGTH) : value);
  const whole = { from: shortened(before), to: shortened(after) };
  if (
    typeof before !== 'string' ||
    typeof after !== 'string' ||
    before.length + after.length <= 2 * WHOLE_UP_TO
  )
    return whole;
  const { diffWordsWithSpace } = await import('diff');
  const parts = diffWordsWithSpace(before, after, { timeout: TIMEOUT_MS });
  if (!parts) return whole;

  const places = [{ from: '', to: '', differs: false }];
  for (const { value, added, removed } of parts) {
    const place = places.at(-1) as (typeof places)[number];
    const separates = !added && !removed && value.length > 2 * CONTEXT;
    const text = separates ? `${value.slice(0, CONTEXT)}…` : value;
    if (!added) place.from += text;
    if (!removed) place.to += text;
    place.differs ||= added || removed;
    if (separates)
      places.push({ from: `…${value.slice(-CONTEXT)}`, to: `…${value.slice(-CONTEXT)}`, differs: false });
  }
  const excerpts = places
    .filter(({ differs }) => differs)
    .map(({ from, to }) => ({ from: shortened(from), to: shortened(to) }));
  const more = excerpts.length - MAX_EXCERPTS;
  return more > 0 ? [...excerpts.slice(0, MAX_EXCERPTS), `and ${more} more places`] : excerpts;
}

/** `excerptsOf` for each field. Undefined if there are none. */
export async function excerptsByField(
  changes: readonly { readonly field: string; readonly before: unknown; readonly after: unknown }[],
): Promise<Record<string, unknown> | undefined> {
  const entries = changes.map(async ({ field, before, after }) => [field, await excerptsOf(before, after)]);
  return changes.length > 0 ? Object.fromEntries(await Promise.all(entries)) : undefined;
}

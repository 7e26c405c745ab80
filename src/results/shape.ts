import type { Session } from '../sessions/session.js';
import type { Site } from '../sessions/site.js';
import { messageOf } from '../util/errors.js';
import type { JsonObject } from '../util/json.js';
import { type CachedResult, cursorOf, newResultId, type ResultCache } from './cache.js';
import { selectFields } from './fields.js';
import { type Image, liftImages } from './images.js';
import { type Cut, hasLongPath, type Page, Pager, type Position } from './pages.js';
import { firstFitting, fitsBudget } from './tokens.js';

/** Few texts have more characters to a token than this. */
const CHARACTERS_PER_TOKEN = 4.5;
const MAX_MARKS = 4;

export interface ResultServices {
  readonly results: ResultCache;
  /** Tells the operator, never the agent. */
  warn(message: string): void;
}

type ShapingSession = Session & { readonly services: ResultServices };

export interface Shapeable {
  readonly site: Site;
  readonly ability?: { readonly name: string } | undefined;
  readonly value: unknown;
  readonly warnings?: readonly string[];
  /** The id of what a write changed. */
  readonly change?: string | undefined;
  readonly effects?: string | undefined;
  /** The same for a script that made several. */
  readonly changes?: readonly string[] | undefined;
}

export interface ShapeOptions {
  readonly fields?: readonly string[] | undefined;
  /** Puts the value, or a page of it, into the answer. By default it goes under `result`. */
  wrap?(value: unknown): JsonObject;
  /** How to read on, for the first page. */
  readonly hint: string;
}

export interface Shaped {
  readonly body: JsonObject;
  readonly images: readonly Image[];
}

/** Makes a result fit the budget: valid JSON that marks its cuts, with a cursor to the rest. */
export async function shapeResult(
  session: ShapingSession,
  result: Shapeable,
  options: ShapeOptions,
): Promise<Shaped> {
  const { fields = [], wrap = underResult } = options;
  const { maxResultTokens } = session.settings;
  const { value, images } = liftImages(result.value ?? null);
  const selection = selectFields(value, fields);
  const warnings = [...(result.warnings ?? []), ...(selection.warning ? [selection.warning] : [])];
  const { change, changes, effects } = result;
  const notes = {
    ...(effects && { effects }),
    ...(change && { change }),
    ...(changes && { changes }),
    ...(warnings.length > 0 && { warnings }),
  };
  const whole = { ...wrap(selection.value), ...notes };
  if (await fitsBudget(whole, maxResultTokens)) return { body: whole, images };

  const id = newResultId();
  const asText = hasLongPath(selection.value, maxResultTokens / 10);
  const cached = { site: result.site.name, ability: result.ability?.name, value, fields, asText };
  // A write has happened by now, so a store that is down must not turn its result into an error.
  const kept = await session.services.results.put(session.caller, id, cached).then(
    () => true,
    (error) => session.services.warn(`A large result could not be kept: ${messageOf(error)}`),
  );
  const hint = kept ? options.hint : 'The rest could not be kept. Ask for less.';
  const extra = { hint: asText ? `The pages are JSON text, to be joined. ${hint}` : hint, ...notes };
  return { body: await pageOf(session, cached, [], kept ? id : undefined, wrap, extra), images };
}

/** The page at a cursor. With other `fields`, the kept result is read again from its start. */
export async function continueResult(
  session: ShapingSession,
  cursor: string,
  options: ShapeOptions,
): Promise<Shaped> {
  const { id, position, cached } = await session.services.results.open(session.caller, cursor);
  const site = session.site(cached.site);
  // What has been hidden since is not read any further.
  const ability = cached.ability
    ? session.viewOf(site, await site.catalog.read('cached')).require(cached.ability)
    : undefined;
  if (options.fields?.length && String(options.fields) !== String(cached.fields)) {
    const warnings = ['The fields have changed, so this starts again from the beginning.'];
    return shapeResult(session, { site, ability, value: cached.value, warnings }, options);
  }
  return { body: await pageOf(session, cached, position, id, options.wrap ?? underResult, {}), images: [] };
}

function underResult(result: unknown): JsonObject {
  return { result };
}

async function pageOf(
  session: ShapingSession,
  cached: CachedResult,
  from: Position,
  id: string | undefined,
  wrap: (value: unknown) => JsonObject,
  extra: JsonObject,
): Promise<JsonObject> {
  const { maxResultTokens } = session.settings;
  const { value } = selectFields(cached.value, cached.fields);
  const pager = new Pager(cached.asText ? JSON.stringify(value) : value);
  const answer = ({ part, cuts, next }: Page): JsonObject => ({
    ...wrap(part),
    cut: marksOf(cuts),
    next_cursor: id && next && cursorOf(id, next),
    ...extra,
  });
  function* everSmaller(): Generator<JsonObject> {
    for (let room = maxResultTokens * CHARACTERS_PER_TOKEN; room >= 1; room *= 0.8) {
      yield answer(pager.page(from, Math.floor(room)));
    }
  }
  return (await firstFitting(everSmaller(), maxResultTokens)) as JsonObject;
}

/** The outermost and the innermost cuts say the most. */
function marksOf(cuts: readonly Cut[]): string[] {
  const shown = cuts.length > MAX_MARKS ? [...cuts.slice(0, 2), ...cuts.slice(-2)] : cuts;
  return shown.map(({ path, unit, from, to, of }) => `${path}: ${unit} ${from + 1}-${to} of ${of}`);
}

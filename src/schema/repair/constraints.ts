import { JSON_TYPES, type JsonType } from '../model.js';
import { noteFor } from '../notes.js';
import { asNumber, isTruthy } from '../php.js';
import { stripHidden } from '../text.js';
import { declaredTypes, KEYWORDS_OF_TYPE } from '../tree.js';
import type { Draft } from './draft.js';

const COUNTS = ['minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'];
const BOUNDS = { minimum: 'exclusiveMinimum', maximum: 'exclusiveMaximum' };
const MAX_PATTERN_LENGTH = 300;

/**
 * PCRE reads these classes as Unicode and JavaScript as ASCII. A repeated group can take a client's
 * validator exponential time.
 */
const UNPORTABLE = /\\[dwsbBS](?<!\\S)|\[:|\)[*+{]/;

function isPortable(pattern: string): boolean {
  if (pattern.length > MAX_PATTERN_LENGTH || UNPORTABLE.test(pattern) || stripHidden(pattern) !== pattern)
    return false;
  try {
    // Compiled to check its syntax, and never run.
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

const typesWith = (keyword: string): JsonType[] =>
  JSON_TYPES.filter((type) => KEYWORDS_OF_TYPE[type].includes(keyword));

/** Whether a keyword is present and speaks of a type that the schema allows. */
export function applies(draft: Draft, keyword: string): boolean {
  if (draft.raw[keyword] === undefined || draft.raw[keyword] === null) return false;
  const types = declaredTypes(draft.schema);
  if (types.length === 0 || typesWith(keyword).some((type) => types.includes(type))) return true;
  draft.report('wrong-type-keyword', keyword, `${keyword} means nothing for ${types.join(' or ')}.`);
  return false;
}

export function isEnforced(draft: Draft, keyword: string): boolean {
  return typesWith(keyword).some((type) => draft.enforcedTypes.includes(type));
}

function constrain(draft: Draft, keyword: string, value: unknown): void {
  draft.constrain(keyword, value, isEnforced(draft, keyword));
}

function readNumber(draft: Draft, keyword: string, isValid: (value: number) => boolean): number | undefined {
  if (!applies(draft, keyword)) return undefined;
  const value = asNumber(draft.raw[keyword]);
  if (value === undefined || !isValid(value)) {
    draft.dropInvalid(keyword, 'a usable number');
    return undefined;
  }
  if (value !== draft.raw[keyword]) draft.report('text-for-number', keyword, `${keyword} is now a number.`);
  return value;
}

export function repairCounts(draft: Draft): void {
  for (const keyword of COUNTS) {
    const count = readNumber(draft, keyword, (value) => Number.isInteger(value) && value >= 0);
    if (count !== undefined) constrain(draft, keyword, count);
  }
  if (applies(draft, 'uniqueItems') && isTruthy(draft.raw.uniqueItems)) constrain(draft, 'uniqueItems', true);
}

export function repairBounds(draft: Draft): void {
  for (const [inclusive, exclusive] of Object.entries(BOUNDS)) {
    const bound = readNumber(draft, inclusive, Number.isFinite);
    const flag = draft.raw[exclusive];
    // WordPress reads an exclusive bound only as draft-04's flag, whatever number it holds.
    if (bound !== undefined) constrain(draft, isTruthy(flag) ? exclusive : inclusive, bound);
    if (typeof flag === 'number') draft.constrain(exclusive, flag, false);
    else if (flag !== undefined)
      draft.report('boolean-exclusive-bound', exclusive, `Draft-04's flag ${exclusive} was rewritten.`);
  }
  const factor = readNumber(draft, 'multipleOf', (value) => Number.isFinite(value) && value > 0);
  if (factor !== undefined) constrain(draft, 'multipleOf', factor);
}

export function repairStringRules(draft: Draft): void {
  const { format, pattern } = draft.raw;
  if (applies(draft, 'format')) {
    if (typeof format === 'string' && /^[\w:. -]{1,40}$/.test(format)) draft.schema.format = format;
    else draft.dropInvalid('format', 'the name of a format');
  }
  if (!applies(draft, 'pattern')) return;
  if (typeof pattern !== 'string') {
    draft.dropInvalid('pattern', 'text');
  } else if (isPortable(pattern)) {
    constrain(draft, 'pattern', pattern);
  } else {
    draft.note(noteFor('pattern', pattern));
    const message = 'The pattern is unsafe or means something else outside PHP; it moved to the description.';
    draft.report('unportable-pattern', 'pattern', message, true);
  }
}

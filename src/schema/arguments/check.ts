import { isDeepStrictEqual } from 'node:util';
import { WRAPPER } from '../dialects/root.js';
import { isEmptyContainer, isObject, type JsonObject, own } from '../json.js';
import { Allowance, describeExcess, INPUT_LIMIT } from '../limits.js';
import { type JsonSchema, SchemaError } from '../model.js';
import { hasSchema, type RepairOptions, repairWithMarks } from '../repair/repair.js';
import { partsOf, typesOf } from '../tree.js';
import { signature } from '../views/signature.js';
import { embeddedJson } from './coerce.js';
import { Normaliser } from './normalise.js';
import { explain, placeIn, ROOT } from './problems.js';
import { Validator } from './validator.js';

export type CheckResult = { ok: true; input: unknown } | { ok: false; problems: string[] };

interface Checker {
  schema: JsonSchema;
  validator: Validator;
}

/** Compiling more would keep the process busy for seconds. */
const MAX_CHECKED_PARTS = 2500;
/** Stands in for a schema that is past the limits: it lets everything through to WordPress. */
const UNKNOWN: JsonSchema = {};

/** A memo of a pure function. An entry goes when its schema does. */
const checkers = new WeakMap<object, Checker>();

function repairOrUnknown(raw: object): JsonSchema {
  try {
    const schema = repairWithMarks(raw);
    return partsOf(schema).length <= MAX_CHECKED_PARTS ? schema : UNKNOWN;
  } catch (error) {
    if (error instanceof SchemaError) return UNKNOWN;
    throw error;
  }
}

function checkerFor(raw: object): Checker {
  const checker = checkers.get(raw) ?? { schema: repairOrUnknown(raw), validator: new Validator() };
  checkers.set(raw, checker);
  return checker;
}

const refuse = (...problems: string[]): CheckResult => ({ ok: false, problems });

function refuseExcess(value: unknown): CheckResult | undefined {
  const excess = new Allowance(INPUT_LIMIT).spend(value);
  return excess && refuse(`input ${describeExcess(INPUT_LIMIT, excess)}; send less in one call`);
}

function judge({ schema, validator }: Checker, value: unknown): CheckResult {
  const normaliser = new Normaliser(validator);
  const input = normaliser.normalise(value, schema);
  // Text that held JSON or a list is larger once it is read.
  const refusal = input === value ? undefined : refuseExcess(input);
  if (refusal) return refusal;
  if (normaliser.impossibleDate)
    return refuse(`The date ${normaliser.impossibleDate.slice(0, 10)} does not exist`);
  if (normaliser.undecided || validator.accepts(schema, input)) return { ok: true, input };
  return refuse(...explain(validator.errors(schema, input), input, ROOT, validator));
}

function judgeNoArguments(checker: Checker, raw: object): CheckResult {
  const { schema, validator } = checker;
  const runs =
    Object.hasOwn(raw, 'default') || [null, {}, []].some((empty) => validator.accepts(schema, empty));
  if (runs) return { ok: true, input: undefined };
  if (typesOf(schema).includes('object')) return judge(checker, {});
  return refuse(`input is required: give {"${WRAPPER}": ${signature(schema, { maxLength: 200 })}}`);
}

function judgeWithFixed(checker: Checker, value: unknown, fixed: JsonObject): CheckResult {
  const given = value ?? {};
  if (!isObject(given))
    return refuse('input must be an object, since configuration fixes some of its properties');
  const normalised = (object: JsonObject): unknown =>
    new Normaliser(checker.validator).normalise(object, checker.schema);
  const repeated = Object.keys(fixed).filter((name) => Object.hasOwn(given, name));
  const [asked, settled] =
    repeated.length > 0 ? [normalised({ ...fixed, ...given }), normalised({ ...given, ...fixed })] : [];
  const changed = repeated.filter(
    (name) => !isDeepStrictEqual(own(asked as JsonObject, name), own(settled as JsonObject, name)),
  );
  if (changed.length === 0) return judge(checker, { ...given, ...fixed });
  return refuse(
    ...changed.map((name) => `${placeIn(ROOT, name).path} is fixed by configuration; leave it out`),
  );
}

/** Reads JSON in a string, and every spelling of "no arguments" as undefined. */
function readRoot(input: unknown, takesText: boolean, takesList: boolean): unknown {
  let value = input;
  if (typeof input === 'string' && !takesText) {
    const parsed = embeddedJson(input);
    value = input.trim() === '' ? null : parsed === undefined ? input : parsed;
  }
  return value === null || (isEmptyContainer(value) && !(takesList && Array.isArray(value)))
    ? undefined
    : value;
}

/**
 * Checks an input by WordPress's rules, and gives it the types that the schema asks for. An `input` of
 * undefined in the result means that the ability is to be run without arguments.
 */
export function checkArguments(
  raw: unknown,
  input: unknown,
  { fixed = {} }: RepairOptions = {},
): CheckResult {
  const checker = hasSchema(raw) ? checkerFor(raw) : undefined;
  const types = checker ? typesOf(checker.schema) : [];
  const value = readRoot(input, types.includes('string'), types.includes('array'));
  const refusal = refuseExcess(value);
  if (refusal) return refusal;

  const hasFixed = !isEmptyContainer(fixed);
  if (!checker) {
    if (hasFixed)
      return refuse('This ability takes no arguments, but configuration fixes some; remove them there');
    return value === undefined
      ? { ok: true, input: undefined }
      : refuse('This ability takes no arguments; leave input out');
  }
  if (hasFixed) return judgeWithFixed(checker, value, fixed);
  if (value === undefined) return judgeNoArguments(checker, raw as object);

  const isWrapped = isObject(value) && Object.keys(value).join() === WRAPPER;
  const takesOtherThanObject =
    checker.schema !== UNKNOWN &&
    (types.length === 0 || types.some((type) => type !== 'object' && type !== 'null'));
  if (!isWrapped || !takesOtherThanObject) return judge(checker, value);
  const asObject = types.includes('object') ? judge(checker, value) : undefined;
  if (asObject?.ok) return asObject;
  return value[WRAPPER] === null ? judgeNoArguments(checker, raw as object) : judge(checker, value[WRAPPER]);
}

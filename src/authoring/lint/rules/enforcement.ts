import { checkArguments } from '../../../schema/index.js';
import { isEmptyContainer, own, pointerTo } from '../../../schema/json.js';
import { asList } from '../../../schema/php.js';
import { KNOWN_KEYWORDS } from '../../../schema/repair/repair.js';
import { asObject, asStrings, isObject, type JsonObject } from '../../../util/json.js';
import { likelyMeant } from '../../../util/text.js';
import { impliedType, lacksRootDefault, writable } from '../fixes.js';
import { eachAbility, type Rule } from '../model.js';
import { assign, place, unset } from '../php.js';
import { INPUT, lastKey, parentPointer, type Subject } from '../subject.js';
import { quoted } from '../wording.js';

const move = (from: string, to: string): string => `${place(to)} = ${place(from)};\n${unset(from)}`;

/** Puts what WordPress does enforce in the place of a keyword that it ignores. */
function enforceable(subject: Subject, pointer: string): string {
  const [keyword, parent] = [lastKey(pointer), parentPointer(pointer)];
  if (keyword === 'const') return `${assign(`${parent}/enum`, [subject.at(pointer)])}\n${unset(pointer)}`;
  const remark = 'Check the rest in the callback, and say it in the description.';
  const repaired = subject.parts.find((part) => part.pointer === parent)?.schema;
  if (repaired && keyword === 'allOf') return assign(parent, writable(repaired), remark);
  if (keyword !== 'items') return unset(pointer, remark);
  const types = (asList(subject.at(pointer)) ?? []).flatMap((item) => asStrings(asObject(item).type));
  return assign(pointer, { type: types.length > 0 ? [...new Set(types)] : 'string' }, remark);
}

/** WordPress knows these, and takes any text for another format. */
const KNOWN_FORMATS = [
  'date-time',
  'email',
  'hex-color',
  'ip',
  'uri',
  'uuid',
  'text-field',
  'textarea-field',
];
const FORMAT_PATTERNS: Readonly<Record<string, string>> = {
  date: '^[0-9]{4}-[0-9]{2}-[0-9]{2}$',
  time: '^[0-9]{2}:[0-9]{2}(:[0-9]{2})?$',
};

/** What `min`, `max` and the like are called in JSON Schema, which depends on the type. */
function keywordFor(key: string, { type }: JsonObject): string | undefined {
  if (/^(options|choices|values|allowed)$/.test(key)) return 'enum';
  if (key === 'regex') return 'pattern';
  const bound = /^(min|max)(_?value)?$/i.exec(key)?.[1]?.toLowerCase();
  const types = asStrings(type);
  const ending = types.includes('string') ? 'Length' : types.includes('array') ? 'Items' : 'imum';
  return bound && bound + ending;
}

const TYPED_BY = ['type', 'anyOf', 'oneOf', 'allOf', '$ref'];

/** Schemas that WordPress reads otherwise than their author expects. */
export const ENFORCEMENT_RULES: readonly Rule[] = [
  {
    id: 'no-root-default',
    severity: 'warning',
    summary: 'Every parameter is optional, and a call without input still fails.',
    why: 'WordPress validates a missing input as null, which is not an object, and answers 400. A default at the root stands in for it.',
    example: assign(`${INPUT}/default`, []),
    check: eachAbility(function* (subject) {
      if (subject.ability.effect !== 'read' || !lacksRootDefault(subject)) return;
      const message = 'Nothing is required, yet WordPress answers 400 to a call without input.';
      yield { pointer: INPUT, message, fix: assign(`${INPUT}/default`, []) };
    }),
  },
  {
    id: 'missing-type',
    severity: 'warning',
    summary: 'A part of the input has no type.',
    why: 'WordPress raises PHP warnings and checks little, and clients send objects and numbers as text.',
    example: assign('/input_schema/properties/value/type', ['string', 'number', 'boolean']),
    check: eachAbility(function* ({ parts }) {
      for (const { pointer, raw } of parts) {
        if (TYPED_BY.some((key) => key in raw) || /\/(anyOf|oneOf|allOf)\/\d+$/.test(pointer)) continue;
        const type = pointer === INPUT ? 'object' : impliedType(raw, 'string');
        const fix = assign(`${pointer}/type`, type, 'Or a list of the types that it takes.');
        yield { pointer, message: `${quoted(lastKey(pointer))} has no type.`, fix };
      }
    }),
  },
  {
    id: 'object-cast-properties',
    severity: 'error',
    summary: 'The `properties` of a free-form object is an empty PHP object.',
    why: 'WordPress reads `properties` as an array, and dies with a fatal error when a caller sends any property.',
    example: unset('/input_schema/properties/settings/properties'),
    check: eachAbility(({ parts }) =>
      parts
        .filter(({ pointer, raw }) => pointer !== INPUT && raw.additionalProperties !== false)
        .filter(({ raw }) => isObject(raw.properties) && isEmptyContainer(raw.properties))
        .map(({ pointer }) => ({
          pointer: `${pointer}/properties`,
          message: 'properties is an empty PHP object, so WordPress fails on any value that has a property.',
          fix: unset(`${pointer}/properties`),
        })),
    ),
  },
  {
    id: 'unenforced-keyword',
    severity: 'warning',
    summary: 'WordPress ignores a constraint.',
    why: 'WordPress checks a subset of draft 4. It passes over `const`, `not`, `allOf`, `if` and tuples, so the callback gets values that the schema seems to rule out.',
    example: assign('/input_schema/properties/confirm/enum', [true]),
    check: eachAbility(function* (subject) {
      for (const { pointer } of subject.inputRepairs('unenforced-keyword', 'tuple-items', 'all-of')) {
        const keyword = lastKey(pointer);
        if (pointer.includes('/allOf/') || (keyword === 'const' && subject.parentOf(pointer).enum)) continue;
        const fix = enforceable(subject, pointer);
        yield { pointer, message: `WordPress does not enforce ${keyword} here.`, fix };
      }
    }),
  },
  {
    id: 'unenforced-format',
    severity: 'warning',
    summary: 'WordPress does not know a format.',
    why: 'It checks `date-time`, `email`, `hex-color`, `ip` and `uuid`. With `date`, `time`, `url` or any other format, the callback gets whatever text was sent.',
    example: assign('/input_schema/properties/day/pattern', FORMAT_PATTERNS.date),
    check: eachAbility(function* ({ parts }) {
      for (const { pointer, raw, schema } of parts) {
        const { format } = raw;
        if (typeof format !== 'string' || format !== schema.format || KNOWN_FORMATS.includes(format))
          continue;
        if (raw.pattern || raw.enum) continue;
        const pattern = own(FORMAT_PATTERNS, format);
        yield {
          pointer: `${pointer}/format`,
          message: `WordPress does not enforce the format ${quoted(format)}.`,
          fix: pattern
            ? assign(`${pointer}/pattern`, pattern)
            : unset(`${pointer}/format`, 'Check it in the callback, and say it in the description.'),
        };
      }
    }),
  },
  {
    id: 'misplaced-keyword',
    severity: 'warning',
    summary: 'A keyword is misspelt, or stands where it means nothing.',
    why: 'WordPress skips it in silence, so the constraint or the parameter does not exist.',
    example: assign('/input_schema/properties/title/maxLength', 80),
    check: eachAbility(function* (subject) {
      for (const { pointer } of subject.inputRepairs('unknown-keyword')) {
        const [key, parent] = [lastKey(pointer), parentPointer(pointer)];
        const [value, siblings] = [subject.at(pointer), subject.parentOf(pointer)];
        const alias = isObject(value) ? undefined : keywordFor(key, siblings);
        const isTypo = key.length > 4 && !/^(context|\$)/.test(key);
        const meant =
          (alias && !(alias in siblings) && alias) || (isTypo && likelyMeant(key, KNOWN_KEYWORDS));
        if (meant) {
          const message = `${quoted(key)} is not a keyword; did you mean ${meant}?`;
          yield { pointer, message, fix: move(pointer, pointerTo(parent, meant)) };
        } else if (asObject(value).type) {
          const message = `${quoted(key)} looks like a parameter, but stands outside properties.`;
          yield { pointer, message, fix: move(pointer, pointerTo(parent, 'properties', key)) };
        }
      }
      for (const { pointer, message } of subject.inputRepairs('wrong-type-keyword'))
        yield { pointer, message, fix: unset(pointer) };
    }),
  },
  {
    id: 'invalid-example',
    severity: 'error',
    summary: 'An example breaks its schema.',
    why: 'A model copies examples. Anthropic refuses a request in which one is invalid.',
    example: assign('/meta/ai/examples', [{ id: 42, status: 'draft' }]),
    check: eachAbility(function* ({ ability, parts }) {
      const examples = [
        ...ability.card.examples.map(
          ({ input }) => ['/meta/ai/examples', ability.inputSchema, input] as const,
        ),
        ...parts.flatMap(({ pointer, raw }) =>
          (asList(raw.examples) ?? [])
            .slice(0, 5)
            .map((value) => [`${pointer}/examples`, raw, value] as const),
        ),
      ];
      for (const [pointer, schema, value] of examples) {
        const result = checkArguments(schema, value);
        if (result.ok) continue;
        const message = `The example ${quoted(value)} would be refused: ${result.problems[0]}.`;
        yield { pointer, message, fix: unset(pointer, 'Or correct the example.') };
      }
    }),
  },
];

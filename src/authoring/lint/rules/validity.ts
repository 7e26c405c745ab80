import { isEmptyContainer } from '../../../schema/json.js';
import { asList, asNumber } from '../../../schema/php.js';
import { repairSchema } from '../../../schema/repair/repair.js';
import { impliedType, SCALAR_TYPES } from '../fixes.js';
import { eachAbility, type Rule } from '../model.js';
import { append, assign, place, unset } from '../php.js';
import { INPUT, lastKey, parentPointer } from '../subject.js';
import { quoted } from '../wording.js';

const ANY_TYPE = ['string', 'number', 'boolean', 'object', 'array', 'null'];

/** A schema for a place that has none. In the input, an array needs items and a parameter needs words. */
function anyValue(pointer: string, type: string | string[] = ANY_TYPE) {
  if (!pointer.startsWith(INPUT)) return { type };
  return { type, ...(type.includes('array') && { items: { type: SCALAR_TYPES } }), description: '…' };
}

/** Schemas that are not JSON Schema. A client that validates them drops every tool of the server. */
export const VALIDITY_RULES: readonly Rule[] = [
  {
    id: 'schema-over-limits',
    severity: 'error',
    summary: 'A schema is too large or too deep to be read.',
    why: 'The adapter cannot show such a schema to a model, so the ability cannot be a tool.',
    example: assign('/input_schema/properties/layout', { type: 'object' }, 'Check the rest in the callback.'),
    check: eachAbility(function* ({ refusals }) {
      for (const [pointer, message] of refusals)
        yield {
          pointer,
          message,
          fix: assign(pointer, { type: 'object', default: [] }, 'Declare only the top levels.'),
        };
    }),
  },
  {
    id: 'empty-array-as-object',
    severity: 'error',
    summary: 'An empty PHP array stands where a schema needs an object.',
    why: 'PHP writes `array()` as `[]`, and clients then reject the whole tool list. Do not cast `properties` to an object: WordPress fails on that as soon as a property is sent.',
    example: unset('/input_schema/properties'),
    check: eachAbility(function* (subject) {
      for (const { pointer } of subject.repairs('list-for-object')) {
        const key = lastKey(pointer);
        if (key === 'default' || !isEmptyContainer(subject.at(pointer))) continue;
        const fix = key === 'properties' ? unset(pointer) : assign(pointer, anyValue(pointer));
        yield { pointer, message: `${quoted(key)} is sent as [], where clients need an object.`, fix };
      }
    }),
  },
  {
    id: 'invalid-keyword',
    severity: 'error',
    summary: 'A keyword has a value of the wrong kind.',
    why: 'The schema is not valid JSON Schema. A list with gaps in its keys, as `array_filter()` leaves it, is sent as an object.',
    example: assign('/input_schema/properties/page/minimum', 1),
    check: eachAbility(function* (subject) {
      for (const { pointer } of subject.repairs('object-for-list')) {
        const message = `${lastKey(pointer)} has gaps in its keys, so it is sent as an object.`;
        yield { pointer, message, fix: `${place(pointer)} = array_values( ${place(pointer)} );` };
      }
      for (const { pointer } of subject.repairs('text-for-number')) {
        const message = `${lastKey(pointer)} is a number written as text.`;
        yield { pointer, message, fix: assign(pointer, asNumber(subject.at(pointer))) };
      }
      for (const { pointer } of subject.repairs('invalid-keyword')) {
        const message = `${quoted(subject.at(pointer))} is not a usable value for ${lastKey(pointer)}.`;
        yield { pointer, message, fix: unset(pointer) };
      }
      for (const { pointer } of subject.repairs('not-a-schema')) {
        const value = subject.at(pointer);
        if (typeof value === 'boolean') continue;
        const type = ANY_TYPE.concat('integer').find((name) => name === value);
        yield {
          pointer,
          message: `${quoted(value)} is not a schema.`,
          fix: assign(pointer, anyValue(pointer, type)),
        };
      }
    }),
  },
  {
    id: 'unknown-type',
    severity: 'error',
    summary: 'A type is not one of JSON Schema.',
    why: 'Clients reject the schema, and WordPress does not check the value.',
    example: assign('/input_schema/properties/force/type', 'boolean'),
    check: eachAbility((subject) =>
      subject.repairs('unknown-type').map(({ pointer }) => {
        const written = subject.at(pointer);
        const { type = ANY_TYPE, format } = repairSchema({ type: written }).schema ?? {};
        const parent = parentPointer(pointer);
        const lacksItems = [type].flat().includes('array') && !subject.parentOf(pointer).items;
        const hint = [
          ...(format ? [assign(`${parent}/format`, format)] : []),
          ...(lacksItems ? [assign(`${parent}/items`, { type: SCALAR_TYPES })] : []),
        ];
        const fix = [assign(pointer, type), ...hint].join('\n');
        return { pointer, message: `${quoted(written)} is not a JSON Schema type.`, fix };
      }),
    ),
  },
  {
    id: 'boolean-required',
    severity: 'error',
    summary: 'A property has its own `required` flag.',
    why: 'Before 7.1, WordPress lists the flag as it is, and clients reject it. WordPress also ignores it if the parent has a list.',
    example: assign('/input_schema/required', ['id']),
    check: eachAbility((subject) =>
      subject.repairs('boolean-required').map(({ pointer }) => {
        const property = parentPointer(pointer);
        const list = `${parentPointer(parentPointer(property))}/required`;
        const name = lastKey(property);
        const moves = subject.at(pointer) === true && !asList(subject.at(list))?.includes(name);
        const fix = [unset(pointer), ...(moves ? [append(list, name)] : [])].join('\n');
        return { pointer, message: `${quoted(name)} has a required flag; its parent should list it.`, fix };
      }),
    ),
  },
  {
    id: 'dangling-ref',
    severity: 'error',
    summary: 'A `$ref` points at nothing.',
    why: 'Clients cannot compile the schema. WordPress never follows a reference, and 7.1 removes `$defs` from what it lists.',
    example: `$args['input_schema']['properties']['address'] = $address_schema;`,
    check: eachAbility((subject) =>
      subject.repairs('dangling-ref').map(({ pointer }) => ({
        pointer,
        message: `${quoted(subject.at(pointer))} points at nothing in this schema.`,
        fix: [
          ...(subject.parentOf(pointer).type
            ? []
            : [assign(`${parentPointer(pointer)}/type`, impliedType(subject.parentOf(pointer), 'object'))]),
          unset(pointer, 'Put the schema that it meant in its place.'),
        ].join('\n'),
      })),
    ),
  },
  {
    id: 'invalid-default',
    severity: 'warning',
    summary: 'A default breaks its own schema.',
    why: 'A model copies a default into its call, and WordPress then refuses the call.',
    example: unset('/input_schema/properties/status/default'),
    check: eachAbility((subject) =>
      subject.inputRepairs('invalid-default').map(({ pointer }) => ({
        pointer,
        message: `The default ${quoted(subject.at(pointer))} is not a value that its schema allows.`,
        fix: unset(pointer),
      })),
    ),
  },
];

import { distance } from 'fastest-levenshtein';
import { RULES } from '../../../schema/index.js';
import { own, pointerTo } from '../../../schema/json.js';
import { asList } from '../../../schema/php.js';
import { typesOf } from '../../../schema/tree.js';
import { asObject, asStrings } from '../../../util/json.js';
import { eachAbility, type Rule } from '../model.js';
import { assign, comment, place, unset } from '../php.js';
import { INPUT, lastKey, parentPointer, type Subject } from '../subject.js';
import { listed, quoted } from '../wording.js';

const isVariant = (pointer: string): boolean => /\/(anyOf|oneOf|allOf)\/\d+$/.test(pointer);

const plainIfRefused = (name: string): string =>
  RULES.anthropic.propertyName?.test(name)
    ? name
    : name.replace(/\W+/g, '_').replace(/^_|_$/g, '').slice(0, 64) || 'value';

/** The property that a name stands for: in another case or with other separators, or with one slip. */
function propertyMeantBy(name: string, properties: readonly string[]): string | undefined {
  const letters = (text: string) => text.toLowerCase().replace(/[\W_]/g, '');
  const within = (slips: number) =>
    properties.find((each) => distance(letters(each), letters(name)) <= slips);
  return within(0) ?? within(Math.min(2, Math.floor(letters(name).length / 5)));
}

/** Declares the variants' properties at the root, from where the union can then go. */
function withoutRootUnion(subject: Subject, keyword: string): string {
  const pointer = `${INPUT}/${keyword}`;
  const variants = (asList(subject.at(pointer)) ?? []).map(asObject);
  const root = asObject(subject.ability.inputSchema);
  const names = new Map(
    variants.flatMap(({ properties }, at) =>
      Object.keys(asObject(properties)).map((name) => [name, at] as const),
    ),
  );
  const moved = [...names]
    .filter(([name]) => !own(asObject(root.properties), name))
    .map(
      ([name, at]) =>
        `${place(pointerTo(INPUT, 'properties', name))} = ${place(pointerTo(pointer, at, 'properties', name))} + array( 'description' => '…' );`,
    );
  const always = (name: string) =>
    keyword === 'allOf' || variants.every(({ required }) => asStrings(required).includes(name));
  const required = [
    ...new Set([
      ...asStrings(root.required),
      ...variants.flatMap((each) => asStrings(each.required)).filter(always),
    ]),
  ];
  const takesNothing = variants.some((each) => asStrings(each.required).length === 0);
  return [
    ...(root.type ? [] : [assign(`${INPUT}/type`, 'object')]),
    ...moved,
    required.length > 0
      ? assign(`${INPUT}/required`, required)
      : takesNothing
        ? assign(`${INPUT}/default`, [])
        : assign(`${INPUT}/minProperties`, 1),
    unset(pointer, 'Say in the description which go together, and check that in the callback.'),
  ].join('\n');
}

/** Valid schemas that a provider refuses. This adapter repairs them; other servers pass them on. */
export const PORTABILITY_RULES: readonly Rule[] = [
  {
    id: 'array-without-items',
    severity: 'error',
    summary: 'An input array does not say what it holds.',
    why: 'OpenAI refuses the request, and any other model has to guess.',
    example: assign('/input_schema/properties/ids/items', { type: 'integer' }),
    check: eachAbility(function* (subject) {
      for (const { pointer } of subject.inputRepairs('missing-items')) {
        const array = parentPointer(pointer);
        if (isVariant(array) && subject.parentOf(parentPointer(array)).items) continue;
        const type = /(^|_)ids$/.test(lastKey(array)) ? 'integer' : 'string';
        const fix = assign(pointer, { type }, 'Or whatever it holds.');
        yield { pointer: array, message: `The array ${quoted(lastKey(array))} has no items.`, fix };
      }
    }),
  },
  {
    id: 'root-union',
    severity: 'error',
    summary: 'The input has `oneOf`, `anyOf` or `allOf` at its root.',
    why: 'Anthropic and OpenAI refuse the whole request. Declare every property at the root, say in the description which go together, and check that in the callback.',
    example: unset('/input_schema/oneOf'),
    check: eachAbility((subject) =>
      ['oneOf', 'anyOf', 'allOf']
        .filter((keyword) => subject.at(`${INPUT}/${keyword}`) !== undefined)
        .map((keyword) => ({
          pointer: `${INPUT}/${keyword}`,
          message: `Providers refuse ${keyword} at the root of an input.`,
          fix: withoutRootUnion(subject, keyword),
        })),
    ),
  },
  {
    id: 'root-not-object',
    severity: 'warning',
    summary: 'The input is not an object.',
    why: 'A tool takes named arguments, so every adapter has to wrap the value under a name of its own. An object can also gain a parameter later.',
    example: assign(INPUT, { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] }),
    check: eachAbility(function* ({ input }) {
      const types = input ? typesOf(input) : [];
      if (types.length === 0 || types.includes('object')) return;
      const properties = `array( 'value' => ${place(INPUT)} + array( 'description' => '…' ) )`;
      yield {
        pointer: `${INPUT}/type`,
        message: `The input is of type ${types.join(' or ')}, and tools take an object.`,
        fix: `${place(INPUT)} = array( 'type' => 'object', 'properties' => ${properties}, 'required' => array( 'value' ) );`,
      };
    }),
  },
  {
    id: 'property-name',
    severity: 'error',
    summary: 'A property has a name that providers refuse.',
    why: 'Anthropic takes up to 64 letters, digits, underscores, dots and dashes, and fails the whole request otherwise.',
    example: `$args['input_schema']['properties']['post_ids'] = $args['input_schema']['properties']['post ids[]'];`,
    check: eachAbility(function* ({ parts }) {
      for (const { pointer, raw, schema } of parts) {
        for (const name of Object.keys(schema.properties ?? {})) {
          const plain = plainIfRefused(name);
          if (plain === name) continue;
          const [from, to] = [
            pointerTo(pointer, 'properties', name),
            pointerTo(pointer, 'properties', plain),
          ];
          const required = asStrings(raw.required).map(plainIfRefused);
          const relisted = schema.required?.includes(name) ? [assign(`${pointer}/required`, required)] : [];
          const fix = [`${place(to)} = ${place(from)};`, unset(from), ...relisted].join('\n');
          yield { pointer: from, message: `Providers refuse the property name ${quoted(name)}.`, fix };
        }
      }
    }),
  },
  {
    id: 'undeclared-required',
    severity: 'error',
    summary: '`required` names a property that is not declared.',
    why: 'A model cannot know what to send. With `additionalProperties` false, no call can succeed.',
    example: assign('/input_schema/properties/id', { type: 'integer', description: 'The ID of the order.' }),
    check: eachAbility(function* ({ parts }) {
      for (const { pointer, schema } of parts) {
        // A variant may require what its parent declares, and a parent what its variants do.
        const parent = isVariant(pointer) && parts.find((part) => part.schema.anyOf?.includes(schema));
        const holders = [schema, ...(schema.anyOf ?? []), ...(parent ? [parent.schema] : [])];
        const missing = schema.required?.filter((name) => !holders.some((it) => own(it.properties, name)));
        if (!missing?.length) continue;
        const unrequired = Object.keys(schema.properties ?? {}).filter(
          (name) => !schema.required?.includes(name),
        );
        const meant = new Map(missing.map((name) => [name, propertyMeantBy(name, unrequired)]));
        const declared = missing
          .filter((name) => !meant.get(name))
          .map((name) =>
            assign(pointerTo(pointer, 'properties', name), {
              type: /(^|_)id$/.test(name) ? 'integer' : 'string',
              description: '…',
            }),
          );
        const corrected = [...new Set(schema.required?.map((name) => meant.get(name) ?? name))];
        const [guess] = [...meant.values()].filter(Boolean);
        yield {
          pointer: `${pointer}/required`,
          message: `${listed(missing)} must be given, but properties does not declare it${guess ? `; did you mean ${quoted(guess)}?` : '.'}`,
          fix: [...(guess ? [assign(`${pointer}/required`, corrected)] : []), ...declared].join('\n'),
        };
      }
    }),
  },
  {
    id: 'empty-enum-member',
    severity: 'warning',
    summary: 'An enum holds the empty string.',
    why: 'Gemini refuses it. Let a caller leave the parameter out, or give the choice a name such as `none`.',
    example: assign('/input_schema/properties/align/enum', ['none', 'start', 'end']),
    check: eachAbility(({ parts }) =>
      parts
        .filter(({ schema }) => schema.enum?.includes(''))
        .map(({ pointer, raw }) => {
          const members = place(`${pointer}/enum`);
          return {
            pointer: `${pointer}/enum`,
            message: 'Gemini refuses "" as a member of an enum.',
            fix: `${members} = array_values( array_diff( ${members}, array( '' ) ) ); ${comment('Or name it.')}${raw.default === '' ? `\n${unset(`${pointer}/default`)}` : ''}`,
          };
        }),
    ),
  },
];

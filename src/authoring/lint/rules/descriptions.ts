import { CARD_LIMITS } from '../../../catalog/card.js';
import { nameWords } from '../../../catalog/effect.js';
import { clip, HIDDEN_CHARACTERS, stripHidden } from '../../../util/text.js';
import { eachAbility, type Rule } from '../model.js';
import { assign } from '../php.js';
import type { Parameter } from '../subject.js';
import { choicesIn, contentStems, effectOfVerb, listed, quoted } from '../wording.js';

/** Words that any description of any ability could hold. */
const FILLER =
  contentStems(`ability tool function action existing new single specific given available wordpress
  site get gets list return retrieve fetch handle do stuff thing data info information todo tbd description`);

/** In a description this short, one word of its own is not enough. */
const TERSE_LENGTH = 25;

const ABILITY_NAME = /(?<![\w/.-])[a-z0-9-]+\/[a-z0-9]+(?:-[a-z0-9]+)+(?![\w/*-])/g;

const SHORT_LENGTH = 500;

/** Paging, IDs, and the words that mean one thing throughout WordPress. */
const SELF_EVIDENT =
  /^(page|per_page|limit|offset|search|title|name|slug|description|excerpt|email|taxonomy|post_type|(\w+_)?ids?)$/;

const needsWords = ({ name, schema }: Parameter): boolean =>
  !schema.description && !schema.enum && !schema.format && !schema.properties && !SELF_EVIDENT.test(name);

const hasHidden = (text: unknown): text is string =>
  typeof text === 'string' && text.replaceAll('\r', '').search(HIDDEN_CHARACTERS) !== -1;

export const DESCRIPTION_RULES: readonly Rule[] = [
  {
    id: 'thin-description',
    severity: 'warning',
    summary: 'The description says no more than the name.',
    why: 'Search and the model choose by the description. Say what it does, what comes back, and when another ability is the better one.',
    example: assign(
      '/description',
      'Lists orders, newest first, with totals. For one order, use shop/get-order.',
    ),
    check: eachAbility(function* ({ ability, description }) {
      const known = contentStems(ability.name);
      const news = [...contentStems(description)].filter((word) => !known.has(word) && !FILLER.has(word));
      const isTerse = news.length <= (description.length < TERSE_LENGTH ? 1 : 0);
      if (!isTerse || ability.card.useWhen.length > 0 || ability.card.instructions.length > 0) return;
      yield {
        pointer: '/description',
        message: description.trim()
          ? `${quoted(description)} says little more than the name.`
          : 'It has no description.',
        fix: assign('/description', `${description.trim() || '…'} Returns … Use it when …`),
      };
    }),
  },
  {
    id: 'long-description',
    severity: 'warning',
    summary: `The description is over ${CARD_LIMITS.purpose.toLocaleString('en-US')} characters.`,
    why: 'Clients and this adapter cut it there. Move details to the parameters that they are about.',
    example: assign('/meta/ai/use_when', ['The customer asks for money back.']),
    check: eachAbility(function* ({ description }) {
      if (description.length <= CARD_LIMITS.purpose) return;
      yield {
        pointer: '/description',
        message: `It has ${description.length} characters, and a model sees the first ${CARD_LIMITS.purpose}.`,
        fix: assign('/description', clip(description, SHORT_LENGTH), 'Add back what a caller must know.'),
      };
    }),
  },
  {
    id: 'hidden-characters',
    severity: 'warning',
    summary: 'A text holds characters that a person cannot see.',
    why: 'A model reads them and a reviewer does not, which is how instructions are smuggled in. This adapter removes them.',
    example: assign('/description', 'The same text, typed again.'),
    check: eachAbility(function* (subject) {
      const inSchemas = subject.repairs('hidden-characters').map(({ pointer }) => pointer);
      for (const pointer of ['/label', '/description', ...inSchemas]) {
        const text = subject.at(pointer);
        if (hasHidden(text))
          yield {
            pointer,
            message: 'It holds invisible characters.',
            fix: assign(pointer, stripHidden(text)),
          };
      }
    }),
  },
  {
    id: 'unknown-ability-mentioned',
    severity: 'note',
    summary: 'A description sends the agent to an ability that does not exist.',
    why: 'The agent calls it, and loses a turn. It is often a name from before a renaming.',
    example: assign('/description', 'Refunds an order. Find its ID with shop/list-orders.'),
    check: eachAbility(function* ({ ability, description, parameters }, { snapshot, registrations }) {
      const texts = [
        ['/description', description] as const,
        ...parameters.map(
          ({ pointer, schema }) => [`${pointer}/description`, schema.description ?? ''] as const,
        ),
      ];
      // Blocks are named like abilities, so only a name that opens with a verb counts.
      const isUnknown = (name: string) =>
        name.startsWith(`${ability.namespace}/`) &&
        effectOfVerb(nameWords(name)[0]) &&
        !snapshot.get(name) &&
        !registrations.some((other) => other.name === name);
      for (const [pointer, text] of texts) {
        const corrected = text.replace(ABILITY_NAME, (name) => (isUnknown(name) ? '…' : name));
        const unknown = [...new Set(text.match(ABILITY_NAME))].filter(isUnknown);
        if (unknown.length === 0) continue;
        const message = `It mentions ${unknown.join(', ')}, which ${unknown.length > 1 ? 'are' : 'is'} not listed.`;
        yield { pointer, message, fix: assign(pointer, corrected, 'Unless another plugin adds it.') };
      }
    }),
  },
  {
    id: 'undescribed-parameter',
    severity: 'warning',
    summary: 'A parameter has no description.',
    why: 'The model has to guess its format, its unit and what leaving it out does. IDs, paging, common WordPress fields and parameters with an enum or a format are let off.',
    example: assign(
      '/input_schema/properties/after/description',
      'Only orders after this day, as YYYY-MM-DD.',
    ),
    check: eachAbility(({ parameters, description }) => {
      const explained = (name: string) =>
        [name.includes('_') ? name : `"${name}"`, `${name}=`, `\`${name}\``].some((asCode) =>
          description.includes(asCode),
        );
      const bare = parameters.filter((parameter) => needsWords(parameter) && !explained(parameter.name));
      const message = `No description for ${listed(bare.map(({ name }) => name))}.`;
      return bare.map(({ pointer }) => ({ pointer, message, fix: assign(`${pointer}/description`, '…') }));
    }),
  },
  {
    id: 'prose-enum',
    severity: 'warning',
    summary: 'A description lists choices that the schema does not.',
    why: 'With an enum, a strict provider cannot send anything else, and WordPress names the choices when it refuses a value.',
    example: assign('/input_schema/properties/order/enum', ['asc', 'desc']),
    check: eachAbility(function* ({ parts }) {
      for (const { pointer, raw, schema } of parts) {
        const isFreeText =
          schema.type === 'string' && !raw.enum && !raw.pattern && !raw.format && !schema.anyOf;
        const choices = isFreeText && typeof raw.description === 'string' ? choicesIn(raw.description) : [];
        // What the description of an ID lists are the kinds of thing that it may name.
        if (
          choices.length === 0 ||
          /(\/|_)id$/.test(pointer) ||
          (raw.default && !choices.includes(String(raw.default)))
        )
          continue;
        const message = `The description lists ${listed(choices)}, and the schema allows any text.`;
        yield { pointer, message, fix: assign(`${pointer}/enum`, choices) };
      }
    }),
  },
];

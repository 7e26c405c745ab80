import { nameWords } from '../../../catalog/effect.js';
import { toolName } from '../../../catalog/names.js';

import { eachAbility, type Rule } from '../model.js';
import { assign, register } from '../php.js';
import { shrinkingFix } from '../shrink.js';
import { INPUT } from '../subject.js';
import { quoted } from '../wording.js';

/** Codex strips the descriptions from a schema past about this size. */
const MAX_SCHEMA_CHARACTERS = 5000;

/** Past this, not even `mcp__x__` fits in front within 64 characters. */
const MAX_NAME_LENGTH = 56;

const SAYS_NOTHING =
  /^(do|run|exec|execute|handle|handler|process|manage|action|main|misc|util|utils|helper|stuff|thing|things|data|my|it|v?\d+)$/;

export const SIZE_AND_NAME_RULES: readonly Rule[] = [
  {
    id: 'large-schema',
    severity: 'warning',
    summary: `The input schema is over ${MAX_SCHEMA_CHARACTERS.toLocaleString('en-US')} characters.`,
    why: 'Some clients strip the descriptions from a schema of this size, and every call pays for reading it. List only the top level of a large part, check the rest in the callback, and offer a read that describes it.',
    example: assign('/input_schema/properties/fields', {
      type: 'object',
      description: 'See shop/get-field-types.',
    }),
    check: eachAbility(function* (subject, { countTokens }) {
      const { input, parameters } = subject;
      const text = JSON.stringify(input ?? {});
      if (text.length <= MAX_SCHEMA_CHARACTERS) return;
      const [largest] = parameters
        .map((parameter) => ({ ...parameter, size: JSON.stringify(parameter.schema).length }))
        .sort((a, b) => b.size - a.size);
      const share =
        largest && `; ${quoted(largest.name)} is ${Math.round((100 * largest.size) / text.length)}% of it`;
      yield {
        pointer: INPUT,
        message: `The schema costs about ${countTokens(text)} tokens${share ?? ''}.`,
        fix: shrinkingFix(subject, MAX_SCHEMA_CHARACTERS),
      };
    }),
  },
  {
    id: 'long-name',
    severity: 'warning',
    summary: `As a tool, the name is over ${MAX_NAME_LENGTH} characters.`,
    why: "Clients put the server's name in front and allow 64 in all, so they refuse or cut such a name. This adapter cuts names at `--max-name-length` and ends them in a hash.",
    example: register('shop/list-overdue-invoices'),
    check: eachAbility(function* ({ ability: { name } }) {
      const excess = name.length + 1 - MAX_NAME_LENGTH;
      if (excess <= 0) return;
      const message = `No client's prefix fits before it within 64 characters; here it is cut to ${toolName(name)}.`;
      yield { pointer: '/name', message, fix: register('…/…', `Shorter by ${excess} or more.`) };
    }),
  },
  {
    id: 'vague-name',
    severity: 'warning',
    summary: 'The name does not say what the ability does.',
    why: 'The name is the first thing that search and the model read. Use a verb and its object.',
    example: register('shop/refund-order'),
    check: eachAbility(function* ({ ability: { name, namespace } }) {
      if (!nameWords(name).every((word) => SAYS_NOTHING.test(word))) return;
      const message = 'The name says neither what is done nor to what.';
      yield { pointer: '/name', message, fix: register(`${namespace}/verb-object`) };
    }),
  },
];

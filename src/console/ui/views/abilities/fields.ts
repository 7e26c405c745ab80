import { parseJson } from '../../../../schema/json.js';
import type { JsonSchema } from '../../../../schema/model.js';

export interface Field {
  readonly name: string;
  readonly schema: JsonSchema;
  readonly required: boolean;
  /** With `choice` and `json`, what is entered is JSON. */
  readonly kind: 'text' | 'number' | 'choice' | 'json';
  readonly choices: readonly unknown[];
}

/** The fields of a form for an input, or undefined if only JSON can express it. */
export function fieldsOf(input: JsonSchema | undefined): Field[] | undefined {
  if (!input) return [];
  const properties = Object.entries(input.properties ?? {});
  const isOpenEnded = properties.length === 0 && input.additionalProperties !== false;
  if (input.anyOf || isOpenEnded) return undefined;
  const fields = properties.map(([name, schema]): Field => {
    const types = [schema.type ?? []].flat().filter((type) => type !== 'null');
    const choices = schema.enum ?? (String(types) === 'boolean' ? [true, false] : []);
    const plain = String(types) === 'string' ? 'text' : /^(integer|number)$/.test(String(types)) && 'number';
    const kind = choices.length > 0 ? 'choice' : plain || 'json';
    return { name, schema, kind, choices, required: input.required?.includes(name) ?? false };
  });
  return fields.sort((a, b) => Number(b.required) - Number(a.required));
}

/**
 * The input as JSON text. An empty field is left out, and what is no JSON goes as text, so that the adapter
 * judges it as it would an agent's. Nothing is parsed and written again, which could round a number.
 */
export function inputText(fields: readonly Field[], entered: ReadonlyMap<string, string>): string {
  const members = fields.flatMap(({ name, kind }) => {
    const text = entered.get(name);
    if (!text) return [];
    const isJson = kind !== 'text' && parseJson(text) !== undefined;
    return `  ${JSON.stringify(name)}: ${isJson ? text.trim() : JSON.stringify(text)}`;
  });
  return members.length > 0 ? `{\n${members.join(',\n')}\n}` : '';
}

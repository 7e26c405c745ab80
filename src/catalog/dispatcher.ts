import { asObject, asStrings, type JsonObject } from '../util/json.js';
import { nameWords } from './effect.js';

const NAMES_A_TARGET = /^(target_?)?(ability|tool)(_?(name|id|slug))?$/i;
const MAY_NAME_A_TARGET = /^(name|id|slug|target|action|operation|method)$/i;
const HOLDS_ARGUMENTS = /^((ability|tool)_?)?(input|parameters|params|arguments|args|payload)(_?json)?$/i;
const RUNS = new Set(['call', 'dispatch', 'execute', 'exec', 'invoke', 'proxy', 'run']);
const SPEAKS_OF_ABILITIES = /\b(abilit(y|ies)|tools?)\b/i;

/**
 * A dispatcher takes the name of another ability and free-form arguments for it, at the top of its input or in
 * each item of a batch.
 */
export function isDispatcher(name: string, description: string, inputSchema: unknown): boolean {
  const dispatches = (schema: unknown): boolean => {
    const keys = Object.keys(asObject(asObject(schema).properties));
    if (!keys.some((key) => NAMES_A_TARGET.test(key) || HOLDS_ARGUMENTS.test(key))) return false;
    const words = nameWords(name);
    const runs = words.some((word) => RUNS.has(word));
    const context = `${words.join(' ')} ${description}`;
    const properties = propertiesOf(schema);
    const takesArguments = properties.some(([key, value]) => HOLDS_ARGUMENTS.test(key) && isFreeForm(value));
    return properties.some(([key, value]) => {
      if (!asStrings(value.type ?? 'string').includes('string')) return false;
      if (NAMES_A_TARGET.test(key)) return takesArguments || (runs && /ability/i.test(key));
      if (!takesArguments || !MAY_NAME_A_TARGET.test(key) || value.enum) return false;
      return asStrings([value.description, runs && context]).some((text) => SPEAKS_OF_ABILITIES.test(text));
    });
  };
  return (
    dispatches(inputSchema) || propertiesOf(inputSchema).some(([, { items }]) => items && dispatches(items))
  );
}

function propertiesOf(schema: unknown): [string, JsonObject][] {
  return Object.entries(asObject(asObject(schema).properties)).map(([key, value]) => [key, asObject(value)]);
}

function isFreeForm(schema: JsonObject): boolean {
  return propertiesOf(schema).length === 0 && !schema.enum;
}

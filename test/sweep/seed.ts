import type { JsonObject } from '../../src/util/json.js';
import type { Client, Offered } from './client.js';
import { requiredOf, type Source, valueFor } from './inputs.js';
import { randomFrom } from './random.js';
import { Records } from './records.js';

const LISTS = /[/-](list|query|search)(-|$)|\/get-.*s$/;
const CREATES = /[/-](create|add|insert)(-|$)/;
/** Many creates need one of these, and do not say so. */
const MAIN_FIELDS = /^(name|title|code|email|content|description|note)$/;

/** Makes records with the plugin's own creates, and finds those that the site has with its lists. */
export async function seedRecords(client: Client, abilities: Offered[], seed: string): Promise<Records> {
  const records = new Records();
  // A parent has a shorter name than its children, and must exist before them.
  const ordered = abilities.toSorted((a, b) => a.name.split('-').length - b.name.split('-').length);
  const lists = ordered.filter(({ name, effect }) => effect === 'read' && LISTS.test(name));
  const creates = ordered.filter(({ name, effect }) => effect === 'write' && CREATES.test(name));

  for (const ability of lists)
    for (const { input } of records.targetsOf(ability)) {
      // A list gives only the main fields by itself, and the fullest record could then not be told.
      const whole = ability.schema.properties?._fields && { _fields: ['*'] };
      const { result } = await client.read(ability.name, { ...input, ...whole });
      records.add(ability, input, result);
    }

  for (const ability of creates) {
    const { schema, name } = ability;
    const source: Source = {
      random: randomFrom(`${seed} seed ${name}`),
      idFor: (parameter) => records.idFor(ability, parameter),
    };
    const [{ input: parent }] = records.targetsOf(ability);
    const main: JsonObject = {};
    for (const [key, field] of Object.entries(schema.properties ?? {}))
      if (MAIN_FIELDS.test(key)) main[key] = valueFor(field, key, undefined, source);
    // Each attempt has other texts, since a plugin may refuse one with markup or a backslash.
    for (const more of [main, {}, {}, {}, {}]) {
      const input = { ...requiredOf(schema, source), ...more, ...parent };
      const { answer } = await client.write(ability, { input });
      records.add(ability, parent, answer.result);
      if (!answer.isError) break;
    }
  }
  await client.restart();
  return records;
}

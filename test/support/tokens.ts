import { countPlainText } from '../../src/results/o200k.js';

/** o200k tokens, of a text or of a value as minified JSON. */
export const tokens = (value: unknown) =>
  countPlainText(typeof value === 'string' ? value : JSON.stringify(value));

/** What a client gives its model on connecting. */
export async function openingTokens(client) {
  return {
    tools: tokens((await client.listTools()).tools),
    instructions: tokens(client.getInstructions() ?? ''),
  };
}

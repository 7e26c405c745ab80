import { tokens } from '../support/tokens.js';

export interface Exchange {
  readonly tool: string;
  readonly args: object;
  readonly text: string;
}

/**
 * Stands for an agent in a new conversation, who knows the right ability when it is shown. It searches first, asks for
 * more hits or for the input's schema if it must, and confirms when told to. Every call counts.
 */
export function scriptedAgent(callTool: (tool: string, args: object) => Promise<{ text: string }>) {
  const exchanges: Exchange[] = [];
  const shown = new Map<string, { effect: string; input?: string }>();
  const call = async (tool: string, args: object) => {
    const { text } = await callTool(tool, args);
    exchanges.push({ tool, args, text });
    return JSON.parse(text);
  };

  async function find(query: string, name: string) {
    for (const limit of [undefined, 20]) {
      if (shown.has(name)) break;
      for (const hit of (await call('search_abilities', { query, limit })).results) shown.set(hit.name, hit);
    }
    const hit = shown.get(name);
    if (!hit) throw new Error(`"${query}" does not find ${name}.`);
    if (!hit.input) await call('describe_abilities', { names: [name] });
    shown.set(name, { ...hit, input: 'known' });
    return hit.effect;
  }

  return {
    exchanges,
    tokens: () => exchanges.reduce((sum, { args, text }) => sum + tokens(args) + tokens(text), 0),
    /** A list for `input` is sent as `inputs`. Gives the result, with the `change` beside it. */
    async run(query: string, name: string, input?: object, more = {}) {
      const tool = `run_${await find(query, name)}_ability`;
      const args = { name, [Array.isArray(input) ? 'inputs' : 'input']: input, ...more };
      const first = await call(tool, args);
      const { result, change, error } = first.error?.confirm
        ? await call(tool, { ...args, _confirm: first.error.confirm })
        : first;
      if (error) throw new Error(`${name}: ${error.message}`);
      return { ...result, change };
    },
  };
}

export type Run = ReturnType<typeof scriptedAgent>['run'];

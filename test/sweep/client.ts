import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonSchema } from '../../src/schema/index.js';
import { type Agent, connectAgent } from '../support/agent.js';
import { answerWith, type Exchange, startProxy } from '../support/proxy.js';
import type { Site } from '../wordpress/site.js';
import type { Fault } from './faults.js';

export interface Offered {
  name: string;
  effect: string;
  schema: JsonSchema;
}

/** An agent that uses only the MCP tools, and reaches the site through a proxy that can fail. */
export async function connectClient(site: Site, routes: string[], packs?: string[]) {
  let nextFault: Fault | undefined;
  let writesSent = 0;
  /** Until a trial's first write the site is as it was saved, so a read that an earlier trial made has the same answer. */
  let isAsSaved = false;
  const savedAnswers = new Map<string, Awaited<ReturnType<Exchange['forward']>>>();
  async function answerAsSaved({ request, response, target, forward }: Exchange) {
    const key = JSON.stringify([request.method, target.replace(/&_uncached=[\w-]+/, ''), request.headers]);
    const answer = savedAnswers.get(key) ?? (await forward());
    if (isAsSaved) savedAnswers.set(key, answer);
    response.writeHead(answer.status, answer.headers).end(answer.body);
  }
  const proxy = await startProxy(site.url, (exchange) => {
    // After a write the adapter looks at a page, only to advise on caches. Rendering it would take a third of the time.
    const { request, target } = exchange;
    if (writesSent > 0 && !request.headers.authorization && !target.includes('rest_route'))
      return answerWith(200, '')(exchange);
    if (/^(GET|HEAD|OPTIONS)$/.test(request.method ?? ''))
      return isAsSaved ? answerAsSaved(exchange) : exchange.pass();
    isAsSaved = false;
    const fault = nextFault;
    nextFault = undefined;
    writesSent++;
    return fault ? fault.apply(exchange) : exchange.pass();
  });
  const [stateDir, firstState] = ['state', 'first-state'].map((name) => join(site.contentDir, '..', name));
  const settings = { stateDir, routes, packs, refresh: 86_400, maxResultTokens: 1_000_000 };
  // Connecting waits for the catalogue. A read in the background could meet a site that is being restored.
  const connect = () => connectAgent({ site, url: proxy.url, settings });
  await (await connect()).close();
  cpSync(stateDir, firstState, { recursive: true });
  let agent: Agent = await connect();

  return {
    read: (name: string, input: object = {}) => agent.call('run_read_ability', { name, input }),

    siteIsAsSaved() {
      isAsSaved = true;
    },

    /** Says yes to a confirmation, and moves to the destructive tool when the answer names it. */
    async write({ name, effect }: Omit<Offered, 'schema'>, args: object, fault?: Fault) {
      [nextFault, writesSent] = [fault, 0];
      let tool = `run_${effect}_ability`;
      let answer = await agent.call(tool, { name, ...args });
      const wasHeldBack = writesSent === 0 || answer.error?.code === 'wrong_tool';
      if (wasHeldBack && answer.error?.hint?.includes('run_destructive_ability')) {
        tool = 'run_destructive_ability';
        answer = await agent.call(tool, { name, ...args });
      }
      const _confirm = answer.error?.confirm;
      if (_confirm) answer = await agent.call(tool, { name, ...args, _confirm });
      nextFault = undefined;
      // These would mean that the sweep is broken, and would pass for writes that changed nothing.
      if (/^There is no ability|could not be read just now/.test(answer.error?.message))
        throw new Error(answer.text);
      return { answer, wasConfirmed: Boolean(_confirm), wasSent: writesSent > 0 };
    },

    async abilities(): Promise<Offered[]> {
      const offered: Offered[] = [];
      let cursor: string | undefined;
      do {
        const page = await agent.call('search_abilities', { limit: 50, cursor });
        if (page.isError) throw new Error(page.text);
        const names = page.results.map(({ name }) => name);
        const { abilities } = await agent.call('describe_abilities', { names });
        for (const { name, effect, input_schema = {} } of abilities) {
          // Of an input with several forms, the first is swept.
          const [schema] = input_schema.properties
            ? [input_schema]
            : (input_schema.oneOf ?? input_schema.anyOf ?? [{}]);
          offered.push({ name, effect, schema });
        }
        cursor = page.next_cursor;
      } while (cursor);
      return offered.sort((a, b) => (a.name < b.name ? -1 : 1));
    },

    /** Starts the adapter again without what it has learnt since, such as new ids or that the site is failing. */
    async restart() {
      await agent.close();
      rmSync(stateDir, { recursive: true, force: true, maxRetries: 3 });
      cpSync(firstState, stateDir, { recursive: true });
      agent = await connect();
    },

    async close() {
      await agent.close();
      proxy.close();
    },
  };
}

export type Client = Awaited<ReturnType<typeof connectClient>>;

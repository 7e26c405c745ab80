import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect } from 'vitest';
import { type AgentOptions, connectAgent } from '../support/agent.js';
import { useSite } from '../support/lifetime.js';
import { PIXEL, paragraph, php } from '../wordpress/samples.js';
import type { SiteOptions } from '../wordpress/site.js';

export const BOTH_WAYS = [
  ['without the companion', false],
  ['with the companion', true],
] as const;

export { PIXEL, paragraph, php };

/** An agent with short ways to run a built-in ability that must succeed, or must be refused. */
export async function connectWriter(options: AgentOptions) {
  const agent = await connectAgent(options);
  const change = async (name: string, input?: object, more?: object) => {
    const answer = await agent.run(`wp/${name}`, input, more);
    expect(answer.error).toBeUndefined();
    return answer;
  };
  return {
    ...agent,
    change,
    must: async (name: string, input?: object, more?: object) => (await change(name, input, more)).result,
    async refused(name: string, input?: object, more?: object) {
      const { error, result } = await agent.run(`wp/${name}`, input, more);
      expect(result).toBeUndefined();
      return error;
    },
    /** Takes the destructive tool only if the undo needs it. */
    async undo(id: string) {
      const request = { name: 'wp/undo-change', input: { change: id } };
      const answer = await agent.call('run_write_ability', request);
      if (answer.error?.code !== 'wrong_tool') return answer;
      const { error } = await agent.call('run_destructive_ability', request);
      return agent.call('run_destructive_ability', { ...request, _confirm: error.confirm });
    },
  };
}

export type Writer = Awaited<ReturnType<typeof connectWriter>>;

/** A site with the workshop plugin, an agent for its administrator and its author, and ways round the adapter. */
export function useWorkshop(options: SiteOptions) {
  const site = useSite({
    fixture: false,
    mustUse: [fileURLToPath(new URL('workshop.php', import.meta.url))],
    ...options,
  });
  const agents = {} as Record<'admin' | 'author', Writer>;
  beforeAll(async () => {
    [agents.admin, agents.author] = await Promise.all(
      ['admin', 'author'].map((user) => connectWriter({ site, user })),
    );
  });
  afterAll(() => Promise.all(Object.values(agents).map((agent) => agent.close())));

  const seedMany = (posts: object[]) => {
    const rows = posts.map((fields) => ({
      post_title: 'A post',
      post_status: 'publish',
      post_author: site.users.author.id,
      ...fields,
    }));
    return site.php<number[]>(`kses_remove_filters(); wp_defer_term_counting( true );
      return array_map( fn( $row ) => wp_insert_post( wp_slash( $row ), true ), ${php(rows)} );`);
  };
  return {
    site,
    agents,
    /** Stores posts unfiltered and without a revision. By default they are published, and the author's. */
    seedMany,
    seed: async (fields: object = {}) => (await seedMany([fields]))[0],
    // biome-ignore lint/suspicious/noExplicitAny: a row of the posts table
    row: (id: number) => site.php<any>(`return get_post( ${id}, ARRAY_A );`),
    visit: async (path: string) => {
      const response = await fetch(new URL(path, `${site.url}/`));
      return { status: response.status, text: await response.text() };
    },
  };
}

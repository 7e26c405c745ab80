import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll } from 'vitest';
import { connectWriter, type Writer } from '../abilities/support.js';
import type { Site } from '../wordpress/site.js';

export const here = (file: string) => fileURLToPath(new URL(file, import.meta.url));

/** Agents for the administrator and the editor. The object is filled in before the tests run. */
export function useAgents(site: Site) {
  const agents = {} as Record<'admin' | 'editor', Writer>;
  beforeAll(async () => {
    [agents.admin, agents.editor] = await Promise.all(
      ['admin', 'editor'].map((user) => connectWriter({ site, user })),
    );
  });
  afterAll(() => Promise.all(Object.values(agents).map((agent) => agent.close())));
  return agents;
}

import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { type Site, type SiteOptions, startSite } from '../wordpress/site.js';
import { type AgentOptions, connectAgent, tempDir } from './agent.js';

/** A real WordPress for the tests of a file or a suite. The object is filled in before they run. */
export function useSite(options?: SiteOptions) {
  const site = {} as Site;
  beforeAll(async () => {
    Object.assign(site, await startSite(options));
  });
  afterAll(() => site.stop?.());
  return site;
}

/** An agent that is closed when the test ends. */
export async function agentFor(options: AgentOptions) {
  const agent = await connectAgent(options);
  onTestFinished(agent.close);
  return agent;
}

/** A folder that is removed when the test ends. */
export function scratchDir() {
  const folder = tempDir();
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(content: unknown, name = 'file.json') {
  const path = join(scratchDir(), name);
  writeFileSync(
    path,
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return path;
}

/** The names of the abilities whose run route WordPress was asked for. */
export const runsOn = (site: Site) =>
  site.requests().flatMap(({ route }) => /\/abilities\/(.+)\/run$/.exec(route)?.[1] ?? []);

import type { Agent } from '../support/agent.js';

/** What a person would be asked before a call, which the plain write tool must have refused. */
export async function questionFor({ call }: Agent, name: string, input: object): Promise<string> {
  const plain = await call('run_write_ability', { name, input });
  if (plain.error?.code !== 'wrong_tool') throw new Error(`It was not held back: ${plain.text}`);
  return (await call('run_destructive_ability', { name, input })).error.plan;
}

/** Runs a write through the destructive tool, and says yes if asked. */
export async function confirmed({ call }: Agent, name: string, input: object) {
  const asked = await call('run_destructive_ability', { name, input });
  const _confirm = asked.error?.confirm;
  return _confirm ? call('run_destructive_ability', { name, input, _confirm }) : asked;
}

export const undo = (agent: Agent, { change }: { change: string }) =>
  confirmed(agent, 'wp/undo-change', { change });

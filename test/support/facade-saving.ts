import { DEFAULTS } from '../../src/config/schema.js';
import { planFacades } from '../../src/surfaces/facades/plan.js';
import { connectAgent } from './agent.js';
import { tokens } from './tokens.js';

/** The tokens of the facades over a catalogue, and of the same abilities as tools of their own. */
export async function facadeSaving(catalog: string[]) {
  const merged = await connectAgent({ settings: { catalog, surface: 'facades' } });
  const planned = planFacades((await merged.adapter.session().view()).abilities, {}, DEFAULTS.maxTools);
  const include = planned.flatMap(({ actions }) => actions.map(({ ability }) => ability.name));
  const apart = await connectAgent({ settings: { catalog, surface: 'direct', include } });
  const lastTools = async ({ client }, count: number) =>
    tokens((await client.listTools()).tools.slice(-count));
  const saving = {
    covered: include.length,
    facades: await lastTools(merged, planned.length),
    direct: await lastTools(apart, include.length),
  };
  await Promise.all([merged.close(), apart.close()]);
  return saving;
}

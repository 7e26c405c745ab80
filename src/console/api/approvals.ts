import * as z from 'zod';
import { acceptDrift, driftDecision } from '../../settings/drift.js';
import { AdapterError } from '../../util/errors.js';
import { CLIENT, endpoint } from './endpoint.js';

const verdict = z.enum(['approved', 'refused']);

export const approvals = endpoint({}, async (workbench) => {
  const { settings, services } = workbench.adapter;
  const [pending, approved] = await Promise.all([
    services.approvals.pending(),
    services.approvals.approved(),
  ]);
  const calls = [
    ...pending.map((call) => ({ ...call, approved: false })),
    ...approved.map((call) => ({ ...call, approved: true })),
  ];
  return {
    calls: calls.sort((a, b) => a.time.localeCompare(b.time) || a.id.localeCompare(b.id)),
    drift: settings.lock
      ? workbench.held.map(({ before, ...drift }) => ({
          ...drift,
          after: { effect: drift.after.effect, digest: drift.after.digest },
        }))
      : undefined,
    refusalObstacle: workbench.switches.obstacle('ability'),
  };
});

export const decideCall = endpoint({ id: z.string(), verdict }, async ({ adapter }, input) => {
  await adapter.services.approvals.decide(input.id, input.verdict, CLIENT);
  return {};
});

export const withdrawApproval = endpoint({ id: z.string() }, async ({ adapter }, { id }) => {
  await adapter.services.approvals.withdraw(id, CLIENT);
  return {};
});

/** `digest` names the definition that the person saw, so a change since then is never accepted unseen. */
export const decideDrift = endpoint(
  { verdict, changes: z.array(z.object({ site: z.string(), name: z.string(), digest: z.string() })) },
  async (workbench, input) => {
    const { config, settings } = workbench.adapter;
    const { held } = workbench;
    const chosen = input.changes.map(({ site, name, digest }) => {
      const drift = held.find((each) => each.site === site && each.name === name);
      if (drift?.after.digest === digest) return drift;
      throw new AdapterError('drift_not_found', 'That change has been decided, or has changed again.', {
        hint: 'Nothing was saved. Look at it once more.',
      });
    });
    if (input.verdict === 'refused') for (const drift of chosen) workbench.refuse(drift);
    else if (settings.lock) await acceptDrift(settings.lock, chosen);
    config.reload();
    for (const drift of chosen)
      await workbench.adapter.recordDecision(drift.site, {
        client: CLIENT,
        ...driftDecision(drift, input.verdict),
      });
    return {};
  },
);

import type { Snapshot } from '../catalog/snapshot.js';
import { View } from '../policy/view.js';
import { type WriteGuard, writeGuard } from '../sources/write-guard.js';
import type { Call, PipelineStep } from './call.js';
import { withStepEffects } from './writes/step-policy.js';

const isUnguardedWrite = ({ ability }: Call): boolean => ability.effect !== 'read' && !ability.origin.guarded;

/** Asks for wp-admin's switches without waiting, so that the answer comes while the write is being planned. */
export async function askForSwitches(call: Call): Promise<void> {
  if (!isUnguardedWrite(call)) return;
  const { catalog } = call.site;
  if (!call.request.dryRun) {
    catalog.switches({ isElsewhere: Boolean(call.ability.origin.server) }).catch(() => {});
    return;
  }
  // A dry run shows stored values and sends no write that the companion plugin could refuse, so it has to wait.
  const { snapshot } = await catalog.switches({ isRead: true });
  if (snapshot !== call.view.snapshot) judgeAgain(call, snapshot);
}

/** Holds each request of a write to the switches that wp-admin has when that request is sent. */
export const guardWrites: PipelineStep = (call, next) =>
  isUnguardedWrite(call) ? writeGuard.run(guardOf(call), () => next(call)) : next(call);

function guardOf(call: Call): WriteGuard {
  return {
    async permit(need) {
      const { snapshot, until } = await call.site.catalog.switches(need);
      if (snapshot !== call.view.snapshot) judgeAgain(call, snapshot);
      return { until, switchesTag: snapshot.facts.companion?.switchesTag };
    },
  };
}

function judgeAgain(call: Call, snapshot: Snapshot): void {
  const { site, ability, items, write } = call;
  const view = new View({ ...call.view.caller, snapshot });
  view.requireVisible(ability, ['switched-off']);
  if (write) withStepEffects({ ...call, view }, write.plans);
  // A source may have switches of its own, such as those of REST namespaces.
  site.prepare(ability, items[0]?.input, snapshot);
}

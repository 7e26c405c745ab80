import type { Snapshot } from '../catalog/snapshot.js';
import { View } from '../policy/view.js';
import { type WriteGuard, writeGuard } from '../sources/write-guard.js';
import type { Call, Step } from './call.js';

/** Holds each request of a write to the switches that wp-admin has when that request is sent. */
export const guardWrites: Step = (call, next) => {
  const { effect, origin } = call.ability;
  if (effect === 'read' || origin.guarded) return next(call);
  // Asked now, so that the answer comes while the write is being planned.
  call.site.catalog.switches({ isElsewhere: Boolean(origin.server) }).catch(() => {});
  return writeGuard.run(guardOf(call), () => next(call));
};

function guardOf(call: Call): WriteGuard {
  return {
    async permit(need) {
      const { snapshot, until } = await call.site.catalog.switches(need);
      if (snapshot !== call.view.snapshot) judgeAgain(call, snapshot);
      return { until, switchesTag: snapshot.facts.companion?.switchesTag };
    },
  };
}

function judgeAgain({ site, view, ability, input }: Call, snapshot: Snapshot): void {
  new View({ ...view.caller, snapshot }).requireVisible(ability, ['switched-off']);
  // A source may have switches of its own, such as those of REST namespaces.
  site.prepare(ability, input, snapshot);
}

import * as z from 'zod';
import { switchDecision } from '../../calls/audit/switch-log.js';
import type { Ability } from '../../catalog/ability.js';
import { decide } from '../../policy/decide.js';
import type { View } from '../../policy/view.js';
import { namesExactly } from '../../settings/switches.js';
import { AdapterError } from '../../util/errors.js';
import { byName, find, rowOf } from './abilities.js';
import { CLIENT, endpoint, viewpoint } from './endpoint.js';
import { namespaceSwitches, requireNamespace } from './routes.js';

export interface SwitchState {
  readonly on: boolean;
  /** What holds it off, where that is not its own entry in the config. */
  readonly lock?: 'wp-admin' | 'pattern' | 'group' | undefined;
}

function abilitySwitch(ability: Ability, { caller }: View): SwitchState {
  if (!decide(ability, caller, ['switched-off']).visible) return { on: false, lock: 'wp-admin' };
  const entries = caller.layers[0]?.exclude.filter((term) => term.matches(ability)) ?? [];
  if (caller.layers[0]?.disableGroups.some((term) => term.matches(ability)))
    return { on: false, lock: 'group' };
  const byPattern = entries.some(({ pattern }) => pattern.exact === undefined);
  return { on: entries.length === 0, lock: byPattern ? 'pattern' : undefined };
}

function groupSwitch(name: string, members: readonly Ability[], view: View): SwitchState {
  if (members.every((member) => abilitySwitch(member, view).lock === 'wp-admin'))
    return { on: false, lock: 'wp-admin' };
  const entries = view.caller.layers[0]?.disableGroups ?? [];
  return { on: !entries.some(({ source }) => namesExactly('group', source, name)) };
}

export const access = endpoint(viewpoint, async (workbench, input) => {
  const { view } = await workbench.look(input);
  const { adapter, switches } = workbench;
  const abilities = byName(view.snapshot.abilities);
  const groups = [...new Set(abilities.flatMap((ability) => ability.groups))].sort();
  return {
    obstacles: {
      ability: switches.obstacle('ability'),
      group: switches.obstacle('group'),
      routes: switches.obstacle('routes'),
    },
    namespaces: namespaceSwitches(view.snapshot, adapter.settings.routes),
    warnings: [...adapter.startupWarnings, ...adapter.review(view)],
    abilities: abilities.map((ability) => ({ ...rowOf(ability, view), ...abilitySwitch(ability, view) })),
    groups: groups.map((name) => {
      const members = abilities.filter((ability) => ability.groups.includes(name));
      const { description } = view.snapshot.facts.categories.find(({ slug }) => slug === name) ?? {};
      const visible = view.groups.get(name) ?? 0;
      return { name, description, size: members.length, visible, ...groupSwitch(name, members, view) };
    }),
  };
});

export const setSwitch = endpoint(
  { site: viewpoint.site, kind: z.enum(['ability', 'group', 'routes']), name: z.string(), on: z.boolean() },
  async (workbench, { site, kind, name, on }) => {
    const { view } = await workbench.look({ site });
    // Only what exists is written, so no request can put a pattern into the file.
    const existing = {
      ability: () => find(view, name).name,
      group: () => findGroup(view, name),
      routes: () => requireNamespace(view.snapshot, name),
    };
    const target = existing[kind]();
    workbench.switches.set(kind, target, on);
    await workbench.adapter.recordDecision(site, { client: CLIENT, ...switchDecision(kind, target, on) });
    return {};
  },
);

function findGroup({ snapshot }: View, name: string): string {
  if (snapshot.abilities.some(({ groups }) => groups.includes(name))) return name;
  throw new AdapterError('group_not_found', 'There is no such group.');
}

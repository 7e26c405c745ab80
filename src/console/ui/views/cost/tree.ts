import type { Output } from '../../api.js';
import { abilityHref, hrefTo } from '../../route.js';

type Costed = Output<'costs'>['abilities'][number];

export const LEVELS = ['plugin', 'group', 'name'] as const;

export interface CostNode {
  readonly name: string;
  readonly href: string;
  readonly tokens: number;
  readonly abilities: number;
  readonly children: readonly CostNode[];
}

/** Plugins, their groups and their abilities, from `depth` down. The costliest come first. */
export function costTree(abilities: readonly Costed[], depth: number): CostNode[] {
  const level = LEVELS[depth];
  if (!level) return [];
  return [...Map.groupBy(abilities, (ability) => ability[level])]
    .map(([name, members]) => {
      const { plugin, group } = members[0] as Costed;
      return {
        name,
        href:
          level === 'name'
            ? abilityHref(name, 'schema')
            : hrefTo('cost', level === 'plugin' ? { plugin } : { plugin, group }),
        tokens: members.reduce((sum, { tokens }) => sum + tokens, 0),
        abilities: members.length,
        children: costTree(members, depth + 1),
      };
    })
    .sort((a, b) => b.tokens - a.tokens);
}

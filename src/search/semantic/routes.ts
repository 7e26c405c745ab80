import type { Ability } from '../../catalog/ability.js';
import { best } from '../best.js';
import { toVector, type Vector } from './vector.js';

/** Up to this many abilities, every vector is compared with the query. */
export const MOST_UNROUTED = 5000;
/** Routing narrows to about this many. */
const ROUTING_BUDGET = 2000;
const MOST_ROUTES = 500;

/** The abilities of one plugin that share a group or a tag. */
export interface Route {
  readonly name: string;
  readonly positions: readonly number[];
  readonly centre: Vector;
}

export function* buildRoutes(
  abilities: readonly Ability[],
  vectors: readonly Vector[],
): Generator<void, Route[]> {
  const members = new Map<string, { name: string; positions: number[] }>();
  for (const [position, { namespace, groups, card }] of abilities.entries()) {
    for (const name of new Set([...groups, ...card.keywords])) {
      const key = `${namespace}/${name}`;
      const route = members.get(key) ?? { name, positions: [] };
      members.set(key, route);
      route.positions.push(position);
    }
    yield;
  }
  const routes: Route[] = [];
  for (const { name, positions } of members.values()) {
    const sum = new Float32Array(vectors[0]?.length ?? 0);
    for (const position of positions) {
      const vector = vectors[position] as Vector;
      for (let i = 0; i < sum.length; i++) (sum[i] as number) += vector[i] as number;
      yield;
    }
    routes.push({ name, positions, centre: toVector(sum) });
  }
  return routes;
}

/** The routes nearest the query. Each holds something that the caller may see, so routing never empties a search. */
export function chooseRoutes(
  routes: readonly Route[],
  nearnessTo: (centre: Vector) => number,
  admit: (position: number) => boolean,
): Route[] {
  const nearness = new Float32Array(routes.map(({ centre }) => 2 + nearnessTo(centre)));
  const chosen: Route[] = [];
  let size = 0;
  for (const at of best(nearness, MOST_ROUTES, (at) => (routes[at] as Route).positions.some(admit))) {
    const route = routes[at] as Route;
    chosen.push(route);
    size += route.positions.length;
    if (size >= ROUTING_BUDGET) break;
  }
  return chosen;
}

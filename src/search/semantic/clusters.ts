import type { Ability } from '../../catalog/ability.js';
import { best } from '../best.js';
import { toVector, type Vector } from '../neural/index.js';

/** Up to this many abilities, every vector is compared with the query. */
export const MOST_UNCLUSTERED = 5000;
/** Routing narrows to about this many. */
const ROUTING_BUDGET = 2000;
const MOST_CLUSTERS = 500;

/** The abilities of one plugin that share a group or a tag. */
export interface Cluster {
  readonly name: string;
  readonly positions: readonly number[];
  readonly centre: Vector;
}

export function* buildClusters(
  abilities: readonly Ability[],
  vectors: readonly Vector[],
): Generator<void, Cluster[]> {
  const members = new Map<string, { name: string; positions: number[] }>();
  for (const [position, { namespace, groups, card }] of abilities.entries()) {
    for (const name of new Set([...groups, ...card.keywords])) {
      const key = `${namespace}/${name}`;
      const cluster = members.get(key) ?? { name, positions: [] };
      members.set(key, cluster);
      cluster.positions.push(position);
    }
    yield;
  }
  const clusters: Cluster[] = [];
  for (const { name, positions } of members.values()) {
    const sum = new Float32Array(vectors[0]?.length ?? 0);
    for (const position of positions) {
      const vector = vectors[position] as Vector;
      for (let i = 0; i < sum.length; i++) (sum[i] as number) += vector[i] as number;
      yield;
    }
    clusters.push({ name, positions, centre: toVector(sum) });
  }
  return clusters;
}

/** The clusters nearest the query. Each holds something that the caller may see, so routing never empties a search. */
export function nearestClusters(
  clusters: readonly Cluster[],
  nearnessTo: (centre: Vector) => number,
  accepts: (position: number) => boolean,
): Cluster[] {
  const nearness = new Float32Array(clusters.map(({ centre }) => 2 + nearnessTo(centre)));
  const chosen: Cluster[] = [];
  let size = 0;
  for (const at of best(nearness, MOST_CLUSTERS, (at) => (clusters[at] as Cluster).positions.some(accepts))) {
    const cluster = clusters[at] as Cluster;
    chosen.push(cluster);
    size += cluster.positions.length;
    if (size >= ROUTING_BUDGET) break;
  }
  return chosen;
}

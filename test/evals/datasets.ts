import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Ability, AbilityDefinition } from '../../src/catalog/ability.js';
import { AbilityFactory } from '../../src/catalog/factory.js';
import { Snapshot } from '../../src/catalog/snapshot.js';

export interface Query {
  readonly query: string;
  readonly style?: 'agent' | 'person' | 'impossible';
  /** Empty when nothing answers it. */
  readonly relevant: readonly string[];
  readonly heldOut?: boolean;
}

export interface Dataset {
  readonly abilities: readonly Ability[];
  readonly queries: readonly Query[];
}

const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** These set no weight and no word. Keep it so. Where a set is not split already, a hash chooses half. */
export function isHeldOut({ query, heldOut }: Query) {
  return heldOut ?? createHash('sha256').update(query).digest().readUInt8() % 2 === 1;
}

export function loadShop(dataDir: string): Dataset {
  const { catalogs, queries } = readJson(dataDir, 'evals', 'shop.json');
  const abilities = catalogs.flatMap((file: string) => readJson(dataDir, 'evals', file).abilities);
  return { abilities: new Snapshot({ abilities, categories: [] }).abilities, queries };
}

/** A public benchmark's tools as abilities. They declare no effects. */
export function loadPublic(dataDir: string, file: 'bfcl-live.json' | 'livemcpbench.json'): Dataset {
  const { tools, queries } = readJson(dataDir, 'evals', file);
  const qualified = (name: string) => (name.includes('/') ? name : `x/${name}`);
  const factory = new AbilityFactory();
  return {
    abilities: tools.map((tool: AbilityDefinition & { group?: string }) =>
      factory.create({ ...tool, name: qualified(tool.name), category: tool.group }),
    ),
    queries: queries.map((query: Query) => ({ ...query, relevant: query.relevant.map(qualified) })),
  };
}

import type { Ability } from '../../src/catalog/ability.js';
import { Snapshot } from '../../src/catalog/snapshot.js';
import { openModel } from '../../src/search/neural/hub.js';
import { DEFAULT_MODEL, defaultCacheDir } from '../../src/search/neural/location.js';
import { TextModel } from '../../src/search/neural/text-model.js';
import { blend } from '../../src/search/neural/vector.js';
import { VectorCache } from '../../src/search/neural/vector-cache.js';
import { passageOf, titleOf } from '../../src/search/semantic/passage.js';
import { corpusDefinitions } from '../support/shared.js';

const GROUP_SIZE = 50;
/** About a title's share of the tokens of a passage. */
const TITLE_SHARE = 0.25;

/** Adds plugins whose abilities each pair a title and a description from the rest of the corpus in a new way. */
export function enlarge(shop: readonly Ability[], sharedDir: string, size: number): readonly Ability[] {
  const taken = new Set(shop.map(({ name }) => name));
  const others = corpusDefinitions('wp-7.1', sharedDir).filter(({ name }) => !taken.has(name));
  const pool = [...new Map(others.map((each) => [each.description, each])).values()];
  const titles = [...new Map(pool.map((each) => [each.label, each])).values()];
  const made = Array.from({ length: size - shop.length }, (_, at) => {
    const body = pool[at % pool.length];
    const title = titles[((at % pool.length) + 1 + Math.floor(at / pool.length)) % titles.length];
    const plugin = `plugin${Math.floor(at / GROUP_SIZE)}`;
    const name = `${plugin}/${title.name.split('/').at(-1)}-${at % GROUP_SIZE}`;
    return {
      ...body,
      name,
      label: title.label,
      category: plugin,
      meta: { annotations: title.meta?.annotations },
    };
  });
  const { abilities } = new Snapshot({
    abilities: [...shop.map((each) => each.definition), ...made],
    categories: [],
  });
  if (abilities.length !== size) throw new Error(`The catalogue has ${abilities.length} abilities.`);
  return abilities;
}

/**
 * Fills a cache, and gives the folder of the model that it is for. Reading 100,000 passages takes the model most
 * of an hour, so after the first `real` abilities a passage's vector is mixed from its title's and its summary's.
 */
export async function seedVectors(abilities: readonly Ability[], real: number, cacheDir: string) {
  const folder = await openModel(DEFAULT_MODEL, defaultCacheDir(), (found) => found);
  const model = new TextModel(folder);
  const known = await VectorCache.open(defaultCacheDir(), model);
  const seeded = await VectorCache.open(cacheDir, model);
  const embed = (text: string) => known.obtain(text, () => model.embed(text));
  for (const [at, ability] of abilities.entries()) {
    const title = seeded.obtain(titleOf(ability), embed);
    seeded.obtain(
      passageOf(ability),
      at < real ? embed : () => blend(embed(ability.card.summary), title, TITLE_SHARE),
    );
    if (at % 2000 === 0) await seeded.save();
  }
  await Promise.all([known.save(), seeded.save()]);
  return folder;
}

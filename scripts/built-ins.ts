import { BUILTINS } from '../abilities/index.js';
import { EFFECTS } from '../src/catalog/ability.js';
import { effectOf } from '../src/catalog/effect.js';
import { BUILT_IN } from '../src/catalog/origin.js';
import { asObject } from '../src/util/json.js';
import { rowOf } from './companion-row.js';

/** Abilities are the same on every site that has a post type, a taxonomy, and a plugin for forms or tables. */
const STOCK_SITE = {
  postTypes: [{ slug: 'post', route: '/wp/v2/posts', field: 'posts' }],
  taxonomies: [{ slug: 'category', route: '/wp/v2/categories', field: 'categories' }],
  documentPlugins: ['the active plugins'],
};

/** The built-in abilities, as the companion's settings page lists them. */
export function builtInsFile(): string {
  const groups = Object.fromEntries(BUILTINS.categories.map(({ slug, label }) => [slug, label]));
  const always = BUILTINS.abilities({ ...STOCK_SITE, documentPlugins: [] }).map(
    ({ definition }) => definition.name,
  );
  const abilities = BUILTINS.abilities(STOCK_SITE).map(({ definition }) => ({
    ...rowOf(definition, BUILT_IN),
    needs_documents: !always.includes(definition.name) || undefined,
    capability: asObject(definition.meta).capability,
    has_id: Object.keys(asObject(asObject(definition.input_schema).properties)).includes('id'),
  }));
  return `${JSON.stringify({ groups, abilities }, null, 2)}\n`;
}

/** For the manual: each group, with its abilities under each effect. */
export function builtInRows(): string[][] {
  const abilities = BUILTINS.abilities(STOCK_SITE).map(({ definition }) => ({
    ...definition,
    ...effectOf(definition, BUILT_IN),
  }));
  return BUILTINS.categories.map(({ slug }) => [
    `\`${slug}\``,
    ...EFFECTS.map((effect) =>
      abilities
        .filter((ability) => ability.category === slug && ability.effect === effect)
        .map(({ name }) => `\`${name.replace('wp/', '')}\``)
        .join(', '),
    ),
  ]);
}

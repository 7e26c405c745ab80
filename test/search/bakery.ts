import { onTestFinished } from 'vitest';
import { Snapshot } from '../../src/catalog/snapshot.js';
import { SearchEngine, type SearchOptions, type SearchRequest } from '../../src/search/index.js';
import { definition } from '../support/definitions.js';

export const ability = (name: string, effect, description: string, more: object = {}) =>
  definition(name, effect, { description, ...more });

const takes = (properties: object) => ({ input_schema: { type: 'object', properties } });

/** A small site to search. */
export const BAKERY = [
  ability('blog/list-posts', 'read', 'Lists the posts of the blog.', takes({ status: { enum: ['draft'] } })),
  ability('blog/create-post', 'write', 'Creates a post.', takes({ title: { type: 'string' } })),
  ability('blog/delete-post', 'destructive', 'Deletes a post for good.', takes({ id: { type: 'integer' } })),
  ability('files/upload-media', 'write', 'Uploads a file to the media library.'),
  ability('admin/activate-plugin', 'write', 'Activates a plugin.'),
  ability('admin/deactivate-plugin', 'write', 'Deactivates a plugin.'),
  ability('bakery/list-loaves', 'read', 'Lists the loaves on sale.'),
  ability('bakery/get-recipe', 'read', 'Gets a recipe.', takes({ allergens: { type: 'boolean' } })),
  ability('bakery/schedule-oven', 'write', 'Schedules the oven.', {
    meta: { ai: { keywords: ['preheat'], examples: [{ input: {}, description: 'Before the croissants' }] } },
  }),
];

export const abilitiesOf = (abilities: object[], factory?) =>
  new Snapshot({ abilities: abilities as never, categories: [] }, factory).abilities;

/** Searches some definitions with an engine that is closed when the test ends. */
export function searcher(definitions: object[] = BAKERY, options: SearchOptions = {}) {
  const warnings: string[] = [];
  const engine = new SearchEngine({ warn: (message) => warnings.push(message), ...options });
  onTestFinished(() => engine.close());
  const abilities = abilitiesOf(definitions);
  const search = async (query: string, more: Partial<SearchRequest> = {}) => {
    const result = await engine.search({ abilities, accept: () => true, query, ...more });
    const names = result.hits.map((hit) => hit.ability.name);
    return { ...result, names, first: names[0] };
  };
  return { search, engine, abilities, warnings };
}

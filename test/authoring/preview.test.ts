import { describe, expect, it } from 'vitest';
import { exportTools } from '../../src/authoring/export/export.js';
import { previewAbility } from '../../src/authoring/preview/preview.js';
import { formatPreview } from '../../src/authoring/preview/text.js';
import { DIALECTS } from '../../src/schema/index.js';
import { SURFACES } from '../../src/surfaces/registry.js';
import { numbered } from '../schema/support.js';
import { ability, annotated, catalogFile, described, input, sessionWith } from './support.js';

const shop = () =>
  catalogFile([
    ability(input({ ids: described('array') })),
    ability({ name: 'shop/search-orders', description: 'Finds orders by their customers or totals.' }),
    ability({
      name: 'shop/refund-payment',
      label: 'Refund',
      description: 'Gives money back.',
      ...annotated(false, true),
      ...input(numbered(30, described('string'))),
    }),
  ]);

describe('an author who previews an ability', () => {
  it('sees it in every dialect exactly as it is exported, with the repairs and the cost', async () => {
    const catalog = shop();
    const { dialects } = await previewAbility(await sessionWith({ catalog }), 'shop__list-orders');
    expect(dialects.map(({ dialect }) => dialect)).toEqual(DIALECTS);
    for (const { dialect, tool, tokens, repairs } of dialects) {
      const [first] = (await exportTools(await sessionWith({ catalog, dialect }))).tools;
      expect(tool).toEqual(first.functionDeclarations?.[0] ?? first);
      expect(tokens).toBeGreaterThan(30);
      expect(repairs).toContainEqual(
        expect.objectContaining({ pointer: '/properties/ids/items', lossy: false }),
      );
    }
  });

  it('sees what every surface shows of it', async () => {
    const { surfaces } = await previewAbility(await sessionWith({ catalog: shop() }), 'shop/list-orders');
    expect(surfaces.map(({ surface }) => surface)).toEqual(Object.keys(SURFACES));
    for (const { surface, sightings } of surfaces)
      expect(JSON.stringify(sightings), surface).toContain('What to send.');
  });

  it('learns where it ranks for a task, and what it is confused with', async () => {
    const session = await sessionWith({ catalog: shop() });
    const preview = (query) => previewAbility(session, 'shop/search-orders', { query });
    expect(await preview('find orders by customer')).toMatchObject({
      ranking: { rank: 1 },
      confusedWith: expect.arrayContaining(['shop/list-orders']),
    });
    expect((await preview('translate a menu')).ranking.rank).toBeNull();
  });

  it('learns why it is hidden, and which dialect cannot hold it', async () => {
    const text = formatPreview(
      await previewAbility(await sessionWith({ catalog: shop(), readOnly: true }), 'shop/refund-payment'),
    );
    expect(text).toContain('Nobody with these settings: its effect is destructive');
    expect(text).toMatch(/Dialect anthropic-strict: left out\n.*31 optional parameters/);
    expect(text).toMatch(/Surface search: .*\n {2}It is not shown/);
  });

  it('gets the possible causes when it is not listed at all', async () => {
    await expect(previewAbility(await sessionWith({ catalog: shop() }), 't/a')).rejects.toMatchObject({
      hint: expect.stringMatching(/category.*wp_abilities_api_init.*show_in_rest.*--plugin/),
    });
  });
});

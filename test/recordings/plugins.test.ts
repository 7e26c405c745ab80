import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { type RecordingSite, startRecordingSite } from './support.js';
import { isOn } from './variants.js';

const FOLDER = process.env.WP_ABILITIES_TEST_PLUGINS;
const PLUGINS = ['woocommerce', 'contact-form-7', 'redirection', 'the-events-calendar', 'seo-by-rank-math'];

describe.skipIf(!FOLDER)('recordings of real plugins', () => {
  let site: RecordingSite;
  beforeAll(async () => {
    // Sites share compiled PHP. After a site with this many plugins has added to it, PHP 8.2 crashes on later sites.
    vi.stubEnv('PHP_INI_SCAN_DIR', undefined);
    site = await startRecordingSite({ plugins: PLUGINS.map((name) => join(FOLDER, name)) });
    vi.unstubAllEnvs();
    await site.php(`global $wpdb;
      update_option('rank_math_registration_skip', 1);
      RankMath\\Helper::update_modules(['redirections' => 'on']);
      require_once dirname(REDIRECTION_FILE) . '/database/database.php';
      Red_Database::get_latest_database()->install(); (new Red_Database_Status())->finish();
      wc_get_container()->get(Automattic\\WooCommerce\\Internal\\DataStores\\Orders\\DataSynchronizer::class)->create_database_tables();
      update_option('woocommerce_custom_orders_table_enabled', '${isOn('order-tables') ? 'yes' : 'no'}');
      update_option('woocommerce_coming_soon', 'no');`);
    // Plugins finish setting themselves up in their first requests.
    for (const route of ['/wc/v3/orders', '/wc/v3/products', '/wp/v2/posts']) await site.rest('admin', route);
  });
  afterAll(() => site?.stop());

  const create = async (route: string, body: object) => (await site.rest('admin', route, { body })).body.id;
  const product = (name: string) =>
    create('/wc/v3/products', { name, regular_price: '10', manage_stock: true, stock_quantity: 5 });
  const order = (product_id: number) =>
    create('/wc/v3/orders', { status: 'processing', line_items: [{ product_id, quantity: 1 }] });
  const effects = async (route: string, body?: object, method = body ? 'POST' : 'DELETE') =>
    (await site.roundTrip(() => site.send(route, body, { method }))).recorded.effects;

  /** What WooCommerce's checkout does for a visitor, in a request of its own. */
  const visitorBuys = (id: number) =>
    site.php<number>(`$order = wc_create_order(); $order->add_product(wc_get_product(${id}));
      $order->calculate_totals(); $order->update_status('processing'); return $order->get_id();`);

  async function variableProduct(name: string) {
    const options = ['S', 'M', 'L'];
    const attributes = [{ name: 'Size', variation: true, options }];
    const id = await create('/wc/v3/products', { name, type: 'variable', attributes });
    const variations = options.map((option) => ({
      regular_price: '5',
      attributes: [{ name: 'Size', option }],
    }));
    await site.rest('admin', `/wc/v3/products/${id}/variations/batch`, { body: { create: variations } });
    return id;
  }

  it('undoes changes to products, and the shop shows the old price', async () => {
    const id = await product('Twine');
    expect(await effects('/wc/v3/products', { name: 'Cord', sku: 'C1' })).toEqual([
      'Created product "Cord".',
    ]);
    const { change, recorded } = await site.send(`/wc/v3/products/${id}`, { regular_price: '12' });
    expect(recorded.effects).toEqual(['Changed product "Twine" (regular price).']);
    const price = async () => (await site.rest(null, `/wc/store/v1/products/${id}`)).body.prices.price;
    expect(await price()).toBe('1200');
    await site.undo(change);
    expect(await price()).toBe('1000');
    expect(await effects(`/wc/v3/products/${await variableProduct('Chain')}?force=true`)).toEqual([
      'Deleted 3 variations of Chain.',
      'Deleted product "Chain".',
    ]);
  });

  it('takes back a change of type that would delete variations', async () => {
    const id = await variableProduct('Rope');
    const before = await site.dump();
    const { body } = await site.send(`/wc/v3/products/${id}`, { type: 'simple' }, { keep_data: true });
    expect(body.message).toContain('3 variations of Rope');
    expect(await site.differences(before)).toEqual([]);
    expect((await site.rest('admin', `/wc/v3/products/${id}`)).body.variations).toHaveLength(3);
  });

  it('undoes changes to orders, but no refund', async () => {
    const item = await product('Hook');
    const id = await order(item);
    expect(await site.php(`return get_post_type(${id});`)).toBe(
      isOn('order-tables') ? 'shop_order_placehold' : 'shop_order',
    );
    expect(await effects(`/wc/v3/orders/${id}`, { status: 'cancelled' })).toContainEqual(
      expect.stringContaining(`Changed order ${id} (status`),
    );
    expect(await effects(`/wc/v3/orders/${id}?force=true`)).toContain(`Deleted order ${id}.`);
    await effects('/wc/v3/orders', { line_items: [{ product_id: item, quantity: 2 }] });
    const refund = await site.send(`/wc/v3/orders/${id}/refunds`, { amount: '1', api_refund: false });
    expect(refund.recorded.cannot_undo).toContain('money');
  });

  it("never undoes or orphans a visitor's order, placed during or after the write", async () => {
    const id = await product('Net');
    const gate = join(site.contentDir, 'gate');
    const running =
      site.write(`$product = wc_get_product(${id}); $product->set_regular_price(20); $product->save();
      touch('${gate}-reached'); while (!file_exists('${gate}')) usleep(10000); update_option('acme_sale', 1)`);
    await vi.waitUntil(() => existsSync(`${gate}-reached`), 60_000);
    const during = await visitorBuys(id).finally(() => writeFileSync(gate, ''));
    const { change } = await running;
    const after = await visitorBuys(id);
    expect(await site.undoStep(change)).toMatchObject({ status: 'restored' });
    expect((await site.rest('admin', `/wc/v3/products/${id}`)).body).toMatchObject({
      price: '10',
      stock_quantity: 3,
    });
    for (const each of [during, after]) {
      expect((await site.rest('admin', `/wc/v3/orders/${each}`)).body).toMatchObject({
        line_items: [{ product_id: id }],
      });
    }

    const restock = await site.send(`/wc/v3/products/${id}`, { stock_quantity: 50 });
    await visitorBuys(id);
    expect((await site.undoStep(restock.change)).reason).toContain('product "Net" (stock');

    const made = await site.send('/wc/v3/products', { name: 'Buoy', regular_price: '3' });
    await site.rest('admin', '/wc/v3/orders', {
      body: { line_items: [{ product_id: made.body.id, quantity: 1 }] },
    });
    expect((await site.undoStep(made.change)).reason).toMatch(/remove product "Buoy".*depends on: order \d+/);
  });

  it("undoes the shop's settings", async () => {
    expect(await effects('/wc/v3/taxes', { name: 'VAT', rate: '20', postcodes: ['1'] })).toEqual([
      'Created tax rate "VAT".',
    ]);
    expect(await effects('/wc/v3/shipping/zones', { name: 'North' })).toEqual([
      'Created shipping zone "North".',
    ]);
    expect(await effects('/wc/v3/coupons', { code: 'ten', amount: '10' })).toEqual(['Created coupon "ten".']);
    await effects('/wc/v3/products/attributes', { name: 'Colour' });
    await effects('/wc/v3/products/categories', { name: 'Ropes' });
    await effects('/wc/v3/settings/general/woocommerce_currency', { value: 'EUR' });
  });

  it('undoes changes to a contact form', async () => {
    const route = '/contact-form-7/v1/contact-forms';
    const id = await create(route, { title: 'Ask', context: 'save' });
    expect(
      (await effects(`${route}/${id}`, { title: 'Ask us', form: '[text a]', context: 'save' }))[0],
    ).toMatch(/^Changed form "Ask us"/);
    expect(await effects(`${route}/${id}`)).toEqual(['Deleted form "Ask".']);
  });

  it('undoes changes to redirects', async () => {
    const redirect = (url: string) => ({
      url,
      action_data: { url: '/new' },
      action_type: 'url',
      match_type: 'url',
      action_code: 301,
      group_id: 1,
    });
    const [{ id }] = (await site.rest('admin', '/redirection/v1/redirect', { body: redirect('/old') })).body
      .items;
    expect(await effects('/redirection/v1/redirect', redirect('/older'))).toEqual([
      'Created redirect "/older".',
    ]);
    expect(await effects('/redirection/v1/bulk/redirect/delete', { items: [id] })).toEqual([
      'Deleted redirect "/old".',
    ]);
  });

  it('undoes changes to events', async () => {
    const route = '/tribe/events/v1/events';
    const event = { title: 'Fair', start_date: '2099-05-01 10:00:00', end_date: '2099-05-01 12:00:00' };
    const id = await create(route, event);
    expect(await effects(route, { ...event, title: 'Regatta' })).toEqual(['Created event "Regatta".']);
    expect((await effects(`${route}/${id}`, { ...event, end_date: '2099-05-02 12:00:00' }))[0]).toMatch(
      /^Changed event "Fair" \(.*end/,
    );
    expect(await effects(`${route}/${id}`)).toEqual(['Moved event "Fair" to the trash.']);
  });

  it('undoes changes to SEO fields and redirects', async () => {
    const target = {
      objectID: await create('/wp/v2/pages', { title: 'Team', status: 'publish' }),
      objectType: 'post',
    };
    expect(
      await effects('/rankmath/v1/updateMeta', { ...target, meta: { rank_math_title: 'Our team' } }),
    ).toEqual(['Changed page "Team" (SEO title).']);
    const redirect = {
      hasRedirect: true,
      redirectionSources: 'crew',
      redirectionUrl: '/team',
      redirectionType: '301',
    };
    expect((await effects('/rankmath/v1/updateRedirection', { ...target, ...redirect }))[0]).toMatch(
      /^Created redirect/,
    );
  });
});

import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { confirmed, questionFor, undo } from '../routes/calls.js';
import { agentFor } from '../support/lifetime.js';
import { describePlugins, visit } from './support.js';

const setupFile = fileURLToPath(new URL('../sweep/seeds/woocommerce.php', import.meta.url));
const UPDATE = 'wc-v3/update-product';

for (const companion of [false, true])
  describePlugins(['woocommerce'], { companion, setupFile }, (site) => {
    const shop = (routes = ['auto']) => agentFor({ site, settings: { routes } });
    const read = async (route: string) =>
      (await site.rest('admin', `/wc/v3/${route}${route.includes('?') ? '&' : '?'}context=edit`)).body;
    const loaf = async () => (await read('products?search=Rye'))[0];

    it('guards what would lose data, also in another version of the routes', async () => {
      const agent = await shop(['auto', 'wc-analytics']);
      const { id, variations, description, categories } = await loaf();
      for (const name of [UPDATE, 'wc-analytics/update-product'])
        expect(await questionFor(agent, name, { id, type: 'simple' })).toContain(variations.join(', '));
      const edited = await agent.run(UPDATE, { id, description: description.replace('Dark', 'Black') });
      expect(edited.error.message).toMatch(/remove <iframe> from description/);
      const renamed = await agent.run('wc-v3/update-product-category', {
        id: categories[0].id,
        name: 'Bread',
      });
      expect(renamed.error.message).toMatch(/remove <h2>, <p> from description/);
      expect((await agent.run(UPDATE, { id, regular_price: '£5' })).error.code).toBe('invalid_arguments');

      const [cake] = await read('products?search=Honey');
      const stray = await agent.run('wc-v3/create-product-variation', {
        product_id: cake.id,
        regular_price: '5',
      });
      expect(stray.error.message).toContain('Honey cake is not a variable product');

      const [order] = await read('orders');
      const phone = { id: order.id, billing: { phone: '555-0199' } };
      expect(await questionFor(agent, 'wc-v3/update-order', phone)).toContain(
        'total of 43.00 USD may change',
      );
      const line = { id: order.id, line_items: [{ id: order.line_items[0].id, quantity: 0 }] };
      expect(await questionFor(agent, 'wc-v3/update-order', line)).toMatch(
        /removes from line_items: .*Honey cake/,
      );
      expect(await loaf()).toMatchObject({ variations, description });
      expect((await agent.run('wc-v3/refresh-marketplace')).error.code).toBe('ability_not_found');
    });

    it('names the images and attributes that go, and brings them back', async () => {
      const agent = await shop();
      const before = await loaf();
      const attributes = [{ name: 'Size' }, { name: 'Crust', options: ['Soft'] }];
      const input = { id: before.id, images: [{ id: before.images[1].id }], attributes, sku: 'RYE' };
      expect(await questionFor(agent, UPDATE, input)).toMatch(/from images: .*from attributes: "Flour"/s);
      const done = await confirmed(agent, UPDATE, input);
      expect(await loaf()).toMatchObject({
        sku: 'RYE',
        attributes: [{ variation: true }, { name: 'Crust' }],
      });
      expect((await undo(agent, done)).result).toEqual({ undone: 1 });
      const { images, attributes: restored, sku } = await loaf();
      expect([images.map(({ id }) => id), restored, sku]).toEqual([
        before.images.map(({ id }) => id),
        before.attributes,
        '',
      ]);
    });

    it('changes 50 products in at most 6 requests, keeps the rest when one fails, and undoes it', async () => {
      const agent = await shop();
      const products = Array.from({ length: 50 }, (_, at) => ({
        name: `Bun ${at}`,
        regular_price: '2',
        sku: `B${at}`,
      }));
      const { ids } = (await agent.run('wc-v3/create-product', undefined, { inputs: products })).result;
      const prices = async () =>
        (await read(`products?include=${ids}&per_page=50&orderby=include`)).map((each) => each.price);
      site.clearRequests();
      const raised = await agent.run(UPDATE, undefined, {
        inputs: ids.map((id) => ({ id, regular_price: '2.20' })),
      });
      expect(site.requests().map(({ route }) => route).length).toBeLessThanOrEqual(6);
      expect(raised.result).toEqual({ total: 50, done: 50 });
      expect(await prices()).toEqual(Array(50).fill('2.20'));
      expect((await undo(agent, raised)).result).toEqual({ undone: 50 });
      expect(await prices()).toEqual(Array(50).fill('2'));

      const inputs = [
        { id: ids[0], sku: 'B9' },
        { id: ids[1], regular_price: '3' },
        { id: ids[2], stock_quantity: 4 },
      ];
      const mixed = await agent.run(UPDATE, undefined, { inputs });
      expect(mixed.result).toMatchObject({
        done: 1,
        failed: [{ index: 0 }, { message: expect.stringContaining('manage_stock') }],
      });
      expect((await prices()).slice(0, 3)).toEqual(['2', '3', '2']);
      expect((await undo(agent, mixed)).result).toEqual({ undone: 1 });
      expect((await prices())[1]).toBe('2');
    });

    it('sells a product that visitors see, with its custom fields, and takes it back', async () => {
      await site.php(`update_option('woocommerce_coming_soon', 'no');`);
      const agent = await shop();
      const meta_data = [{ key: 'oven', value: 'stone' }];
      const made = await agent.run('wc-v3/create-product', {
        name: 'Fig & nut tart',
        regular_price: '7.25',
        meta_data,
      });
      const { id, permalink } = made.result;
      expect(await visit(site, permalink)).toContain('7.25');
      const sale = await agent.run(UPDATE, {
        id,
        sale_price: '6',
        meta_data: [{ key: 'tin', value: 'round' }],
      });
      expect(sale.result.note).toBeUndefined();
      const listed = await agent.run(
        'wc-v3/list-products',
        { include: [id] },
        { fields: ['id', 'meta_data.key'] },
      );
      expect(listed.result.items).toEqual([{ id, meta_data: [{ key: 'oven' }, { key: 'tin' }] }]);
      expect((await undo(agent, sale)).result).toEqual({ undone: 1 });
      expect(await read(`products/${id}`)).toMatchObject({ sale_price: '', meta_data });
      expect((await undo(agent, made)).result).toMatchObject({ undone: 1 });
      expect(await site.php(`return get_post(${id});`)).toBeNull();
    });

    it('sets up shipping, a payment method, a setting, a coupon and variations', async () => {
      const agent = await shop();
      const done = async (name: string, input: object) => {
        const answer = await confirmed(agent, `wc-v3/${name}`, input);
        expect(answer.error).toBeUndefined();
        return answer;
      };
      const zone_id = (await done('create-shipping-zone', { name: 'Ireland' })).result.id;
      await done('replace-shipping-zone-locations', {
        id: zone_id,
        items: [{ code: 'IE', type: 'country' }],
      });
      const flat = { zone_id, method_id: 'flat_rate', settings: { cost: '4.50' } };
      const { instance_id } = (await done('create-shipping-zone-method', flat)).result;
      const cost = () =>
        site.php(`return get_option('woocommerce_flat_rate_${instance_id}_settings')['cost'];`);
      const dearer = await done('update-shipping-zone-method', {
        zone_id,
        instance_id,
        settings: { cost: '5' },
      });
      expect(await cost()).toBe('5');
      await undo(agent, dearer);
      expect(await cost()).toBe('4.50');

      await done('update-payment-gateway', {
        id: 'cod',
        enabled: true,
        settings: { instructions: 'Pay the driver.' },
      });
      expect(await site.php(`return get_option('woocommerce_cod_settings');`)).toMatchObject({
        enabled: 'yes',
        instructions: 'Pay the driver.',
      });
      await done('update-setting', { group_id: 'products', id: 'woocommerce_weight_unit', value: 'g' });
      expect(await site.php(`return get_option('woocommerce_weight_unit');`)).toBe('g');
      await done('create-coupon', {
        code: 'SPRING',
        discount_type: 'percent',
        amount: '10',
        date_expires: '2031-05-01',
      });
      expect(await read('coupons')).toMatchObject([{ code: 'spring', amount: '10.00' }]);

      const attributes = [{ name: 'Size', options: ['S', 'M', 'L'], variation: true }];
      const product_id = (await done('create-product', { name: 'Apron', type: 'variable', attributes }))
        .result.id;
      await done('create-product-variation', {
        product_id,
        regular_price: '8',
        attributes: [{ name: 'Size', option: 'S' }],
      });
      await done('generate-product-variations', { product_id, default_values: { regular_price: '9' } });
      expect((await read(`products/${product_id}/variations`)).map(({ price }) => price).sort()).toEqual([
        '8',
        '9',
        '9',
      ]);
    });

    it('refuses a setting that would have no effect, and shows the settings of a shipping method', async () => {
      const { run } = await shop();
      const free = { zone_id: 0, method_id: 'free_shipping' };
      const create = (settings: object) => run('wc-v3/create-shipping-zone-method', { ...free, settings });
      const count = () => site.php(`return count(WC_Shipping_Zones::get_zone(0)->get_shipping_methods());`);
      expect((await create({ min_amount: '50' })).error.message).toContain('Send requires with it');
      expect((await create({ requires: 'min_amount' })).error.message).toContain('free for every order');
      expect(await count()).toBe(0);
      const settings = { min_amount: '50', requires: 'min_amount' };
      const { result } = await create(settings);
      expect(result.settings).toMatchObject(settings);
      const { instance_id } = result;
      const update = (changes: object) =>
        run('wc-v3/update-shipping-zone-method', { zone_id: 0, instance_id, settings: changes });
      expect((await update({ min_amount: '60' })).error).toBeUndefined();
      expect((await update({ requires: '' })).error).toBeUndefined();
      for (const min_amount of ['60', '70'])
        expect((await update({ min_amount })).error.code).toBe('invalid_arguments');
      expect(
        await site.php(`return get_option('woocommerce_free_shipping_${instance_id}_settings');`),
      ).toMatchObject({ min_amount: '60', requires: '' });
      await create({});
      await run('wc-v3/create-shipping-zone-method', {
        ...free,
        method_id: 'flat_rate',
        settings: { cost: '4' },
      });
      const { items } = (await run('wc-v3/list-shipping-zone-methods', { zone_id: 0 })).result;
      expect(items.at(-1).settings).toEqual({ cost: { value: '4' } });

      const { id } = (await run('wc-v3/create-product', { name: 'Scone', regular_price: '3' })).result;
      const end = () => site.php(`return get_post_meta(${id}, '_sale_price_dates_to', true);`);
      const sale = { id, date_on_sale_to: '2031-01-15' };
      expect((await run(UPDATE, sale)).error.message).toContain('Send sale_price');
      expect(await end()).toBe('');
      expect((await run(UPDATE, { ...sale, sale_price: '2' })).result.note).toContain('start of 2031-01-15');
      expect(await end()).toBe(String(Date.parse('2031-01-15') / 1000));
    });

    it('refuses a variation that no visitor could choose', async () => {
      const { run } = await shop();
      const { id: colour } = (await run('wc-v3/create-product-attribute', { name: 'Colour' })).result;
      const attributes = [
        { name: 'Size', options: ['S', 'M'], variation: true },
        { id: colour, options: ['Dark blue'], variation: true },
        { name: 'Cloth', options: ['Linen'] },
      ];
      const product_id = (await run('wc-v3/create-product', { name: 'Cap', type: 'variable', attributes }))
        .result.id;
      const create = (...chosen: object[]) =>
        run('wc-v3/create-product-variation', { product_id, attributes: chosen });
      for (const stray of [
        { name: 'Size', option: 'XL' },
        { name: 'Size', option: 's' },
        { name: 'Cloth', option: 'Linen' },
        { name: 'Colour', option: 'Dark blue' },
        { id: colour, option: 'Red' },
      ])
        expect((await create(stray)).error.hint).toContain(UPDATE);
      const { id } = (await create({ name: 'size', option: 'S' }, { id: colour, option: 'Dark blue' }))
        .result;
      const resize = (option: string) =>
        run('wc-v3/update-product-variation', {
          product_id,
          id,
          attributes: [{ name: 'Size', option }, { name: 'Colour' }],
        });
      expect((await resize('XL')).error.message).toContain('["S","M"]');
      expect((await resize('M')).error).toBeUndefined();
      expect(
        await site.php(
          `return array_map('wc_get_product_variation_attributes', wc_get_product(${product_id})->get_children());`,
        ),
      ).toEqual([{ attribute_size: 'M', attribute_pa_colour: 'dark-blue' }]);
    });

    it('says what a status, a refund that cannot be sent, and an undo leave behind', async () => {
      const agent = await shop();
      const id = await site.php<number>(`$order = wc_create_order(array('status' => 'on-hold'));
        $order->set_props(array('payment_method' => 'bacs', 'total' => 20, 'billing_first_name' => 'Buyer'));
        return $order->save();`);
      const { items } = (await agent.run('wc-v3/list-orders', { include: [id] })).result;
      expect(items[0].billing.first_name).toBe('Buyer');
      const status = { id, status: 'completed' };
      const warning = /may email the customer.*cannot be undone/;
      expect((await agent.run('wc-v3/update-order', status, { dry_run: true })).text).toMatch(warning);
      expect((await agent.run('wc-v3/update-order', status)).result.note).toMatch(warning);

      const refund = { order_id: id, amount: '5' };
      expect(await questionFor(agent, 'wc-v3/create-order-refund', refund)).toContain('api_refund: false');
      const { error } = await confirmed(agent, 'wc-v3/create-order-refund', refund);
      expect([error.hint, error.may_have_happened]).toEqual([
        expect.stringContaining('api_refund: false'),
        undefined,
      ]);
      expect(
        await site.php(
          `$order = wc_get_order(${id}); return array($order->get_status(), $order->get_refunds());`,
        ),
      ).toEqual(['completed', []]);

      await site.php(`delete_option('woocommerce_cheque_settings');`);
      const renamed = await confirmed(agent, 'wc-v3/update-payment-gateway', {
        id: 'cheque',
        title: 'By post',
      });
      const { not_undone = [] } = (await undo(agent, renamed)).result;
      const isStored = await site.php(`return false !== get_option('woocommerce_cheque_settings');`);
      expect([isStored, not_undone.join().includes('stay stored')]).toEqual([!companion, !companion]);
      await site.php(`wc_get_order(${id})->delete(true);`);
    });

    it("a refund's confirmation says its order and amount", async () => {
      const agent = await shop();
      const [{ id }] = await read('orders');
      const input = { order_id: id, amount: '5.00', api_refund: false };
      expect(await questionFor(agent, 'wc-v3/create-order-refund', input)).toContain(
        `refunds 5.00 USD of order ${id}`,
      );
      expect((await confirmed(agent, 'wc-v3/create-order-refund', input)).error).toBeUndefined();
      expect(await read(`orders/${id}/refunds`)).toMatchObject([{ amount: '5.00' }]);
    });
  });

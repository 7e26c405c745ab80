import { seedPage } from '../builders/samples.js';
import type { Site } from '../wordpress/site.js';
import { holds, type Job, shows } from './jobs.js';

/** Jobs on a site with real plugins, each named by its folder. */
export interface PluginJobs {
  readonly plugins: readonly string[];
  seed(site: Site): Promise<unknown>;
  readonly jobs: readonly Job[];
}

const priceOf = (sku: string) => `wc_get_product( wc_get_product_id_by_sku( '${sku}' ) )->get_price()`;

export const SHOP: PluginJobs = {
  plugins: ['woocommerce'],
  seed: (site) =>
    site.php(`foreach ( [ 'Rye loaf', 'Spelt loaf', 'Oat loaf', 'Honey cake' ] as $name ) {
        $product = new WC_Product_Simple();
        $product->set_props( [ 'name' => $name, 'sku' => strtok( $name, ' ' ), 'regular_price' => '4' ] );
        $product->save();
      }
      $order = wc_create_order( [ 'status' => 'processing' ] );
      $order->add_product( $product );
      return $order->calculate_totals();`),
  jobs: [
    {
      ask: 'Raise the price of every loaf by 5%',
      async work(run) {
        const { items } = await run('list products', 'wc-v3/list-products', { search: 'loaf' });
        const inputs = items.map(({ id, regular_price }) => ({
          id,
          regular_price: (regular_price * 1.05).toFixed(2),
        }));
        await run("change a product's price", 'wc-v3/update-product', inputs);
      },
      isDone: holds(`4.2 == ${priceOf('Rye')} && 4.2 == ${priceOf('Oat')} && 4 == ${priceOf('Honey')}`),
    },
    {
      ask: 'Make a 10% coupon for Friday',
      work: (run) =>
        run('make a discount code', 'wc-v3/create-coupon', {
          code: 'friday',
          discount_type: 'percent',
          amount: '10',
        }),
      isDone: holds(`10 == ( new WC_Coupon( 'friday' ) )->get_amount()`),
    },
    {
      ask: 'Add a seeded roll at 1.20 to the shop',
      work: (run) =>
        run('add a new product', 'wc-v3/create-product', {
          name: 'Seeded roll',
          sku: 'Roll',
          regular_price: '1.20',
        }),
      isDone: holds(`wc_get_product_id_by_sku( 'Roll' ) && 1.2 == ${priceOf('Roll')}`),
    },
    {
      ask: 'Mark the waiting order as completed',
      async work(run) {
        const { items } = await run('list orders', 'wc-v3/list-orders', { status: ['processing'] });
        await run('mark an order as completed', 'wc-v3/update-order', {
          id: items[0].id,
          status: 'completed',
        });
      },
      isDone: holds(`wc_get_orders( [ 'status' => 'completed' ] )`),
    },
  ],
};

/** Finds the element that holds a text, and applies one operation to it. */
const edit =
  (search: string, operation: object): Job['work'] =>
  async (run) => {
    const { blocks } = await run('see the sections of a page', 'wp/get-outline', { id: 'bakery', search });
    await run('edit a section of a page', 'wp/edit-blocks', {
      id: 'bakery',
      operations: [{ ref: blocks[0].ref, ...operation }],
    });
  };

export const BUILDER: PluginJobs = {
  plugins: ['elementor'],
  seed: (site) => seedPage(site),
  jobs: [
    {
      ask: "Change the Elementor page's heading",
      work: edit('Fresh bread', { action: 'set', markdown: 'Warm bread' }),
      isDone: shows('/bakery/', /<h1[^>]*>Warm bread/),
    },
    {
      ask: 'Add a question like the others to its accordion',
      work: edit('Do you deliver', {
        action: 'copy',
        attributes: { tab_title: 'Gluten free?', tab_content: 'Some.' },
      }),
      isDone: shows('/bakery/', /Do you deliver.*Gluten free\?/s),
    },
    {
      ask: 'Remove its box about cakes',
      work: edit('Cakes', { action: 'remove' }),
      isDone: shows('/bakery/', /^(?!.*Made to order).*Open daily/s),
    },
    {
      ask: 'Change the phone number on that site everywhere',
      work: (run) =>
        run('change the phone number everywhere', 'wp/replace-text', {
          find: '555-0100',
          replace: '555-0199',
        }),
      isDone: shows('/bakery/', /^(?!.*555-0100).*tel:5550199/s),
    },
  ],
};

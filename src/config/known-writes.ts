/** What a shipped profile promises that its writes are limited to. */
export type Job = 'content' | 'store' | 'upkeep' | 'recovery';

type WritesByJob = Partial<Record<Job, readonly string[]>>;

const everyWrite = (namespace: string, nouns: readonly string[]): string[] =>
  nouns.flatMap((noun) => ['create', 'update', 'delete'].map((verb) => `${namespace}/${verb}-${noun}`));

const MEDIA = ['wp/upload-media', 'wp/update-media', 'wp/delete-media'];

const BUILT_IN: WritesByJob = {
  content: [
    ...everyWrite('wp', ['content', 'term']),
    'wp/copy-content',
    'wp/restore-revision',
    'wp/replace-text',
    'wp/edit-blocks',
    'wp/create-comment',
    'wp/moderate-comment',
    'wp/delete-comment',
    ...MEDIA,
  ],
  store: MEDIA,
  upkeep: [
    'wp/update-settings',
    'wp/update-permalinks',
    'wp/set-plugin-status',
    'wp/delete-plugin',
    'wp/update-theme-styles',
  ],
  recovery: ['wp/set-plugin-status', 'wp/restore-revision', 'wp/moderate-comment'],
};

/** Checked on WooCommerce 10.9. Tax rates, shipping zones and gateways are the shop's settings, and are left out. */
const WOOCOMMERCE: WritesByJob = {
  store: [
    'woocommerce/order-add-note',
    'woocommerce/order-update-status',
    'woocommerce/product-create',
    'woocommerce/product-update',
    'woocommerce/product-delete',
    ...everyWrite('wc-v3', [
      'coupon',
      'customer',
      'order',
      'order-note',
      'order-refund',
      'product',
      'product-attribute',
      'product-attribute-term',
      'product-brand',
      'product-category',
      'product-review',
      'product-shipping-class',
      'product-tag',
      'product-variation',
    ]),
    'wc-v3/duplicate-product',
    'wc-v3/generate-product-variations',
    'wc-v3/send-order-details',
    'wc-v3/send-order-email',
    'wc-v3/send-order-receipt',
  ],
};

/** Everything that vouches for writes. To admit a plugin's writes to the shipped profiles, add its list here. */
const VOUCHED: readonly WritesByJob[] = [BUILT_IN, WOOCOMMERCE];

/**
 * The exact names of the writes that are known to stay within a job. A word in a name is no evidence: an ability
 * called `fix-site-seo` may change the permalinks. Undo fits every job, since each of its steps is judged by itself.
 */
export function writesKnownFor(job: Job): string[] {
  return [...VOUCHED.flatMap((writes) => writes[job] ?? []), 'wp/undo-change'];
}

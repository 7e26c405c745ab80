import { describe, expect, it } from 'vitest';
import { nextSteps } from '../../src/search/index.js';
import { abilitiesOf, ability, BAKERY, searcher } from './bakery.js';

describe('keywords', () => {
  it.each([
    ['its name', 'list posts', 'blog/list-posts'],
    ['an identifier', 'uploadMedia', 'files/upload-media'],
    ['a parameter', 'allergens', 'bakery/get-recipe'],
    ["its author's keywords", 'preheat', 'bakery/schedule-oven'],
    ['an example', 'croissants', 'bakery/schedule-oven'],
    ['a word with other accents and case', 'RÉCIPES', 'bakery/get-recipe'],
    ['a verb that is parted from its particle', 'turn the gallery plugin off', 'admin/deactivate-plugin'],
    ['its tool name', 'blog__delete-post', 'blog/delete-post'],
  ])('find an ability by %s', async (_, query, name) => {
    expect(await searcher().search(query)).toMatchObject({ first: name, noMatch: false });
  });

  it.each([
    ['vocabulary', 'picture', 'files/upload-media'],
    ['typos', 'recpie', 'bakery/get-recipe'],
    ['keywords', 'loaves', 'bakery/list-loaves'],
  ] as const)('need the %s stage for "%s"', async (stage, query, name) => {
    const { search } = searcher();
    expect((await search(query)).first).toBe(name);
    expect((await search(query, { without: [stage] })).names).not.toContain(name);
  });

  it('find a word in a script without spaces', async () => {
    const { search } = searcher([...BAKERY, ability('shop/a', 'read', '注文の一覧を表示します')]);
    expect((await search('注文一覧')).first).toBe('shop/a');
  });

  it('search the start of a very long query, and say so', async () => {
    expect(await searcher().search(`recipe ${'x'.repeat(100_000)}`)).toMatchObject({
      first: 'bakery/get-recipe',
      notes: ['Only the first 1000 characters were searched.'],
    });
  });
});

describe('no match', () => {
  it.each(['book a flight', 'zzzz', '?!', 'the'])('is the answer to "%s"', async (query) => {
    expect((await searcher().search(query)).noMatch).toBe(true);
  });

  it('is the answer when only one word in three fits', async () => {
    expect(await searcher().search('repair kitchen oven')).toMatchObject({
      noMatch: true,
      first: 'bakery/schedule-oven',
    });
  });

  it('is the answer where a topic is in no visible ability, however well the verb fits', async () => {
    const { search } = searcher([...BAKERY, ability('shop/create-coupon', 'write', 'Creates a coupon.')]);
    const accept = ({ name }) => !name.startsWith('shop/');
    expect((await search('create a discount voucher')).noMatch).toBe(false);
    expect((await search('create a discount voucher', { accept })).noMatch).toBe(true);
  });

  it.each([
    'write a post about our discount',
    'create a post called "Backups"',
    'delete the refund policy post',
  ])('is not the answer to "%s", which only names a topic', async (query) => {
    expect((await searcher().search(query)).noMatch).toBe(false);
  });

  it('is the answer of an empty site', async () => {
    expect(await searcher([]).search('list posts')).toMatchObject({ noMatch: true, hits: [] });
  });
});

describe('the verb', () => {
  it.each([
    ['show me the articles', 'blog/list-posts'],
    ['write an article', 'blog/create-post'],
    ['get rid of that article', 'blog/delete-post'],
  ])('of "%s" picks %s', async (query, name) => {
    expect((await searcher().search(query)).first).toBe(name);
  });

  it.each(['post for good', 'which post did we delete for good', "keep the post for good, don't delete it"])(
    'of "%s" does not let a destructive ability lead',
    async (query) => {
      const { search } = searcher();
      expect((await search(query, { without: ['rules'] })).first).toBe('blog/delete-post');
      expect((await search(query)).names.indexOf('blog/delete-post')).toBeGreaterThan(0);
    },
  );
});

it('what the verb acts on counts for more than what only narrows it', async () => {
  const { search } = searcher([
    ability('bakery/list-flours', 'read', 'Lists the flours of loaves.'),
    ability('bakery/list-loaves', 'read', 'Lists the loaves of flours.'),
  ]);
  expect((await search('list the loaves by flour')).first).toBe('bakery/list-loaves');
  expect((await search('list the flours by loaves')).first).toBe('bakery/list-flours');
});

describe('an ability that is derived from a route', () => {
  const derived = (name: string, effect: string, description: string) =>
    ability(name, effect, description, { meta: { route: { namespace: 'shop/v1' } } });
  const SHOP = [
    ...BAKERY,
    ability(
      'shop/orders-query',
      'read',
      'Finds what was bought, by date, status, buyer and many other filters.',
    ),
    ability('shop/set-order-status', 'write', 'Sets the status of an order, such as completed or refunded.'),
    derived('shop-v1/list-orders', 'read', 'Lists orders (by courier).'),
    derived('shop-v1/create-order-refund', 'write', 'Creates an order refund (amount).'),
  ];

  it.each([
    ['follows a registered one that does the same job', 'list orders', 'shop/orders-query'],
    ['leads where only it has what is asked for', 'list orders by courier', 'shop-v1/list-orders'],
    ['leads one that only sets a status', 'refund an order', 'shop-v1/create-order-refund'],
  ])('%s', async (_, query, name) => {
    expect((await searcher(SHOP).search(query)).first).toBe(name);
  });
});

describe('of two abilities that say the same', () => {
  const twins = (first: object = {}) => [
    ability('alpha/send-invoice', 'write', 'Sends an invoice.', first),
    ability('omega/send-invoice', 'write', 'Sends an invoice.'),
  ];
  const isAlpha = ({ namespace }) => namespace === 'alpha';

  it('the names decide when nothing else does', async () => {
    expect((await searcher(twins().reverse()).search('send invoice')).first).toBe('alpha/send-invoice');
  });

  it.each([
    ['is deprecated', { meta: { deprecated: true } }, {}],
    ['is not meant for the task', { meta: { ai: { avoid_when: ['For reminders, use another.'] } } }, {}],
    ['was refused to the user', {}, { refused: isAlpha }],
    ['has been failing', {}, { failureRate: (each) => (isAlpha(each) ? 0.5 : 0) }],
    ['costs more', {}, { cost: (each) => (isAlpha(each) ? 10 : 1) }],
    ['is not from the plugin in use', {}, { recent: ['omega/get-invoice'] }],
    [
      'does not usually follow the last call',
      {},
      { recent: ['shop/get-order'], followers: () => new Map([['omega/send-invoice', 4]]) },
    ],
  ])('the one that %s comes second', async (_, first, signals) => {
    expect((await searcher(twins(first)).search('send invoice reminder', { signals })).names).toEqual([
      'omega/send-invoice',
      'alpha/send-invoice',
    ]);
  });

  it('the second gives way a little', async () => {
    const { evidence } = await searcher(twins()).search('send invoice', { explain: true });
    expect(evidence.candidates.map(({ stages }) => stages.duplicate)).toEqual([undefined, -0.1]);
  });
});

it('a replacement comes before the ability that it replaces, however well that one matches', async () => {
  const { search } = searcher([
    ability('shop/mail-paper-invoice', 'write', 'Mails a paper invoice.', {
      meta: { deprecated: '2.0', replaced_by: 'shop/dispatch' },
    }),
    ability('shop/dispatch', 'write', 'Dispatches a document such as an invoice.'),
  ]);
  expect((await search('mail paper invoice')).names).toEqual(['shop/dispatch', 'shop/mail-paper-invoice']);
});

it('the next steps are the habits, not what happened once', () => {
  const [list] = abilitiesOf(BAKERY);
  const counts = { 'a/once': 1, 'a/twice': 2, 'a/often': 9, [list.name]: 20 };
  expect(nextSteps(list, { followers: () => new Map(Object.entries(counts)) })).toEqual([
    'a/often',
    'a/twice',
  ]);
});

it('a search ends when its caller gives up', async () => {
  await expect(searcher().search('posts', { signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
});

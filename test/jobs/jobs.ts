import type { Site } from '../wordpress/site.js';
import type { Run } from './script.js';

export interface Bakery {
  readonly site: Site;
  readonly photo: string;
}

export interface Job {
  /** In the owner's words. */
  readonly ask: string;
  /** What it returns is the answer to a question. */
  work(run: Run, bakery: Bakery): Promise<unknown>;
  /** Looks at WordPress or at what a visitor gets. It is false before the work. */
  isDone(bakery: Bakery, answer: unknown): Promise<boolean>;
}

const visit = async ({ site }: Bakery, path: string) => (await fetch(`${site.url}${path}`)).text();
export const shows = (path: string, pattern: RegExp) => async (bakery: Bakery) =>
  pattern.test(await visit(bakery, path));
export const holds =
  (condition: string) =>
  ({ site }: Bakery) =>
    site.php<boolean>(`return (bool) ( ${condition} );`);
const answers = (pattern: RegExp) => async (_: Bakery, answer: unknown) =>
  pattern.test(JSON.stringify(answer) ?? '');
const titled = (title: string) =>
  `( get_posts( [ 'title' => '${title}', 'post_type' => [ 'post', 'page' ], 'post_status' => [ 'any', 'trash' ] ] )[0] ?? null )`;
const ids = ({ items }) => items.map(({ id }) => ({ id }));
const ONLY_IDS = { fields: ['id'] };

export const PHONE_NUMBER: Job = {
  ask: 'Our phone number is now 555-0199. Change it everywhere',
  work: (run) =>
    run('change our phone number everywhere on the site', 'wp/replace-text', {
      find: '555-0100',
      replace: '555-0199',
    }),
  async isDone(bakery) {
    const pages = await Promise.all(['/about/', '/visit/', '/catering/'].map((path) => visit(bakery, path)));
    return pages.every(
      (page) => page.includes('<a href="tel:5550199">555-0199') && !page.includes('555-0100'),
    );
  },
};

export const JOBS: readonly Job[] = [
  {
    ask: 'Publish a post about our new sourdough',
    work: (run) =>
      run('publish a new blog post', 'wp/create-content', {
        title: 'Sourdough',
        markdown: '## Two days\n\n- Flour\n- Water',
        status: 'publish',
      }),
    isDone: shows('/sourdough/', /<h2 class="wp-block-heading[^>]*>Two days/),
  },
  {
    ask: 'Schedule a New Year greeting',
    work: (run) =>
      run('schedule a new post for later', 'wp/create-content', {
        title: 'New Year',
        markdown: 'Happy New Year.',
        status: 'future',
        date: '2099-01-01T08:00:00',
      }),
    isDone: holds(`'future' === get_post_status( ${titled('New Year')} )`),
  },
  {
    ask: 'Fix the typo on the About page',
    work: (run) =>
      run('fix a typo on a page', 'wp/update-content', {
        id: 'about',
        edits: [{ find: 'recieve', replace: 'receive' }],
      }),
    isDone: shows('/about/', /receive our flour/),
  },
  {
    ask: 'Publish the draft about the oven',
    async work(run) {
      const [draft] = ids(await run('find a draft', 'wp/list-content', { status: 'draft', search: 'oven' }));
      await run('publish a draft', 'wp/update-content', { ...draft, status: 'publish' });
    },
    isDone: shows('/our-new-oven/', /<h1[^>]*>Our new oven/),
  },
  {
    ask: 'Take the Careers page offline',
    work: (run) => run('unpublish a page', 'wp/update-content', { id: 'careers', status: 'draft' }),
    isDone: shows('/careers/', /Page not found/),
  },
  {
    ask: 'Delete the post about the repairs',
    work: (run) => run('delete a post', 'wp/delete-content', { id: 'closed-for-repairs' }),
    isDone: holds(`'trash' === get_post_status( ${titled('Closed for repairs')} )`),
  },
  {
    ask: 'Bring the harvest post back from the trash',
    async work(run) {
      const [post] = ids(
        await run('list posts in the trash', 'wp/list-content', { status: 'trash', search: 'harvest' }),
      );
      await run('restore a post from the trash', 'wp/update-content', { ...post, status: 'publish' });
    },
    isDone: shows('/harvest-festival/', /<h1[^>]*>Harvest festival/),
  },
  {
    ask: 'Rename the twelve spring offers to autumn offers',
    async work(run) {
      const { items } = await run(
        'list drafts',
        'wp/list-content',
        { status: 'draft', search: 'Spring' },
        { fields: ['id', 'title'] },
      );
      await run(
        'rename posts',
        'wp/update-content',
        items.map(({ id, title }) => ({ id, title: title.replace('Spring', 'Autumn') })),
      );
    },
    isDone: holds(
      `12 === count( get_posts( [ 's' => 'Autumn offer', 'post_status' => 'draft', 'numberposts' => -1 ] ) )`,
    ),
  },
  {
    ask: 'Put the recipes in the category Recipes',
    async work(run) {
      const posts = ids(await run('search posts', 'wp/list-content', { search: 'recipe' }, ONLY_IDS));
      await run(
        'put posts in a category',
        'wp/update-content',
        posts.map((post) => ({ ...post, categories: ['Recipes'] })),
      );
    },
    isDone: holds(`4 === get_term_by( 'name', 'Recipes', 'category' )->count`),
  },
  {
    ask: 'Add a category for events',
    work: (run) => run('add a category', 'wp/create-term', { taxonomy: 'category', name: 'Events' }),
    isDone: holds(`term_exists( 'Events', 'category' )`),
  },
  {
    ask: 'Where do we give our phone number?',
    work: (run) => run('find where a phone number is mentioned', 'wp/find-text', { find: '555-0100' }),
    isDone: answers(/"total":4/),
  },
  PHONE_NUMBER,
  {
    ask: 'What did you change today?',
    work: (run) => run('what did you change today', 'wp/list-changes', { per_page: 5 }),
    isDone: answers(/wp\/replace-text/),
  },
  {
    ask: 'The old number was right. Undo that',
    async work(run) {
      const { items } = await run('undo my last change', 'wp/list-changes', { per_page: 1 });
      await run('undo my last change', 'wp/undo-change', { change: items[0].change });
    },
    isDone: shows('/visit/', /<a href="tel:5550100">555-0100/),
  },
  {
    ask: 'Add our Saturday hours to the Visit page',
    async work(run) {
      const { blocks } = await run('add a paragraph in the middle of a page', 'wp/get-outline', {
        id: 'visit',
        search: 'Weekdays',
      });
      await run('insert a block', 'wp/edit-blocks', {
        id: 'visit',
        operations: [{ action: 'insert', after: blocks[0].ref, markdown: 'Saturdays from ten.' }],
      });
    },
    isDone: shows('/visit/', /from nine\..*Saturdays from ten\..*Parking/s),
  },
  {
    ask: 'Put our address in the footer',
    async work(run) {
      const operations = [{ action: 'insert', at: 'end', markdown: '1 Mill Lane' }];
      const { items } = await run('change the footer', 'wp/list-templates', { search: 'footer' });
      await run('change the footer', 'wp/edit-blocks', {
        id: items.find(({ id }) => id.endsWith('//footer')).id,
        operations,
      });
    },
    isDone: shows('/about/', /<footer.*1 Mill Lane/s),
  },
  {
    ask: 'Add the Catering page to the menu',
    async work(run) {
      const [page] = ids(
        await run('find a page', 'wp/list-content', { post_type: 'page', slug: 'catering' }, ONLY_IDS),
      );
      await run('add a page to the menu', 'wp/save-menu-item', { post: page.id });
    },
    isDone: shows('/about/', /<nav.*href="[^"]*\/catering\/".*<\/nav>/s),
  },
  {
    ask: 'Make a draft copy of the Catering page',
    work: (run) => run('duplicate a page', 'wp/copy-content', { id: 'catering' }),
    isDone: holds(
      `get_posts( [ 's' => 'Bread for your party', 'post_type' => 'page', 'post_status' => 'draft' ] )`,
    ),
  },
  {
    ask: 'Use this photo for the rye recipe',
    async work(run, { photo }) {
      const { id } = await run('upload a photo', 'wp/upload-media', {
        path: photo,
        alt_text: 'The shop front',
      });
      await run('set the featured image', 'wp/update-content', { id: 'rye-loaf-recipe', featured_media: id });
    },
    isDone: shows('/rye-loaf-recipe/', /<img[^>]*alt="The shop front"/),
  },
  {
    ask: 'Give the images that lack it some alt text',
    async work(run) {
      const images = ids(await run('images without alt text', 'wp/list-media', { missing_alt: true }));
      await run(
        'set alt text',
        'wp/update-media',
        images.map((image) => ({ ...image, alt_text: 'The counter' })),
      );
    },
    isDone: holds(
      `! array_filter( get_posts( [ 'post_type' => 'attachment' ] ), fn( $image ) => ! $image->_wp_attachment_image_alt )`,
    ),
  },
  {
    ask: 'Are any links on the Welcome page broken?',
    work: (run) =>
      run('check a page for broken links', 'wp/view-page', { url: '/welcome/', check_links: true }),
    isDone: answers(/broken_links.*old-menu/),
  },
  {
    ask: 'Clear the spam out of the comment queue',
    async work(run) {
      const spam = ids(
        await run('moderate pending comments', 'wp/list-comments', { status: 'hold', search: 'Cheap' }),
      );
      await run(
        'mark comments as spam',
        'wp/moderate-comment',
        spam.map((comment) => ({ ...comment, status: 'spam' })),
      );
    },
    isDone: holds('2 === (int) wp_count_comments()->spam'),
  },
  {
    ask: 'Approve the question about gluten, and answer it',
    async work(run) {
      const [{ id, post }] = (
        await run('approve and reply to a comment', 'wp/list-comments', { search: 'gluten' })
      ).items;
      await run('approve a comment', 'wp/moderate-comment', { id, status: 'approved' });
      await run('reply to a comment', 'wp/create-comment', { post, parent: id, content: 'Yes, on Fridays.' });
    },
    isDone: shows('/hello-world/', /without gluten.*Yes, on Fridays/s),
  },
  {
    ask: 'Change the tagline',
    work: (run) => run('change the tagline', 'wp/update-settings', { description: 'Fresh every morning' }),
    isDone: shows('/', /Fresh every morning/),
  },
  {
    ask: 'Make Welcome the home page',
    async work(run) {
      const [page] = ids(
        await run('find a page', 'wp/list-content', { post_type: 'page', slug: 'welcome' }, ONLY_IDS),
      );
      await run('set the home page', 'wp/update-settings', { show_on_front: 'page', page_on_front: page.id });
    },
    isDone: shows('/', /Bread, every day/),
  },
  {
    ask: 'Make the background cream',
    work: (run) =>
      run('change the background colour', 'wp/update-theme-styles', {
        styles: { color: { background: '#fffaf0' } },
      }),
    isDone: shows('/about/', /background-color: #fffaf0/),
  },
  {
    ask: 'Give our new baker an account for writing',
    work: (run) =>
      run('add a user', 'wp/create-user', {
        username: 'baker',
        email: 'baker@example.com',
        roles: ['author'],
      }),
    isDone: holds(`user_can( (int) username_exists( 'baker' ), 'publish_posts' )`),
  },
  {
    ask: 'Which theme do we use?',
    work: (run) => run('which theme is active', 'wp/list-themes', { status: 'active' }),
    isDone: async ({ site }, answer) =>
      JSON.stringify(answer ?? '').includes(await site.php('return get_stylesheet();')),
  },
];

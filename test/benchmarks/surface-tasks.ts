/** A step's input may come from the results of the steps before it, as JavaScript over `r`. */
export interface Step {
  readonly query: string;
  readonly name: string;
  readonly input: string;
  /** Runs the step for each member of this list, which is `x` in the input. */
  readonly each?: string;
}

const step = (query: string, name: string, input = '{}', each?: string): Step => ({
  query,
  name,
  input,
  each,
});

export const BULK_TASK = 'Retitle the 40 drafts that match';

export const TASKS: Record<string, Step[]> = {
  'Draft a post': [
    step('create a draft post', 'wp/create-content', `{title: 'Hello', content: 'A first post.'}`),
  ],
  'List the plugins': [step('list plugins', 'wp/list-plugins')],
  'Change the tagline': [step('update the site tagline', 'wp/update-settings', `{description: 'Portraits'}`)],
  'Add a category': [
    step(
      'create a category',
      'wp/create-term',
      `{taxonomy: 'category', name: 'News ' + Math.random().toFixed(6)}`,
    ),
  ],
  'Find free slots': [step('find free slots', 'bookings/find-free-slots', `{date: '2030-05-01'}`)],
  'Change a price': [
    step('list services', 'services/list-services'),
    step('update service price', 'services/update-service', '{id: r[0].services[0].id, price: 130}'),
  ],
  'Mark a form entry as spam': [
    step('list form entries', 'forms/list-entries', '{form_id: 1, include_spam: true}'),
    step('mark entry as spam', 'forms/mark-entry-spam', '{id: r[0].entries[1].id}'),
  ],
  'Book and confirm': [
    step(
      'create a booking',
      'bookings/create-booking',
      `{customer: 'Walk-in', service_id: 1, starts: '2030-06-01T10:00:00'}`,
    ),
    step('confirm booking', 'bookings/confirm-booking', '{id: r[0].id}'),
  ],
  'Edit and publish a page': [
    step('find a page', 'wp/list-content', `{post_type: 'page', search: 'Prices', per_page: 1}`),
    step('read a page', 'wp/get-content', '{id: r[0].items[0].id}'),
    step(
      'update a page',
      'wp/update-content',
      `{id: r[1].id, content: r[1].content + '.', status: 'publish'}`,
    ),
  ],
  [BULK_TASK]: [
    step('list draft posts', 'wp/list-content', `{status: 'draft', search: 'Spring', per_page: 100}`),
    step(
      'update a post title',
      'wp/update-content',
      `{id: x.id, title: x.title.replace('Spring', 'Autumn')}`,
      'r[0].items',
    ),
  ],
};

/** PHP that gives each surface the same content to start from. */
export const RESET = `
  foreach (get_posts(['post_type' => ['post', 'page'], 'post_status' => 'any', 'numberposts' => -1]) as $post) wp_delete_post($post->ID, true);
  for ($n = 1; $n <= 40; $n++) wp_insert_post(['post_title' => "Spring offer $n", 'post_author' => 1]);
  wp_insert_post(['post_type' => 'page', 'post_status' => 'publish', 'post_title' => 'Prices', 'post_content' => 'From 18', 'post_author' => 1]);`;

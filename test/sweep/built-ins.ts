import type { JsonObject } from '../../src/util/json.js';
import { seedBakery } from '../jobs/bakery.js';
import { PIXEL } from '../wordpress/samples.js';
import type { Site } from '../wordpress/site.js';
import type { Client } from './client.js';

/** For each built-in write, the inputs that its schema cannot give: real ids, refs and text that is on the site. */
export async function seedBuiltIns(site: Site, client: Client): Promise<Record<string, JsonObject[]>> {
  await seedBakery(site);
  const id = await site.php<Record<string, number>>(`wp_set_current_user( 1 ); kses_remove_filters();
    $find = fn( $title ) => get_posts( [ 'title' => $title, 'post_type' => 'any', 'post_status' => 'any' ] )[0]->ID;
    $id = array_map( $find, [ 'post' => 'Rye loaf recipe', 'page' => 'Visit', 'draft' => 'Our new oven', 'media' => 'counter' ] );
    $id['category'] = wp_insert_term( 'Loaves', 'category', [ 'description' => 'Baked daily' ] )['term_id'];
    wp_update_post( [ 'ID' => $id['post'], 'post_excerpt' => 'Dark bread', 'post_category' => [ $id['category'] ], 'tags_input' => [ 'rye', 'sour' ] ] );
    wp_update_post( [ 'ID' => $id['post'], 'post_content' => get_post( $id['post'] )->post_content . '<!-- wp:html --><iframe src="https://example.com/map"></iframe><!-- /wp:html -->' ] );
    stick_post( $id['draft'] );
    set_post_thumbnail( $id['post'], $id['media'] );
    $id['comment'] = wp_insert_comment( [ 'comment_post_ID' => $id['post'], 'comment_content' => 'Lovely', 'comment_approved' => 1 ] );
    $id['menu'] = wp_create_nav_menu( 'Footer' );
    foreach ( [ 1 => 'Shop', 'Jobs' ] as $position => $title )
      $id['link'] = wp_update_nav_menu_item( $id['menu'], 0, [ 'menu-item-title' => $title, 'menu-item-position' => $position, 'menu-item-url' => 'https://example.com/', 'menu-item-status' => 'publish' ] );
    $part = wp_insert_post( [ 'post_type' => 'wp_template_part', 'post_name' => 'footer', 'post_title' => 'Footer', 'post_status' => 'publish', 'post_content' => '<!-- wp:paragraph --><p>Call 555-0100.</p><!-- /wp:paragraph -->' ] );
    wp_set_object_terms( $part, get_stylesheet(), 'wp_theme' );
    wp_set_object_terms( $part, 'footer', 'wp_template_part_area' );
    wp_insert_term( 'header', 'wp_template_part_area' );
    set_theme_mod( 'nav_menu_locations', [] );
    return $id;`);
  const theme = await site.php<string>('return get_stylesheet();');
  // WordPress stores defaults the first time that these are read.
  await client.read('wp/get-theme-styles');
  await client.read('wp/list-widgets');
  const outline = await client.read('wp/get-outline', { id: id.page });
  const [ref, other] = outline.text.match(/\b(?=[a-z]*\d)[a-z\d]{11}\b/g) ?? [];
  const user = site.users.author.id;
  const posts = [{ id: id.post }, { id: id.page }, { id: id.draft }];
  const operations = [
    { action: 'insert', after: ref, markdown: '## Prices' },
    { action: 'remove', ref },
    { action: 'copy', ref },
    { action: 'move', ref, after: other },
    { action: 'set', ref, attributes: { level: 3 } },
  ];
  const header = { id: `${theme}//header`, post_type: 'wp_template_part' };
  return {
    'wp/update-content': [...posts, { id: id.post, edits: [{ find: 'wait', replace: 'rest' }] }],
    'wp/copy-content': posts,
    'wp/delete-content': posts,
    'wp/restore-revision': [{ id: id.post }],
    'wp/replace-text': [{ find: '555-0100', replace: '555-0199' }, { find: 'bake' }],
    'wp/edit-blocks': [
      ...operations.map((operation) => ({ id: id.page, operations: [operation] })),
      { ...header, operations: [{ action: 'insert', at: 'end', markdown: 'Open today' }] },
    ],
    'wp/update-theme-settings': [{ settings: { main_color: '#b5442e' } }],
    'wp/update-custom-css': [{ append: 'h1 { color: red }' }, { css: 'p { margin: 0 }' }],
    'wp/update-term': [{ taxonomy: 'category', id: id.category }],
    'wp/delete-term': [{ taxonomy: 'category', id: id.category }],
    'wp/create-term': [{ taxonomy: 'category' }, { taxonomy: 'post_tag' }],
    'wp/upload-media': [{ data: PIXEL, filename: 'loaf.png', url: undefined, path: undefined }],
    'wp/update-media': [{ id: id.media }],
    'wp/delete-media': [{ id: id.media, force: true }],
    'wp/create-comment': [{ post: id.post }, { post: id.post, parent: id.comment }],
    'wp/moderate-comment': [{ id: id.comment }, { id: id.comment - 1 }],
    'wp/delete-comment': [{ id: id.comment }, { id: id.comment - 1 }],
    'wp/update-user': [{ id: user }, { id: site.users.editor.id, roles: ['author'] }],
    'wp/delete-user': [{ id: user, reassign: 1 }],
    'wp/save-menu': [{ id: id.menu }, { name: 'Side', id: undefined }],
    'wp/save-menu-item': [{ id: id.link }, { menu: id.menu, post: id.page, id: undefined }],
    'wp/delete-menu-item': [{ id: id.link }, { id: id.link - 1 }],
    'wp/update-settings': [
      {},
      { timezone: 'Europe/Lisbon' },
      { show_on_front: 'page', page_on_front: id.page },
    ],
    'wp/update-permalinks': [{ structure: '/%year%/%postname%/' }],
    'wp/set-plugin-status': [{ plugin: 'hello', status: 'active' }],
    'wp/delete-plugin': [{ plugin: 'hello' }],
    'wp/update-theme-styles': [{ styles: { color: { background: '#fffaf0' } } }],
    'wp/reset-template': [{ id: `${theme}//footer`, post_type: 'wp_template_part' }],
    'wp/save-widget': [
      { id: 'block-2' },
      { sidebar: 'sidebar-1', markdown: 'Open **today**.', id: undefined },
    ],
    'wp/delete-widget': [{ id: 'block-3' }],
  };
}

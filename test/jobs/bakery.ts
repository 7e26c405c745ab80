import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PIXEL, paragraph, php } from '../wordpress/samples.js';
import type { Site } from '../wordpress/site.js';

const heading = (text: string) =>
  `<!-- wp:heading -->\n<h2 class="wp-block-heading">${text}</h2>\n<!-- /wp:heading -->`;
const CALL_US = paragraph('Call us on <a href="tel:5550100">555-0100</a>.');

const PAGES = {
  About: [paragraph('We have baked since 1998, and recieve our flour from one mill.'), CALL_US],
  Visit: [
    heading('Opening hours'),
    paragraph('Weekdays from nine.'),
    heading('Parking'),
    paragraph('Behind the mill.'),
    CALL_US,
  ],
  Welcome: [paragraph('Bread, every day.'), paragraph('See <a href="/old-menu/">our menu</a>.')],
  Careers: [paragraph('We are hiring.')],
  Catering: [paragraph('Bread for your party.'), CALL_US],
};

/** Fills a stock site with a small bakery's pages, posts, comments and people. Gives the path of a photo on disk. */
export async function seedBakery(site: Site): Promise<string> {
  await site.php(`wp_set_current_user( 1 ); kses_remove_filters();
    $add = fn( $fields ) => wp_insert_post( wp_slash( $fields + [ 'post_status' => 'publish' ] ) );
    update_option( 'blogname', 'Mill Lane Bakery' );
    foreach ( ${php(PAGES)} as $title => $blocks ) $add( [ 'post_type' => 'page', 'post_title' => $title, 'post_content' => implode( "\\n\\n", $blocks ) ] );
    wp_insert_term( 'Recipes', 'category' );
    foreach ( [ 'Rye', 'Spelt', 'Barley', 'Oat' ] as $grain ) $add( [ 'post_title' => "$grain loaf recipe", 'post_content' => ${php(paragraph('Mix, wait and bake.'))} ] );
    foreach ( range( 1, 12 ) as $week ) $add( [ 'post_title' => "Spring offer $week", 'post_status' => 'draft' ] );
    $add( [ 'post_title' => 'Our new oven', 'post_status' => 'draft', 'post_content' => ${php(CALL_US)} ] );
    $add( [ 'post_title' => 'Closed for repairs' ] );
    wp_trash_post( $add( [ 'post_title' => 'Harvest festival' ] ) );
    $add( [ 'post_type' => 'wp_navigation', 'post_title' => 'Main', 'post_content' => '<!-- wp:navigation-link {"label":"About","url":"/about/"} /-->' ] );
    foreach ( [ 'Do you bake without gluten?', 'Cheap watches here', 'Cheap pills here' ] as $text )
      wp_insert_comment( [ 'comment_post_ID' => 1, 'comment_content' => $text, 'comment_author' => 'Visitor', 'comment_author_IP' => '203.0.113.9', 'comment_approved' => 0 ] );
    $file = wp_upload_bits( 'counter.png', null, base64_decode( '${PIXEL}' ) )['file'];
    wp_insert_attachment( [ 'post_title' => 'counter', 'post_mime_type' => 'image/png' ], $file );`);
  const photo = join(site.contentDir, 'shop-front.png');
  writeFileSync(photo, PIXEL, 'base64');
  return photo;
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeHTML } from 'entities';
import { describe, expect, it } from 'vitest';
import { BOTH_WAYS, php, useWorkshop } from './support.js';

/** A clone of WordPress/theme-test-data. */
const folder = process.env.WP_THEME_TEST_DATA;
const MARK = 'Zebrafish';

/** The posts and pages of an export. WordPress's own XML reader does the reading. */
const importAll = (file: string, author: number) => `kses_remove_filters(); $ids = [];
  foreach ( simplexml_load_string( ${php(readFileSync(file, 'utf8'))} )->channel->item as $item ) {
    $wp = $item->children( 'wp', true );
    if ( ! in_array( (string) $wp->post_type, [ 'post', 'page' ], true ) ) continue;
    $ids[] = wp_insert_post( wp_slash( [ 'post_author' => ${author}, 'post_status' => 'publish', 'post_title' => (string) $item->title, 'post_password' => (string) $wp->post_password,
      'post_content' => (string) $item->children( 'content', true )->encoded, 'post_excerpt' => (string) $item->children( 'excerpt', true )->encoded ] ) );
  }
  return array_values( array_filter( $ids ) );`;

const labelsOf = ({ post_title, post_excerpt }) => [decodeHTML(post_title), decodeHTML(post_excerpt)];

/** A word of the text that the markup holds only once. */
function wordOf(content: string) {
  const text = content.replace(/<!--.*?-->|<[^>]*>|\[[^\]]*\]|&\w+;|https?:\S+/gs, ' ');
  return text.match(/\p{L}{3,}/gu)?.find((word) => content.split(word).length === 2);
}

describe.skipIf(!folder).each(BOTH_WAYS)("WordPress's theme test data, %s", (way, companion) => {
  const { site, agents, row } = useWorkshop({ companion });
  /** The blocks and the HTML as WordPress's parsers read them, and whether this user's filter would change that. */
  const read = (content: string) =>
    site.php<{ parsed: unknown; isFiltered: boolean }>(`
      $parse = function ( $content ) {
        $tokens = []; $html = new WP_HTML_Tag_Processor( serialize_blocks( parse_blocks( $content ) ) );
        while ( $html->next_token() ) {
          $names = $html->get_attribute_names_with_prefix( '' ) ?? [];
          $values = array_map( fn( $name ) => 'style' === $name ? preg_replace( '/[\\s;]/', '', $html->get_attribute( $name ) ) : trim( true === $html->get_attribute( $name ) ? '' : $html->get_attribute( $name ) ), $names );
          $tokens[] = [ $html->get_token_name(), $html->is_tag_closer(), array_combine( $names, $values ), str_replace( 'u0026amp;', 'u0026', $html->get_modifiable_text() ) ];
        }
        return $tokens;
      };
      $content = ${php(content)};
      return [ 'parsed' => $parse( $content ), 'isFiltered' => $parse( $content ) !== $parse( wp_kses_post( $content ) ) ];`);

  it.each(['admin', 'author'] as const)(
    'a one-word edit as %s changes only that word, or is refused for a loss',
    async (user) => {
      const counts = { exact: 0, respelt: 0, refused: 0, wordless: 0 };
      for (const id of await site.php<number[]>(
        importAll(join(folder, 'themeunittestdata.wordpress.xml'), site.users.author.id),
      )) {
        const before = await row(id);
        const find = wordOf(before.post_content);
        if (!find) {
          counts.wordless++;
          continue;
        }
        const { error } = await agents[user].run('wp/update-content', {
          id,
          edits: [{ find, replace: MARK }],
        });
        const [after, expected] = [await row(id), before.post_content.replace(find, MARK)];
        const outcome = error ? 'refused' : after.post_content === expected ? 'exact' : 'respelt';
        counts[outcome]++;
        if (error) {
          expect
            .soft([user, error.code, after], before.post_title)
            .toEqual(['author', 'content_would_be_lost', before]);
          if (error.message.includes('content.'))
            expect.soft((await read(expected)).isFiltered, error.message).toBe(true);
        } else expect.soft(labelsOf(after)).toEqual(labelsOf(before));
        if (outcome === 'respelt')
          expect
            .soft((await read(after.post_content)).parsed, before.post_title)
            .toEqual((await read(expected)).parsed);
      }
      console.log(way, user, counts);
      expect(counts.exact).toBeGreaterThan(20);
    },
    600_000,
  );
});

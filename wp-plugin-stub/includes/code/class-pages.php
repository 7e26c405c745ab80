<?php
/**
 * Pages to check after a change of code.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Code;

use WP_Post_Type;

/**
 * Gives the addresses that the adapter cannot learn from the REST API.
 */
final class Pages {

	const MAX_OF_A_KIND = 4;

	/**
	 * The newest item of post types without `show_in_rest`, the archives of post types, and other sites of the network.
	 *
	 * @return string[]
	 */
	public static function to_check(): array {
		$types    = array_filter( get_post_types( array( '_builtin' => false ), 'objects' ), 'is_post_type_viewable' );
		$items    = array_map( array( self::class, 'newest' ), wp_list_filter( $types, array( 'show_in_rest' => false ) ) );
		$archives = array_map( 'get_post_type_archive_link', array_keys( $types ) );
		// All sites of a network share the files.
		$sites = is_multisite() ? get_sites( 'fields=ids&number=3&archived=0&deleted=0&spam=0&site__not_in=' . get_current_blog_id() ) : array();
		$homes = array_map( static fn( int $site ): string => get_home_url( $site, '/' ), $sites );
		$some  = static fn( array $urls ): array => array_slice( array_values( array_filter( $urls ) ), 0, self::MAX_OF_A_KIND );
		return array_merge( $some( $items ), $some( $archives ), $homes );
	}

	/**
	 * The address of a post type's newest published item.
	 *
	 * @param WP_Post_Type $type The post type.
	 */
	private static function newest( WP_Post_Type $type ): ?string {
		$posts = get_posts( "numberposts=1&post_type=$type->name" );
		return $posts ? (string) get_permalink( $posts[0] ) : null;
	}
}

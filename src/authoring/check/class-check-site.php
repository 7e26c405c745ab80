<?php
/**
 * Prepares the embedded site for `check`.
 *
 * @package WP_Abilities_Adapter
 */

/**
 * Gives made-up input something to refer to, and tells which capabilities exist.
 */
final class WP_Abilities_Check_Site {

	/**
	 * Only super admins have these, and no role does.
	 */
	private const OF_NETWORKS = '/^(manage_network\w*|(manage|create|delete)_sites|(upgrade|setup)_network|do_not_allow)$/';

	/**
	 * Adds one of each kind of content, and returns their IDs by the name of the kind. Existing content is preferred.
	 *
	 * @return array<string, int>
	 */
	public static function seed(): array {
		wp_set_current_user( 1 );
		self::finish_first_use();
		$ids = array( 'comment' => 1 );
		foreach ( get_post_types( array( 'show_ui' => true ), 'objects' ) + get_post_types( array( 'public' => true ), 'objects' ) as $type => $object ) {
			$existing = get_posts(
				array(
					'post_type' => $type,
					'fields'    => 'ids',
				)
			);
			// Other types belong to their plugin, which may depend on data that a bare post lacks.
			$ids[ $type ] = $existing[0] ?? ( $object->public ? self::add_post( $type ) : 0 );
		}
		foreach ( get_taxonomies( array( 'public' => true ) ) as $taxonomy ) {
			$term             = wp_insert_term( 'Existing term', $taxonomy );
			$ids[ $taxonomy ] = is_wp_error( $term ) ? 0 : $term['term_id'];
		}
		$user        = wp_create_user( 'someone', wp_generate_password(), 'someone@example.com' );
		$ids['user'] = is_wp_error( $user ) ? 0 : $user;
		return array_filter( $ids );
	}

	/**
	 * Every capability that some role has.
	 *
	 * @return string[]
	 */
	public static function capabilities(): array {
		return array_keys( array_merge( ...array_values( array_map( static fn( WP_Role $role ) => array_filter( $role->capabilities ), wp_roles()->role_objects ) ) ) );
	}

	/**
	 * Of these capabilities, the ones that no user has, that are not mapped to others, and that no filter grants.
	 *
	 * @param string[] $capabilities Their names.
	 * @return string[]
	 */
	public static function unheld( array $capabilities ): array {
		$users  = get_users();
		$unheld = static fn( string $capability ): bool => ! preg_match( self::OF_NETWORKS, $capability )
			&& array( $capability ) === map_meta_cap( $capability, 1, 1 )
			&& ! array_filter( $users, static fn( WP_User $user ) => $user->has_cap( $capability, 1 ) );
		return array_values( array_filter( $capabilities, $unheld ) );
	}

	/**
	 * WordPress stores some things when they are first read. That is not the fault of the ability that reads them.
	 */
	private static function finish_first_use(): void {
		WP_Theme_JSON_Resolver::get_user_global_styles_post_id();
		wp_get_custom_css_post();
		rest_do_request( '/wp/v2/sidebars' );
	}

	/**
	 * Adds a post, or for an attachment a picture.
	 *
	 * @param string $type The post type.
	 */
	private static function add_post( string $type ): int {
		$post = array(
			'post_type'    => $type,
			'post_status'  => 'publish',
			'post_title'   => 'Existing item',
			'post_content' => '<!-- wp:paragraph --><p>Some text.</p><!-- /wp:paragraph -->',
		);
		if ( 'attachment' !== $type ) {
			return wp_insert_post( $post );
		}
		$upload = wp_upload_bits( 'picture.png', null, file_get_contents( ABSPATH . WPINC . '/images/media/default.png' ) );
		$id     = wp_insert_attachment( $post + array( 'post_mime_type' => 'image/png' ), $upload['file'] );
		wp_update_attachment_metadata( $id, wp_generate_attachment_metadata( $id, $upload['file'] ) );
		return $id;
	}
}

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
	 * A post type counts as content if it meets one of these.
	 */
	private const CONTENT_TYPES = array(
		'show_ui'  => true,
		'public'   => true,
		'_builtin' => false,
	);

	private const BARE_TITLE = 'Existing item';

	/**
	 * Adds one of each kind of content, and returns their IDs by the name of the kind. Existing content is preferred.
	 *
	 * @return array<string, int>
	 */
	public static function seed(): array {
		wp_set_current_user( 1 );
		self::finish_first_use();
		$ids = array( 'comment' => 1 );
		foreach ( get_post_types( self::CONTENT_TYPES, 'objects', 'or' ) as $type => $object ) {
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
	 * Adds a draft and a private copy of one post of each public type. Gives their IDs by post type.
	 *
	 * @param int[] $made The posts that the plugin has made. Each replaces the bare post of its type, which may lack data that the plugin needs.
	 * @return array<string, int[]>
	 */
	public static function add_unpublished( array $made ): array {
		wp_set_current_user( 1 );
		$models = array_column( array_filter( array_map( 'get_post', $made ) ), null, 'post_type' );
		$ids    = array();
		foreach ( array_diff( get_post_types( array( 'public' => true ) ) + array_keys( $models ), array( 'attachment' ) ) as $type ) {
			$posts = get_posts( array( 'post_type' => $type ) );
			$model = $models[ $type ] ?? $posts[0] ?? null;
			if ( isset( $models[ $type ] ) && ! get_post_type_object( $type )?->_builtin ) {
				foreach ( wp_list_filter( $posts, array( 'post_title' => self::BARE_TITLE ) ) as $bare ) {
					wp_delete_post( $bare->ID, true );
				}
			}
			// A type that is not public may have no use for drafts, unless the plugin publishes its posts.
			if ( ! $model || isset( $ids[ $type ] ) || ( ! is_post_type_viewable( $type ) && ! in_array( $model->post_status, array( 'publish', 'draft' ), true ) ) ) {
				continue;
			}
			foreach ( array( 'draft', 'private' ) as $status ) {
				$text           = "sample unpublished-$status";
				$ids[ $type ][] = self::copy_post( $model, array( 'post_status' => $status ) + array_fill_keys( array( 'post_title', 'post_content' ), $text ) );
			}
		}
		return $ids;
	}

	/**
	 * Adds many copies of the last row of each table, and of each post. The copies of a draft are published, so that lists show them.
	 *
	 * @param string[] $tables The plugin's own tables.
	 * @param int[]    $posts  The IDs of the posts.
	 * @param int      $count  How many copies of each.
	 */
	public static function multiply( array $tables, array $posts, int $count ): void {
		$database = new PDO( 'sqlite:' . FQDB );
		$rows     = array_map( static fn( string $table ) => array( $table, "(SELECT MAX(rowid) FROM `$table`)" ), $tables );
		$database->beginTransaction();
		foreach ( array( ...$rows, ...array_map( static fn( int $id ) => array( 'wp_posts', $id ), $posts ) ) as list( $table, $row ) ) {
			$columns = '`' . implode( '`, `', $database->query( "SELECT name FROM pragma_table_info('$table') WHERE pk = 0" )->fetchAll( PDO::FETCH_COLUMN ) ) . '`';
			for ( $copy = 0; $copy < $count && '``' !== $columns; $copy++ ) {
				$database->exec( "INSERT OR IGNORE INTO `$table` ($columns) SELECT $columns FROM `$table` WHERE rowid = $row" );
				if ( 'wp_posts' === $table ) {
					$id = $database->lastInsertId();
					$database->exec( "UPDATE wp_posts SET post_status = 'publish' WHERE ID = $id AND post_status IN ('draft', 'pending')" );
					$database->exec( "INSERT INTO wp_postmeta (post_id, meta_key, meta_value) SELECT $id, meta_key, meta_value FROM wp_postmeta WHERE post_id = $row" );
				}
			}
		}
		$database->commit();
	}

	/**
	 * Copies a post with its meta. It writes the rows itself, so that no hook of the plugin has a say.
	 *
	 * @param WP_Post $post    The post.
	 * @param array   $changes The columns that differ in the copy.
	 */
	private static function copy_post( WP_Post $post, array $changes ): int {
		global $wpdb;
		$row = $wpdb->get_row( "SELECT * FROM $wpdb->posts WHERE ID = $post->ID", ARRAY_A );
		$wpdb->insert( $wpdb->posts, array( 'post_name' => "$post->post_name-{$changes['post_status']}" ) + $changes + array_diff_key( $row, array( 'ID' => 0 ) ) );
		$id = $wpdb->insert_id;
		$wpdb->query( "INSERT INTO $wpdb->postmeta (post_id, meta_key, meta_value) SELECT $id, meta_key, meta_value FROM $wpdb->postmeta WHERE post_id = $post->ID" );
		return $id;
	}

	/**
	 * The code of a route's callback. Empty if it cannot be found.
	 *
	 * @param string $method  The HTTP method.
	 * @param string $pattern The route, as it was registered.
	 */
	public static function callback_source( string $method, string $pattern ): string {
		foreach ( rest_get_server()->get_routes()[ $pattern ] ?? array() as $handler ) {
			if ( isset( $handler['methods'][ $method ] ) && is_callable( $handler['callback'] ) ) {
				$function = new ReflectionFunction( Closure::fromCallable( $handler['callback'] ) );
				$lines    = is_file( (string) $function->getFileName() ) ? file( $function->getFileName() ) : array();
				return implode( '', array_slice( array_slice( $lines, 0, (int) $function->getEndLine() ), $function->getStartLine() - 1 ) );
			}
		}
		return '';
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
			'post_title'   => self::BARE_TITLE,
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

<?php
/**
 * The SEO title and description of posts, as they are stored.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Content;

use WP_Abilities_Companion\Packs\Packs;
use WP_Error;
use WP_REST_Request;

use const WP_Abilities_Companion\REST_NAMESPACE;

/**
 * GET /seo and POST /seo/{id}. SEO plugins' own routes give one post at a time, give generated text in place of stored
 * text, or are for administrators only. A pack says where the plugin keeps the values.
 */
final class Seo_Route {

	const FIELDS    = array( 'title', 'description' );
	const MAX_POSTS = 100;

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'rest_api_init', array( $this, 'register' ) );
	}

	/**
	 * Registers the routes.
	 */
	public function register(): void {
		$include = array(
			'type'     => 'array',
			'items'    => array( 'type' => 'integer' ),
			'maxItems' => self::MAX_POSTS,
			'required' => true,
		);
		$read    = array(
			'methods'             => 'GET',
			'callback'            => array( $this, 'get_many' ),
			'permission_callback' => 'is_user_logged_in',
			'args'                => compact( 'include' ),
		);
		$save    = array(
			'methods'             => 'POST',
			'callback'            => array( $this, 'save' ),
			'permission_callback' => static fn( WP_REST_Request $request ): bool => current_user_can( 'edit_post', (int) $request['id'] ),
			'args'                => array_fill_keys( self::FIELDS, array( 'type' => 'string' ) ),
		);
		register_rest_route( REST_NAMESPACE, '/seo', $read );
		register_rest_route( REST_NAMESPACE, '/seo/(?P<id>\d+)', $save );
	}

	/**
	 * Gives the values of those posts that the user may edit.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return list<array<string, mixed>>
	 */
	public function get_many( WP_REST_Request $request ): array {
		$rules = Packs::last( 'seo' );
		_prime_post_caches( $request['include'], false );
		$ids = $rules ? array_filter( $request['include'], static fn( int $id ): bool => current_user_can( 'edit_post', $id ) ) : array();
		return array_values( array_map( static fn( int $id ): array => compact( 'id' ) + self::read( $id, $rules ), $ids ) );
	}

	/**
	 * Saves the given values. This is only for a plugin that keeps them in post meta, and whose own route needs more
	 * than the right to edit the post.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, string>|WP_Error
	 */
	public function save( WP_REST_Request $request ) {
		$rules = Packs::last( 'seo' );
		$id    = (int) $request['id'];
		if ( ! isset( $rules['meta'], $rules['write']['capability'] ) ) {
			return new WP_Error( 'rest_forbidden', __( "This site's SEO plugin is saved through its own route.", 'wp-abilities-companion' ), array( 'status' => 403 ) );
		}
		foreach ( array_filter( self::FIELDS, array( $request, 'has_param' ) ) as $field ) {
			update_post_meta( $id, $rules['meta'][ $field ], wp_slash( wp_strip_all_tags( $request[ $field ] ) ) );
		}
		return self::read( $id, $rules );
	}

	/**
	 * One post's values. One that is not stored is empty.
	 *
	 * @param int                  $id    The post.
	 * @param array<string, mixed> $rules The pack's section.
	 * @return array<string, string>
	 */
	private static function read( int $id, array $rules ): array {
		global $wpdb;
		if ( isset( $rules['meta'] ) ) {
			return array_map( static fn( string $key ): string => (string) get_post_meta( $id, $key, true ), $rules['meta'] );
		}
		$table = $rules['table'];
		// phpcs:ignore WordPress.DB.DirectDatabaseQuery -- The table is the plugin's own, and the value must be fresh.
		$row = $wpdb->get_row( $wpdb->prepare( 'SELECT %i, %i FROM %i WHERE %i = %d', $table['title'], $table['description'], $wpdb->prefix . $table['name'], $table['post'], $id ), ARRAY_N );
		return array_combine( self::FIELDS, array_map( 'strval', $row ?? array( '', '' ) ) );
	}
}

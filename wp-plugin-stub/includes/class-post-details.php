<?php
/**
 * What the adapter needs to know of a post besides core's fields.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_Post_Type;
use WP_REST_Request;
use WP_REST_Response;

/**
 * Adds to any REST answer about posts whose `_fields` names `companion_version`. Other clients see no difference.
 */
final class Post_Details {

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_filter( 'rest_request_after_callbacks', array( $this, 'add_to_response' ), PHP_INT_MAX, 3 );
		add_filter( 'rest_prepare_post_type', array( $this, 'add_to_type' ), 10, 3 );
	}

	/**
	 * Says which editor a post type has, which core's REST API does not.
	 *
	 * @param WP_REST_Response $response The type as its route gives it.
	 * @param WP_Post_Type     $type     The type.
	 * @param WP_REST_Request  $request  The request.
	 */
	public function add_to_type( WP_REST_Response $response, WP_Post_Type $type, WP_REST_Request $request ): WP_REST_Response {
		if ( 'edit' === $request['context'] ) {
			$response->data['companion_block_editor'] = (bool) use_block_editor_for_post_type( $type->name );
		}
		return $response;
	}

	/**
	 * Adds the details to one post, or to each of a list.
	 *
	 * @param mixed           $response The route's answer.
	 * @param mixed           $handler  The route's handler.
	 * @param WP_REST_Request $request  The request.
	 * @return mixed
	 */
	public function add_to_response( $response, $handler, WP_REST_Request $request ) {
		if ( $response instanceof WP_REST_Response && in_array( 'companion_version', wp_parse_list( $request['_fields'] ?? '' ), true ) ) {
			$data = $response->get_data();
			$response->set_data( wp_is_numeric_array( $data ) ? array_map( array( self::class, 'add_to_post' ), $data ) : self::add_to_post( $data ) );
		}
		return $response;
	}

	/**
	 * Adds the version and the editor's lock, and gives the content as it is stored.
	 *
	 * @param mixed $data A post as its route gives it.
	 * @return mixed
	 */
	private static function add_to_post( $data ) {
		$id = is_array( $data ) && is_int( $data['id'] ?? null ) ? $data['id'] : 0;
		if ( ! $id || get_post_type( $id ) !== ( $data['type'] ?? null ) || ! current_user_can( 'edit_post', $id ) ) {
			return $data;
		}
		// Core gives the blocks parsed and written again, with those that plugins hook in.
		if ( isset( $data['content']['raw'] ) ) {
			$data['content']['raw'] = get_post( $id )->post_content;
		}
		$data['companion_version']   = self::version( $id );
		$data['companion_language']  = Content\Languages::of( $id );
		$data['companion_locked_by'] = self::locked_by( $id );
		return $data;
	}

	/**
	 * Nine digits that differ whenever the post does. Meta is left out, since plugins change it without a save.
	 *
	 * @param int $id The post's id.
	 */
	public static function version( int $id ): string {
		$row = get_post( $id, ARRAY_A );
		unset( $row['comment_count'], $row['filter'], $row['pinged'], $row['to_ping'] );
		$terms = wp_get_object_terms( $id, get_object_taxonomies( $row['post_type'] ), array( 'fields' => 'tt_ids' ) );
		$state = array( $row, $terms, get_post_thumbnail_id( $id ), is_sticky( $id ) );
		return substr( sprintf( '%010u', crc32( (string) wp_json_encode( $state ) ) ), -9 );
	}

	/**
	 * The name of another user who has the post open in the editor.
	 *
	 * @param int $id The post's id.
	 */
	public static function locked_by( int $id ): ?string {
		require_once ABSPATH . 'wp-admin/includes/post.php';
		$user = wp_check_post_lock( $id );
		return $user ? wp_specialchars_decode( get_userdata( $user )->display_name ) : null;
	}
}

<?php
/**
 * The routes that read and save posts of any type.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_Error;
use WP_Post;
use WP_REST_Request;

/**
 * GET /posts, GET /posts/{id} and POST /posts/{id}. Each goes through the post's own REST route, which decides what
 * the user may do.
 */
final class Posts_Route {

	const MAX_POSTS = 100;

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'rest_api_init', array( $this, 'register' ) );
	}

	/**
	 * Registers the routes. `types` are the post types that may be meant, and `read` is the answer's `_fields`.
	 */
	public function register(): void {
		$names = array(
			'type'     => 'array',
			'items'    => array( 'type' => 'string' ),
			'required' => true,
		);
		$args  = array(
			'types' => $names,
			'read'  => $names,
		);
		$list  = array(
			'include' => array(
				'type'     => 'array',
				'items'    => array( 'type' => 'integer' ),
				'maxItems' => self::MAX_POSTS,
				'required' => true,
			),
		);
		$save  = array(
			'fields'  => array(
				'type'     => 'object',
				'required' => true,
			),
			'version' => array(
				'type'     => 'string',
				'required' => true,
			),
		);
		register_rest_route( REST_NAMESPACE, '/posts', $this->endpoint( 'GET', 'get_many', $args + $list ) );
		register_rest_route(
			REST_NAMESPACE,
			'/posts/(?P<id>\d+)',
			array(
				$this->endpoint( 'GET', 'get', $args ),
				$this->endpoint( 'POST', 'save', $args + $save ),
				'allow_batch' => array( 'v1' => true ),
			)
		);
	}

	/**
	 * Gives one post.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function get( WP_REST_Request $request ) {
		$post = self::find( (int) $request['id'], $request['types'] );
		return $post ? $post->read( $request['read'] ) : self::not_found();
	}

	/**
	 * Gives those of the posts that the user may edit.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return list<array<string, mixed>>
	 */
	public function get_many( WP_REST_Request $request ): array {
		_prime_post_caches( $request['include'] );
		$posts = array_filter( array_map( static fn( int $id ) => self::find( $id, $request['types'] ), $request['include'] ) );
		$read  = array_map( static fn( Stored_Post $post ) => $post->read( $request['read'] ), $posts );
		return array_values( array_filter( $read, 'is_array' ) );
	}

	/**
	 * Saves one post, and gives it as it is then.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function save( WP_REST_Request $request ) {
		$post = self::find( (int) $request['id'], $request['types'] );
		if ( ! $post ) {
			return self::not_found();
		}
		if ( ! current_user_can( 'edit_post', $post->id ) ) {
			return new WP_Error( 'rest_cannot_edit', __( 'Sorry, you are not allowed to edit this post.', 'wp-abilities-companion' ), array( 'status' => 403 ) );
		}
		return Post_Mutex::hold( $post->id, array( new Post_Save( $post, $request ), 'run' ) );
	}

	/**
	 * One endpoint, for whoever is signed in.
	 *
	 * @param string               $method   The HTTP method.
	 * @param string               $callback The method of this class that answers.
	 * @param array<string, mixed> $args     The arguments.
	 * @return array<string, mixed>
	 */
	private function endpoint( string $method, string $callback, array $args ): array {
		return array(
			'methods'             => $method,
			'callback'            => array( $this, $callback ),
			'permission_callback' => static fn(): bool => current_user_can( 'read' ),
			'args'                => $args,
		);
	}

	/**
	 * Finds a post that has a REST route.
	 *
	 * @param int      $id    Its id.
	 * @param string[] $types The types that it may have.
	 */
	private static function find( int $id, array $types ): ?Stored_Post {
		$post  = $id > 0 ? get_post( $id ) : null;
		$found = $post instanceof WP_Post && in_array( $post->post_type, $types, true ) && rest_get_route_for_post( $post );
		return $found ? new Stored_Post( $id ) : null;
	}

	/**
	 * The error that core gives for a missing post.
	 */
	private static function not_found(): WP_Error {
		return new WP_Error( 'rest_post_invalid_id', __( 'Invalid post ID.', 'wp-abilities-companion' ), array( 'status' => 404 ) );
	}
}

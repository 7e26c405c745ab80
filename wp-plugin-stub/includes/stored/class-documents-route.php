<?php
/**
 * The routes of plugins' own documents.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Stored;

use WP_Abilities_Companion\Packs\Packs;
use WP_Abilities_Companion\Post_Mutex;
use WP_Abilities_Companion\Toggles;
use WP_Error;
use WP_Post;
use WP_REST_Request;

use const WP_Abilities_Companion\REST_NAMESPACE;

/**
 * GET /documents lists the tables and forms that the user may edit. GET and POST /documents/{id} read and save one.
 */
final class Documents_Route {

	const MAX_LISTED = 500;

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'rest_api_init', array( $this, 'register' ) );
	}

	/**
	 * Registers the routes. Each document is then checked against its plugin's own capability.
	 */
	public function register(): void {
		$endpoint = fn( string $methods, string $callback, array $args = array() ): array => compact( 'methods', 'args' ) + array(
			'callback'            => array( $this, $callback ),
			'permission_callback' => static fn(): bool => current_user_can( 'edit_posts' ),
		);
		$fields   = array(
			'type'     => 'object',
			'required' => true,
		);
		register_rest_route( REST_NAMESPACE, '/documents', $endpoint( 'GET', 'get_all' ) );
		register_rest_route( REST_NAMESPACE, '/documents/(?P<id>\d+)', array( $endpoint( 'GET', 'get' ), $endpoint( 'POST', 'save', array_fill_keys( array( 'from', 'to' ), $fields ) ) ) );
	}

	/**
	 * Lists the documents, the last saved first.
	 *
	 * @return list<array<string, mixed>>
	 */
	public function get_all(): array {
		$query = array(
			'post_type'   => self::post_types(),
			'post_status' => 'any',
			'orderby'     => 'modified',
			'numberposts' => self::MAX_LISTED,
		);
		$found = array_map( static fn( WP_Post $post ) => self::find( $post->ID ), $query['post_type'] ? get_posts( $query ) : array() );
		return array_values( array_map( static fn( Document $document ): array => $document->summary(), array_filter( $found, static fn( $each ): bool => $each instanceof Document ) ) );
	}

	/**
	 * Gives one document with its fields.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function get( WP_REST_Request $request ) {
		$document = self::find( (int) $request['id'] );
		return is_wp_error( $document ) ? $document : $document->summary() + array( 'fields' => $document->fields() );
	}

	/**
	 * Saves one document, and gives it as it is then.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function save( WP_REST_Request $request ) {
		$document = self::find( (int) $request['id'] );
		$save     = function () use ( $document, $request ) {
			return $document->save( $request['from'], $request['to'] ) ?? $this->get( $request );
		};
		return is_wp_error( $document ) ? $document : Post_Mutex::hold( (int) $request['id'], $save );
	}

	/**
	 * The document, if agents and this user may edit it.
	 *
	 * @param int $id Its post's id.
	 * @return Document|WP_Error
	 */
	private static function find( int $id ) {
		$document = Document::find( $id );
		if ( ! $document ) {
			return new WP_Error( 'rest_post_invalid_id', __( 'Invalid post ID.', 'wp-abilities-companion' ), array( 'status' => 404 ) );
		}
		if ( ! in_array( get_post_type( $id ), self::post_types(), true ) ) {
			return new WP_Error( 'ability_switched_off', __( 'An administrator has switched its plugin off for agents.', 'wp-abilities-companion' ), array( 'status' => 403 ) );
		}
		return $document->is_editable() ? $document : new WP_Error( 'rest_cannot_edit', __( 'Sorry, you are not allowed to edit this post.', 'wp-abilities-companion' ), array( 'status' => 403 ) );
	}

	/**
	 * The post types of documents, without those of plugins that are switched off.
	 *
	 * @return string[]
	 */
	private static function post_types(): array {
		$off   = ( new Toggles() )->to_array()['plugins'];
		$packs = array_filter( Packs::active(), static fn( array $pack ): bool => ! array_intersect( $pack['detect']['folders'] ?? array(), $off ) );
		return array_column( array_merge( array(), ...array_column( $packs, 'documents' ) ), 'post_type' );
	}
}

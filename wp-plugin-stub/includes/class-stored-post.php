<?php
/**
 * A post as it is stored.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_Error;
use WP_REST_Request;

/**
 * Reads and writes a post through its own REST route, so that its permissions and plugins' hooks apply.
 */
final class Stored_Post {

	/**
	 * The post's id.
	 *
	 * @var int
	 */
	public int $id;

	/**
	 * Constructor.
	 *
	 * @param int $id The post's id.
	 */
	public function __construct( int $id ) {
		$this->id = $id;
	}

	/**
	 * Gives the post in the edit context.
	 *
	 * @param string[] $fields The `_fields` to give.
	 * @return array<string, mixed>|WP_Error
	 */
	public function read( array $fields ) {
		return $this->dispatch( new WP_REST_Request( 'GET' ), $fields );
	}

	/**
	 * Saves the post, and gives it as `read` does.
	 *
	 * @param array<string, mixed> $values The new values.
	 * @param string[]             $fields The `_fields` to give.
	 * @return array<string, mixed>|WP_Error
	 */
	public function write( array $values, array $fields ) {
		$request = new WP_REST_Request( 'POST' );
		$request->set_header( 'Content-Type', 'application/json' );
		// An id in the body would take the place of the one in the route.
		$request->set_body( (string) wp_json_encode( array( 'id' => $this->id ) + $values ) );
		return $this->dispatch( $request, $fields );
	}

	/**
	 * Sends a request to the post's route.
	 *
	 * @param WP_REST_Request $request The request, without a route.
	 * @param string[]        $fields  The `_fields` to give.
	 * @return array<string, mixed>|WP_Error
	 */
	private function dispatch( WP_REST_Request $request, array $fields ) {
		$request->set_route( rest_get_route_for_post( $this->id ) );
		$request->set_query_params(
			array(
				'context' => 'edit',
				'_fields' => $fields,
			)
		);
		$response = rest_do_request( $request );
		if ( $response->is_error() ) {
			return $response->as_error();
		}
		$server = rest_get_server();
		return $server->response_to_data( rest_filter_response_fields( $response, $server, $request ), false );
	}
}

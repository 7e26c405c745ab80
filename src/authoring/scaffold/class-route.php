<?php
/**
 * Runs a REST route as an ability.
 *
 * @package Scaffolded_Abilities
 */

namespace Scaffolded_Abilities;

use WP_Error;
use WP_REST_Request;

/**
 * Both callbacks go through WordPress's REST server, so the route's own permission check, validation and hooks apply.
 */
final class Route {

	/**
	 * The HTTP method.
	 *
	 * @var string
	 */
	private string $method;

	/**
	 * The route's path, with `{name}` for each input that belongs in it.
	 *
	 * @var string
	 */
	private string $path;

	/**
	 * `defaults` are values for the inputs that a caller leaves out. `body` names the input that is the whole body.
	 *
	 * @var array<string, mixed>
	 */
	private array $options;

	/**
	 * Describes one method of a route.
	 *
	 * @param string               $method  The HTTP method.
	 * @param string               $path    Such as `/shop/v1/orders/{id}`.
	 * @param array<string, mixed> $options Optional `defaults` and `body`.
	 */
	public function __construct( string $method, string $path, array $options = array() ) {
		$this->method  = $method;
		$this->path    = $path;
		$this->options = $options;
	}

	/**
	 * Asks the route's permission callback, and stops the request before the route runs.
	 *
	 * @param mixed $input The ability's input.
	 */
	public function is_allowed( $input ): bool {
		$request = $this->request_for( $input );
		if ( is_wp_error( $request ) ) {
			return false;
		}
		$is_allowed = false;
		// Invalid input is no reason to deny access. The real request reports it.
		$go_on = static fn( $error, $handler, $current ) => $current === $request ? null : $error;
		$stop  = function ( $result, $current ) use ( $request, &$is_allowed ) {
			if ( $current !== $request ) {
				return $result;
			}
			// A value such as `batch` in the path could have led to another route.
			$is_allowed = ! array_diff( $this->path_inputs(), array_keys( $request->get_url_params() ) );
			return new WP_Error( 'permission_checked' );
		};
		add_filter( 'rest_request_before_callbacks', $go_on, PHP_INT_MIN, 3 );
		add_filter( 'rest_dispatch_request', $stop, PHP_INT_MAX, 2 );
		try {
			rest_do_request( $request );
		} finally {
			remove_filter( 'rest_request_before_callbacks', $go_on, PHP_INT_MIN );
			remove_filter( 'rest_dispatch_request', $stop, PHP_INT_MAX );
		}
		return $is_allowed;
	}

	/**
	 * Runs the route. The result is always an object: a list is under `items`, and a single value under `result`.
	 *
	 * @param mixed $input The ability's input.
	 * @return array<string, mixed>|WP_Error
	 */
	public function run( $input ) {
		$request = $this->request_for( $input );
		if ( is_wp_error( $request ) ) {
			return $request;
		}
		$response = rest_do_request( $request );
		$data     = json_decode( wp_json_encode( $response->get_data() ), true );
		if ( $response->is_error() ) {
			return new WP_Error( $data['code'] ?? 'route_failed', $data['message'] ?? wp_json_encode( $data ), array( 'status' => $response->get_status() ) );
		}
		if ( ! is_array( $data ) ) {
			return array( 'result' => $data );
		}
		if ( ! array_is_list( $data ) ) {
			return $data;
		}
		$total = $response->get_headers()['X-WP-Total'] ?? null;
		return ( null === $total ? array() : array( 'total' => (int) $total ) ) + array( 'items' => $data );
	}

	/**
	 * Makes the request for an input.
	 *
	 * @param mixed $input The ability's input.
	 * @return WP_REST_Request|WP_Error
	 */
	private function request_for( $input ) {
		$args = (array) $input + ( $this->options['defaults'] ?? array() );
		$path = $this->path;
		foreach ( $this->path_inputs() as $name ) {
			if ( ! is_scalar( $args[ $name ] ?? null ) || ! preg_match( '~^[^/{}]+$~D', (string) $args[ $name ] ) ) {
				return new WP_Error( 'invalid_input', "$name must be one part of a path.", array( 'status' => 400 ) );
			}
			$path = str_replace( '{' . $name . '}', (string) $args[ $name ], $path );
			unset( $args[ $name ] );
		}
		$request = new WP_REST_Request( $this->method, $path );
		if ( in_array( $this->method, array( 'GET', 'DELETE' ), true ) ) {
			$request->set_query_params( $args );
		} else {
			$request->set_header( 'Content-Type', 'application/json' );
			$request->set_body( wp_json_encode( isset( $this->options['body'] ) ? $args[ $this->options['body'] ] ?? array() : $args ) );
		}
		return $request;
	}

	/**
	 * The names of the inputs that belong in the path.
	 *
	 * @return string[]
	 */
	private function path_inputs(): array {
		preg_match_all( '/\{(\w+)\}/', $this->path, $matches );
		return $matches[1];
	}
}

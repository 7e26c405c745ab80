<?php
/**
 * Enforcement of the toggles on the adapter's ordinary REST writes.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_Error;
use WP_REST_Request;

/**
 * The adapter's own abilities use core's routes, where WordPress cannot tell which ability is running. So the adapter
 * names the toggles that it went by, as If-Match names a version, and the write is refused if they have changed.
 */
final class Write_Guard {

	const HEADER = 'X-WP-Abilities-Switches';

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_filter( 'rest_pre_dispatch', array( $this, 'guard' ), PHP_INT_MAX, 3 );
	}

	/**
	 * Names the present toggles. `none` is what an adapter sends that knows of no companion.
	 */
	public static function tag(): string {
		$toggles = array_filter( ( new Toggles() )->to_array() );
		return $toggles ? md5( (string) wp_json_encode( $toggles ) ) : 'none';
	}

	/**
	 * Refuses a write that was allowed under other toggles.
	 *
	 * @param mixed           $result  Another plugin's answer, if there is one.
	 * @param mixed           $server  The REST server.
	 * @param WP_REST_Request $request The request.
	 * @return mixed
	 */
	public function guard( $result, $server, WP_REST_Request $request ) {
		$tag = $request->get_header( self::HEADER );
		if ( null !== $result || null === $tag || 'GET' === $request->get_method() || self::tag() === $tag ) {
			return $result;
		}
		return new WP_Error( 'switches_changed', __( 'An administrator has just changed the switches for agents, so this write was not made.', 'wp-abilities-companion' ), array( 'status' => 412 ) );
	}
}

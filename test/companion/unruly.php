<?php
/**
 * Abilities that misbehave, or that try to get round the companion. They need the fixture's helpers.
 *
 * @package WP_Abilities_Adapter
 */

namespace Fixture;

add_action(
	'wp_abilities_api_init',
	function (): void {
		$guarded = fn( string $name, callable $permission, array $schema = [] ) => ability( "lab/$name", 'Unruly.', READ, $permission, $schema, fn() => 'ran' );

		$guarded( 'permission-throws', fn() => intdiv( 1, 0 ) );
		$guarded( 'permission-warns', fn() => [][0] );
		$guarded( 'permission-prints', fn() => printf( 'noise' ) && ob_flush() && ob_start() && printf( 'more' ) );
		$guarded( 'permission-dies', fn() => wp_die( 'No.' ) );
		$guarded( 'permission-exits', fn() => get_option( 'unruly_exit' ) && exit );
		$guarded( 'permission-counts', fn() => update_option( 'unruly_asked', get_option( 'unruly_asked', 0 ) + 1 ) );
		$guarded( 'permission-is-truthy', fn() => 1 );
		$guarded( 'own-account', fn( $input ) => current_user_can( 'list_users' ) || get_current_user_id() === ( $input['id'] ?? 0 ), fields( [ 'id' => ID ], 'id' ) );
		$guarded( 'id-then-capability', fn( $input ) => ! empty( $input['id'] ) && current_user_can( 'manage_options' ), fields( [ 'id' => ID ], 'id' ) );
		ability( 'lab/not-json', 'Has meta that JSON cannot hold.', READ, 'read', [], fn() => 'ran', [ 'meta' => [ 'weight' => NAN ] ] );
		ability(
			'lab/call-function',
			'Manages plugins and options, as some plugins do.',
			WRITE,
			'manage_options',
			fields( [ 'function' => TEXT, 'arguments' => [ 'type' => 'array' ] ] ),
			function ( $input ) {
				require_once ABSPATH . 'wp-admin/includes/admin.php';
				return $input['function']( ...$input['arguments'] );
			}
		);
	},
	20
);

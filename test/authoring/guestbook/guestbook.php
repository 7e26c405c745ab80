<?php
/**
 * Plugin Name: Guestbook
 * Description: Has REST routes and no abilities, with descriptions that look like PHP.
 *
 * @package WP_Abilities_Adapter
 */

add_action(
	'rest_api_init',
	static function (): void {
		$endpoint = static fn( string $methods, string $capability, callable $callback, array $args = array() ): array => compact( 'methods', 'callback', 'args' ) + array(
			'permission_callback' => static fn(): bool => current_user_can( $capability ),
		);
		$entries  = static fn(): array => get_option( 'guestbook', array() );
		$text     = array(
			'type'        => 'string',
			'required'    => true,
			'description' => "It's \\' \"{\$x}\" */ ?> <?php exit; \n // more",
		);
		$create   = static function ( WP_REST_Request $request ) use ( $entries ): array {
			$entry = array( 'id' => count( $entries() ) + 1 ) + $request->get_json_params();
			update_option( 'guestbook', $entries() + array( $entry['id'] => $entry ) );
			return $entry;
		};
		$delete   = static fn( WP_REST_Request $request ): bool => update_option( 'guestbook', array_diff_key( $entries(), array( $request['id'] => 1 ) ) );
		register_rest_route(
			'guestbook/v1',
			'/entries',
			array(
				$endpoint( 'GET', 'read', static fn(): array => array_values( $entries() ) ),
				$endpoint( 'POST', 'edit_posts', $create, compact( 'text' ) + array( 'mood' => array( 'description' => 'Anything.' ) ) ),
			)
		);
		register_rest_route( 'guestbook/v1', '/entries/(?P<id>\d+)', $endpoint( 'DELETE', 'edit_others_posts', $delete ) );
	}
);

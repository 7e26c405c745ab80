<?php
/**
 * Clears the caches of page builders and cache plugins.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Visitors;

use Throwable;
use WP_Abilities_Companion\Packs\Packs;
use WP_Abilities_Companion\Toggles;
use WP_REST_Request;

use const WP_Abilities_Companion\REST_NAMESPACE;

/**
 * POST /caches, and the same after an undo that the adapter did not send. The shipped packs name the plugins' own
 * functions, and a request cannot name any.
 */
final class Page_Caches {

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'rest_api_init', array( $this, 'register' ) );
		add_action( 'wp_abilities_companion_restored', array( $this, 'after_undo' ) );
	}

	/**
	 * The packs of the active plugins whose caches can be cleared, builders first.
	 *
	 * @return list<array<string, mixed>>
	 */
	public static function packs(): array {
		$packs = array_filter( Packs::active(), static fn( array $pack ): bool => isset( $pack['cache']['php'] ) );
		return array_merge( self::of_kind( $packs, 'builder' ), self::of_kind( $packs, 'page' ) );
	}

	/**
	 * Registers the route. Whoever can change what visitors see may clear the caches.
	 */
	public function register(): void {
		register_rest_route(
			REST_NAMESPACE,
			'/caches',
			array(
				'methods'             => 'POST',
				'callback'            => array( $this, 'clear_for_agent' ),
				'permission_callback' => static fn(): bool => current_user_can( 'publish_posts' ) || current_user_can( 'edit_theme_options' ),
				'args'                => array( 'builders' => array( 'type' => 'boolean' ) ),
			)
		);
	}

	/**
	 * Clears the caches of the plugins that are not switched off.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, list<string>>
	 */
	public function clear_for_agent( WP_REST_Request $request ): array {
		$off    = ( new Toggles() )->to_array()['plugins'];
		$answer = array_fill_keys( array( 'cleared', 'not_cleared' ), array() );
		foreach ( $request['builders'] ? self::packs() : self::of_kind( self::packs(), 'page' ) as $pack ) {
			$is_off = (bool) array_intersect( $pack['detect']['folders'] ?? array(), $off );
			if ( ! $is_off && self::clear( $pack['cache']['php'] ) ) {
				$answer['cleared'][] = $pack['name'];
			} else {
				$answer['not_cleared'][] = sprintf( 'The cache of %s was not cleared: %s.', $pack['name'], $is_off ? 'an administrator has switched that plugin off for agents' : 'its own function failed' );
			}
		}
		return $answer;
	}

	/**
	 * Clears every cache after an undo in wp-admin or WP-CLI. The adapter asks once for each of its own calls.
	 */
	public function after_undo(): void {
		if ( ! isset( $_SERVER['HTTP_X_WP_ABILITIES_RECORD'] ) ) {
			array_map( static fn( array $pack ): bool => self::clear( $pack['cache']['php'] ), self::packs() );
		}
	}

	/**
	 * The packs whose cache is of one kind.
	 *
	 * @param array<int, array<string, mixed>> $packs The packs.
	 * @param string                           $kind  `builder` or `page`.
	 * @return list<array<string, mixed>>
	 */
	private static function of_kind( array $packs, string $kind ): array {
		return array_values( array_filter( $packs, static fn( array $pack ): bool => $kind === $pack['cache']['kind'] ) );
	}

	/**
	 * Calls a plugin's function, which a version that the pack was not checked on may lack.
	 *
	 * @param array<string, mixed> $php The pack's description of it.
	 */
	private static function clear( array $php ): bool {
		$site = is_multisite() ? get_current_blog_id() : 0;
		try {
			$result = call_user_func_array( $php['call'], array_map( static fn( string $arg ) => '{site}' === $arg ? $site : $arg, $php['args'] ?? array() ) );
			if ( isset( $php['property'], $php['method'] ) ) {
				call_user_func( array( $result->{$php['property']}, $php['method'] ) );
			}
			return true;
		} catch ( Throwable $error ) {
			return false;
		}
	}
}

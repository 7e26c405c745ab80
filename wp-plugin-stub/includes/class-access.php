<?php
/**
 * Who may run what.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use Closure;
use ReflectionFunction;
use WP_Ability;
use WP_User;

/**
 * Finds out whether a user may run an ability, by trying its permission callback and never the ability. Only
 * DENIED hides an ability, so any doubt gives DEPENDS.
 */
final class Access {

	const ALLOWED = 'allowed';
	const DENIED  = 'denied';
	const DEPENDS = 'depends';

	/**
	 * The current user's access.
	 *
	 * @param WP_Ability[] $abilities The abilities.
	 * @return array<string, string> By ability name.
	 */
	public static function of_current_user( array $abilities ): array {
		return Probe::during(
			static function ( Probe $probe ) use ( $abilities ): array {
				$access = array();
				foreach ( $abilities as $ability ) {
					/**
					 * Filters the current user's access to an ability. It decides only what agents are shown.
					 *
					 * @param string     $access  `allowed`, `denied` or `depends` (on the input).
					 * @param WP_Ability $ability The ability.
					 */
					$access[ $ability->get_name() ] = apply_filters( 'wp_abilities_companion_access', self::judge( $ability, $probe ), $ability );
				}
				return $access;
			}
		);
	}

	/**
	 * Does some work while the current user has only this role.
	 *
	 * @param string   $role The role's slug.
	 * @param callable $work Gives the result.
	 * @return array<string, string>
	 */
	public static function as_role( string $role, callable $work ): array {
		// phpcs:disable WordPress.WP.GlobalVariablesOverride -- Both are put back below.
		global $current_user, $super_admins;
		$real    = array( wp_get_current_user(), $super_admins );
		$as_role = static fn( $value, $id, $key ) => $id === $real[0]->ID && $key === $real[0]->cap_key ? array( array( $role => true ) ) : $value;

		add_filter( 'get_user_metadata', $as_role, PHP_INT_MAX, 3 );
		$super_admins = array();
		$current_user = new WP_User( $real[0]->ID );
		try {
			return $work();
		} finally {
			remove_filter( 'get_user_metadata', $as_role, PHP_INT_MAX );
			list( $current_user, $super_admins ) = $real;
		}
		// phpcs:enable
	}

	/**
	 * A refusal is final if every sample of input is refused over the same capabilities, with no object in sight.
	 *
	 * @param WP_Ability $ability The ability.
	 * @param Probe      $probe   Tries its permission callback.
	 */
	private static function judge( WP_Ability $ability, Probe $probe ): string {
		$schema     = $ability->get_input_schema();
		$missing_id = $probe->new_missing_id();
		$first      = null;
		foreach ( $schema ? Samples::of( $schema, $missing_id ) : array( null ) as $input ) {
			$trial = $probe->ask( $ability, $input );
			if ( $trial->failed || ( $schema && $trial->saw_object ) ) {
				return self::DEPENDS;
			}
			if ( $trial->permitted ) {
				return $first ? self::DEPENDS : self::ALLOWED;
			}
			$first ??= $trial;
			if ( $schema && ( ! $trial->capabilities || $trial->capabilities !== $first->capabilities ) ) {
				return self::DEPENDS;
			}
			if ( self::ignores_input( $ability ) ) {
				break;
			}
		}
		return self::DENIED;
	}

	/**
	 * Whether the input has no way to reach the decision, so that one sample is enough. Most callbacks are like that.
	 *
	 * @param WP_Ability $ability The ability.
	 */
	private static function ignores_input( WP_Ability $ability ): bool {
		if ( WP_Ability::class !== get_class( $ability ) || has_filter( 'wp_ability_permission_result' ) ) {
			return false;
		}
		// Core has no getter for it.
		$callback = Closure::bind( static fn() => $ability->permission_callback ?? null, null, WP_Ability::class )();
		return $callback instanceof Closure && 0 === ( new ReflectionFunction( $callback ) )->getNumberOfParameters();
	}
}

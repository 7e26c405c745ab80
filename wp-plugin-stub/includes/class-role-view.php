<?php
/**
 * The settings page's "View as".
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_Ability;

/**
 * What a role may run. The catalogue only has to know what is denied. An administrator also relies on `allowed`, so
 * here it means that nothing in the input changes the answer.
 */
final class Role_View {

	/**
	 * The names of inputs that choose an object.
	 */
	const OBJECT_INPUT = '/(^|[_-])(ids?|IDs?)$|[a-z]Ids?$/';

	/**
	 * A role's access to the site's abilities and the built-in ones.
	 *
	 * @param string $role The role's slug.
	 * @return array<string, string> By ability name.
	 */
	public static function of( string $role ): array {
		return Access::as_role( $role, static fn(): array => self::registered() + array_map( array( self::class, 'built_in' ), Built_Ins::abilities() ) );
	}

	/**
	 * The current user's access to the site's abilities.
	 *
	 * @return array<string, string>
	 */
	private static function registered(): array {
		$access = Access::of_current_user( wp_get_abilities() );
		return Probe::during(
			static function ( Probe $probe ) use ( $access ): array {
				foreach ( array_keys( $access, Access::ALLOWED, true ) as $name ) {
					$access[ $name ] = self::may_depend( wp_get_ability( $name ), $probe ) ? Access::DEPENDS : Access::ALLOWED;
				}
				return $access;
			}
		);
	}

	/**
	 * Whether an ability that was permitted for one input may be refused for another.
	 *
	 * @param WP_Ability $ability The ability.
	 * @param Probe      $probe   Tries its permission callback.
	 */
	private static function may_depend( WP_Ability $ability, Probe $probe ): bool {
		$schema = $ability->get_input_schema();
		// Many plugins check the object only when the ability runs.
		if ( preg_grep( self::OBJECT_INPUT, array_keys( (array) ( $schema['properties'] ?? array() ) ) ) && ! current_user_can( Settings_Page::CAPABILITY ) ) {
			return true;
		}
		foreach ( $schema ? Samples::of( $schema, $probe->new_missing_id() ) : array() as $input ) {
			$trial = $probe->ask( $ability, $input );
			if ( ! $trial->permitted || $trial->saw_object ) {
				return true;
			}
		}
		return false;
	}

	/**
	 * The current user's access to a built-in ability.
	 *
	 * @param array<string, mixed> $ability As Built_Ins gives it.
	 */
	private static function built_in( array $ability ): string {
		if ( ! current_user_can( $ability['capability'] ) ) {
			return Access::DENIED;
		}
		$checks_objects = $ability['has_id'] || Effect::READ !== $ability['effect'];
		return $checks_objects && ! current_user_can( Settings_Page::CAPABILITY ) ? Access::DEPENDS : Access::ALLOWED;
	}
}

<?php
/**
 * What there is to switch.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_Ability;
use WP_Error;

/**
 * The site's abilities, groups and plugins.
 */
final class Inventory {

	/**
	 * Who registered what.
	 *
	 * @var Origins
	 */
	private Origins $origins;

	/**
	 * Constructor.
	 *
	 * @param Origins $origins Who registered what.
	 */
	public function __construct( Origins $origins ) {
		$this->origins = $origins;
	}

	/**
	 * Describes an ability.
	 *
	 * @param WP_Ability $ability The ability.
	 */
	public function entry( WP_Ability $ability ): Entry {
		$name = $ability->get_name();
		return new Entry( $name, $ability->get_category(), $this->origins->of( $name ), $ability->get_meta() );
	}

	/**
	 * Describes the ability of a name.
	 *
	 * @param mixed $name What a request gave as a name.
	 */
	public function find( $name ): ?Entry {
		return is_string( $name ) && wp_has_ability( $name ) ? $this->entry( wp_get_ability( $name ) ) : null;
	}

	/**
	 * The labels of the plugins that have abilities, by slug.
	 *
	 * @return array<string, string>
	 */
	public function plugins(): array {
		$labels  = Origins::labels();
		$plugins = array();
		foreach ( wp_get_abilities() as $ability ) {
			$slug             = $this->origins->of( $ability->get_name() );
			$plugins[ $slug ] = $labels[ $slug ] ?? $slug;
		}
		natcasesort( $plugins );
		return $plugins;
	}

	/**
	 * Stores one switch, if there is such a thing to switch.
	 *
	 * @param string $kind `group`, `plugin`, `ability` or `routes`.
	 * @param string $name Which one.
	 * @param bool   $on   Whether agents may use it.
	 * @return WP_Error|null Null once it is stored.
	 */
	public function turn( string $kind, string $name, bool $on ): ?WP_Error {
		$toggles = new Toggles();
		$entry   = 'ability' === $kind ? $this->find( $name ) : null;
		if ( $entry ) {
			$toggles->set_ability( $entry, $on );
		} elseif ( 'ability' === $kind && ( isset( Built_Ins::abilities()[ $name ] ) || Route_Namespaces::could_derive( $name, '/' ) ) ) {
			$toggles->set( 'abilities', $name, $on );
		} elseif ( 'group' === $kind && ( isset( Built_Ins::groups()[ $name ] ) || wp_has_ability_category( $name ) || Route_Namespaces::could_derive( $name, '-' ) ) ) {
			$toggles->set( 'groups', $name, $on );
		} elseif ( 'plugin' === $kind && isset( $this->plugins()[ $name ] ) ) {
			$toggles->set( 'plugins', $name, $on );
		} elseif ( 'routes' === $kind && in_array( $name, Route_Namespaces::all(), true ) ) {
			$toggles->set_routes( $name, $on );
		} else {
			/* translators: %s: The name of an ability, a group or a plugin. */
			return new WP_Error( 'unknown_switch', sprintf( __( 'This site has no switch of that kind named "%s".', 'wp-abilities-companion' ), $name ) );
		}
		return null;
	}
}

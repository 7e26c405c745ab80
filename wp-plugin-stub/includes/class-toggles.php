<?php
/**
 * The stored toggles.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

/**
 * What an administrator has switched off on this site. The option is deliberately not a registered setting, which
 * keeps it out of /wp/v2/settings.
 */
final class Toggles {

	const OPTION = 'wp_abilities_companion_toggles';
	const FORMAT = 1;

	/**
	 * The option's value. Keys that a newer release added are kept.
	 *
	 * @var array<string, mixed>
	 */
	private array $stored;

	/**
	 * Reads the current site's toggles.
	 */
	public function __construct() {
		$stored       = get_option( self::OPTION );
		$this->stored = ( is_array( $stored ) ? $stored : array() ) + array( 'version' => self::FORMAT );
	}

	/**
	 * The toggles as the adapter and the settings page read them.
	 *
	 * @return array{read_only: bool, groups: string[], plugins: string[], abilities: string[], exposed: string[], routes: string[], paused?: true}
	 */
	public function to_array(): array {
		return array(
			'read_only' => ! empty( $this->stored['read_only'] ),
			'groups'    => $this->names( 'groups' ),
			'plugins'   => $this->names( 'plugins' ),
			'abilities' => $this->names( 'abilities' ),
			'exposed'   => $this->names( 'exposed' ),
			'routes'    => $this->names( 'routes' ),
		) + ( empty( $this->stored['paused'] ) ? array() : array( 'paused' => true ) );
	}

	/**
	 * The same for the catalogue. An adapter that does not know `paused` must stop its built-in abilities too.
	 *
	 * @return array<string, mixed>
	 */
	public function for_adapter(): array {
		$toggles = $this->to_array();
		if ( isset( $toggles['paused'] ) ) {
			$toggles['groups'] = array_values( array_unique( array_merge( $toggles['groups'], array_keys( Built_Ins::groups() ) ) ) );
		}
		return $toggles;
	}

	/**
	 * Whether an administrator has turned on an ability that its author hid.
	 *
	 * @param string $name The ability's name.
	 */
	public function exposes( string $name ): bool {
		return in_array( $name, $this->names( 'exposed' ), true );
	}

	/**
	 * Says why an ability is off.
	 *
	 * @param Entry $entry The ability.
	 * @return string|null Null if it is on.
	 */
	public function objection( Entry $entry ): ?string {
		if ( ! empty( $this->stored['paused'] ) ) {
			return __( 'An administrator has switched all abilities off.', 'wp-abilities-companion' );
		}
		if ( in_array( $entry->name, $this->names( 'abilities' ), true ) ) {
			return __( 'An administrator has switched this ability off.', 'wp-abilities-companion' );
		}
		if ( in_array( $entry->group, $this->names( 'groups' ), true ) ) {
			return __( 'An administrator has switched this group of abilities off.', 'wp-abilities-companion' );
		}
		if ( in_array( $entry->plugin, $this->names( 'plugins' ), true ) ) {
			return __( 'An administrator has switched the abilities of this plugin off.', 'wp-abilities-companion' );
		}
		if ( ! empty( $this->stored['read_only'] ) && Effect::READ !== $entry->effect() ) {
			return __( 'An administrator has made abilities read-only.', 'wp-abilities-companion' );
		}
		return null;
	}

	/**
	 * Stores the read-only switch.
	 *
	 * @param bool $read_only Whether only reading is allowed.
	 */
	public function set_read_only( bool $read_only ): void {
		$this->save( array( 'read_only' => $read_only ) );
	}

	/**
	 * Stores the switch for everything, which leaves the others as they are.
	 *
	 * @param bool $on Whether agents may use any ability.
	 */
	public function set_all( bool $on ): void {
		$this->save( array( 'paused' => ! $on ) );
	}

	/**
	 * Stores the switch of a group, a plugin, or an ability that only the adapter has.
	 *
	 * @param string $kind `groups`, `plugins` or `abilities`.
	 * @param string $slug Which one.
	 * @param bool   $on   Whether agents may use it.
	 */
	public function set( string $kind, string $slug, bool $on ): void {
		$this->save( array( $kind => $this->with( $kind, $slug, ! $on ) ) );
	}

	/**
	 * Stores the switch of a REST namespace. Unlike the other lists, this one names what is on.
	 *
	 * @param string $name The namespace.
	 * @param bool   $on   Whether agents get its routes as abilities.
	 */
	public function set_routes( string $name, bool $on ): void {
		$this->save( array( 'routes' => $this->with( 'routes', $name, $on ) ) );
	}

	/**
	 * Stores the switch of one ability. Turning on one that its author hid exposes it.
	 *
	 * @param Entry $entry The ability.
	 * @param bool  $on    Whether agents may use it.
	 */
	public function set_ability( Entry $entry, bool $on ): void {
		$this->save(
			array(
				'abilities' => $this->with( 'abilities', $entry->name, ! $on ),
				'exposed'   => $this->with( 'exposed', $entry->name, $on && ! $entry->is_offered() ),
			)
		);
	}

	/**
	 * One of the stored lists.
	 *
	 * @param string $kind Its key.
	 * @return string[]
	 */
	private function names( string $kind ): array {
		return array_values( array_filter( (array) ( $this->stored[ $kind ] ?? array() ), 'is_string' ) );
	}

	/**
	 * One of the stored lists, with or without a name.
	 *
	 * @param string $kind   Its key.
	 * @param string $name   The name.
	 * @param bool   $listed Whether the name is to be in it.
	 * @return string[]
	 */
	private function with( string $kind, string $name, bool $listed ): array {
		return array_merge( array_diff( $this->names( $kind ), array( $name ) ), $listed ? array( $name ) : array() );
	}

	/**
	 * Stores changes.
	 *
	 * @param array<string, mixed> $changes New values by key.
	 */
	private function save( array $changes ): void {
		$this->stored = $changes + $this->stored;
		update_option( self::OPTION, $this->stored, true );
	}
}

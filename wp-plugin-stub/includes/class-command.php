<?php
/**
 * WP-CLI commands.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_CLI;

/**
 * Chooses which abilities AI agents may use.
 */
final class Command {

	/**
	 * The site's abilities.
	 *
	 * @var Inventory
	 */
	private Inventory $inventory;

	/**
	 * Constructor.
	 *
	 * @param Inventory $inventory The site's abilities.
	 */
	public function __construct( Inventory $inventory ) {
		$this->inventory = $inventory;
	}

	/**
	 * Prints the toggles as JSON.
	 */
	public function status(): void {
		WP_CLI::line( (string) wp_json_encode( ( new Toggles() )->to_array(), JSON_PRETTY_PRINT | JSON_UNESCAPED_SLASHES ) );
	}

	/**
	 * Switches groups, plugins, abilities or routes on. An ability that its author hid is exposed.
	 *
	 * ## OPTIONS
	 *
	 * <kind>
	 * : What the names name.
	 * ---
	 * options: [group, plugin, ability, routes]
	 * ---
	 *
	 * <name>...
	 * : A category's slug, a plugin's folder, an ability's name or a REST namespace.
	 *
	 * @param string[] $args The kind, then the names.
	 */
	public function enable( array $args ): void {
		$this->turn( $args, true );
	}

	/**
	 * Switches groups, plugins, abilities or routes off.
	 *
	 * ## OPTIONS
	 *
	 * <kind>
	 * : What the names name.
	 * ---
	 * options: [group, plugin, ability, routes]
	 * ---
	 *
	 * <name>...
	 * : A category's slug, a plugin's folder, an ability's name or a REST namespace.
	 *
	 * @param string[] $args The kind, then the names.
	 */
	public function disable( array $args ): void {
		$this->turn( $args, false );
	}

	/**
	 * Limits agents to abilities that only read, or lifts that limit.
	 *
	 * ## OPTIONS
	 *
	 * <state>
	 * : Whether the limit applies.
	 * ---
	 * options: ["on", "off"]
	 * ---
	 *
	 * @subcommand read-only
	 *
	 * @param string[] $args The state.
	 */
	public function read_only( array $args ): void {
		( new Toggles() )->set_read_only( 'on' === $args[0] );
		WP_CLI::success( __( 'Saved.', 'wp-abilities-companion' ) );
	}

	/**
	 * Stops every ability, or lets agents work again. The other switches stay as they are.
	 *
	 * ## OPTIONS
	 *
	 * <state>
	 * : Whether agents may use any ability.
	 * ---
	 * options: ["on", "off"]
	 * ---
	 *
	 * @param string[] $args The state.
	 */
	public function agents( array $args ): void {
		( new Toggles() )->set_all( 'on' === $args[0] );
		WP_CLI::success( __( 'Saved.', 'wp-abilities-companion' ) );
	}

	/**
	 * Returns every switch to its default, and forgets which abilities have destroyed data.
	 */
	public function reset(): void {
		delete_option( Toggles::OPTION );
		delete_option( Route_Namespaces::OPTION );
		delete_option( Recordings\Data_Guard::OPTION );
		WP_CLI::success( __( 'Saved.', 'wp-abilities-companion' ) );
	}

	/**
	 * Stores each switch that exists, and fails if any does not.
	 *
	 * @param string[] $args The kind, then the names.
	 * @param bool     $on   Whether agents may use them.
	 */
	private function turn( array $args, bool $on ): void {
		$kind   = array_shift( $args );
		$errors = array_filter( array_map( fn( string $name ) => $this->inventory->turn( $kind, $name, $on ), $args ) );
		if ( $errors ) {
			WP_CLI::error( implode( ' ', array_map( static fn( $error ) => $error->get_error_message(), $errors ) ) );
		}
		WP_CLI::success( __( 'Saved.', 'wp-abilities-companion' ) );
	}
}

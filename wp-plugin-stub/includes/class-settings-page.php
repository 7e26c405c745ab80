<?php
/**
 * Settings → AI Abilities.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_Ability;

/**
 * The settings page. Each switch is saved as it is flipped: a form of a thousand fields would pass PHP's
 * max_input_vars, and would undo what another administrator had just changed.
 */
final class Settings_Page {

	const SLUG       = 'wp-abilities-companion';
	const CAPABILITY = 'manage_options';

	/**
	 * A rule of thumb for JSON.
	 */
	const BYTES_PER_TOKEN = 4;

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
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'admin_menu', array( $this, 'add_page' ) );
		add_action( 'admin_enqueue_scripts', array( $this, 'enqueue' ) );
		add_action( 'wp_ajax_wp_abilities_companion_turn', array( $this, 'turn' ) );
		add_action( 'wp_ajax_wp_abilities_companion_view_as', array( $this, 'view_as' ) );
		add_filter( 'plugin_action_links_' . plugin_basename( PLUGIN_FILE ), array( $this, 'add_link' ) );
	}

	/**
	 * Adds the page to the Settings menu.
	 */
	public function add_page(): void {
		$title = __( 'AI Abilities', 'wp-abilities-companion' );
		add_options_page( $title, $title, self::CAPABILITY, self::SLUG, array( $this, 'render' ) );
	}

	/**
	 * Links to the page from the list of plugins.
	 *
	 * @param string[] $links The plugin's links.
	 * @return string[]
	 */
	public function add_link( array $links ): array {
		$url = admin_url( 'options-general.php?page=' . self::SLUG );
		return array( 'settings' => sprintf( '<a href="%s">%s</a>', esc_url( $url ), esc_html__( 'Settings', 'wp-abilities-companion' ) ) ) + $links;
	}

	/**
	 * Loads the page's script and style.
	 *
	 * @param mixed $page The admin page that is being shown.
	 */
	public function enqueue( $page ): void {
		if ( 'settings_page_' . self::SLUG === $page ) {
			wp_enqueue_style( self::SLUG, plugins_url( 'assets/settings.css', PLUGIN_FILE ), array(), VERSION );
			wp_enqueue_script( self::SLUG, plugins_url( 'assets/settings.js', PLUGIN_FILE ), array( 'wp-a11y', 'wp-i18n' ), VERSION, true );
			wp_set_script_translations( self::SLUG, 'wp-abilities-companion' );
		}
	}

	/**
	 * Prints the page.
	 */
	public function render(): void {
		load_template(
			dirname( PLUGIN_FILE ) . '/views/settings.php',
			false,
			array(
				'toggles'  => ( new Toggles() )->to_array(),
				'groups'   => $this->groups(),
				'built_in' => Inventory::built_in_groups(),
				'plugins'  => $this->inventory->plugins(),
				'config'   => self::client_config(),
			)
		);
	}

	/**
	 * Saves one switch, or those of several abilities, and answers with all of them.
	 */
	public function turn(): void {
		$kind = self::posted( 'kind' );
		$on   = '1' === self::posted( 'on' );
		if ( 'read_only' === $kind ) {
			( new Toggles() )->set_read_only( $on );
		} else {
			$name = self::posted( 'name' );
			foreach ( 'ability' === $kind ? explode( ',', $name ) : array( $name ) as $each ) {
				$error = $this->inventory->turn( $kind, $each, $on );
				if ( $error ) {
					wp_send_json_error( $error->get_error_message(), 404 );
				}
			}
		}
		wp_send_json_success( ( new Toggles() )->to_array() );
	}

	/**
	 * Answers with a role's access to each ability.
	 */
	public function view_as(): void {
		$role = self::posted( 'role' );
		if ( ! wp_roles()->is_role( $role ) ) {
			wp_send_json_error( __( 'This site has no such role.', 'wp-abilities-companion' ), 404 );
		}
		wp_send_json_success( Access::of_role( $role, wp_get_abilities() ) );
	}

	/**
	 * Reads a posted field. It ends the request unless an administrator sent it from this page.
	 *
	 * @param string $field The field's name.
	 */
	private static function posted( string $field ): string {
		if ( ! current_user_can( self::CAPABILITY ) || ! check_ajax_referer( self::SLUG, false, false ) ) {
			wp_send_json_error( __( 'Reload the page, as an administrator, and try again.', 'wp-abilities-companion' ), 403 );
		}
		return sanitize_text_field( wp_unslash( $_POST[ $field ] ?? '' ) );
	}

	/**
	 * The groups that have abilities, each with its `label` and `rows`, by slug.
	 *
	 * @return array<string, array<string, mixed>>
	 */
	private function groups(): array {
		$categories = wp_get_ability_categories();
		$groups     = array();
		foreach ( wp_get_abilities() as $ability ) {
			$slug                      = $ability->get_category();
			$groups[ $slug ]['label']  = isset( $categories[ $slug ] ) ? $categories[ $slug ]->get_label() : $slug;
			$entry                     = $this->inventory->entry( $ability );
			$groups[ $slug ]['rows'][] = array(
				'ability' => $ability,
				'entry'   => $entry,
				'risk'    => Effect::WRITE === $entry->effect() ? Risk::of( $entry->name, $ability->get_description(), $ability->get_input_schema() ) : null,
				'like'    => Overlap::group_of( $entry ),
				'tokens'  => self::tokens( $ability ),
			);
		}
		uasort( $groups, static fn( array $a, array $b ): int => strnatcasecmp( $a['label'], $b['label'] ) );
		return $groups;
	}

	/**
	 * Estimates what an ability costs a model when it is listed as a tool of its own.
	 *
	 * @param WP_Ability $ability The ability.
	 */
	private static function tokens( WP_Ability $ability ): int {
		$tool = array( $ability->get_name(), $ability->get_description(), $ability->get_input_schema() );
		return (int) ceil( strlen( (string) wp_json_encode( $tool, JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES ) ) / self::BYTES_PER_TOKEN );
	}

	/**
	 * The configuration to paste into an MCP client.
	 */
	private static function client_config(): string {
		$server = array(
			'command' => 'wp-abilities',
			'env'     => array(
				'WP_API_URL'      => home_url(),
				'WP_API_USERNAME' => 'USERNAME',
				'WP_API_PASSWORD' => 'APP PASSWORD',
			),
		);
		$json   = (string) wp_json_encode( array( 'mcpServers' => array( 'wordpress' => $server ) ), JSON_PRETTY_PRINT | JSON_UNESCAPED_SLASHES );
		return str_replace( '    ', '  ', $json );
	}
}

<?php
/**
 * Settings → AI Abilities.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

/**
 * The settings page. Each switch is saved as it is flipped: a form of a thousand fields would pass PHP's
 * max_input_vars, and would undo what another administrator had just changed.
 */
final class Settings_Page {

	const SLUG       = 'wp-abilities-companion';
	const CAPABILITY = 'manage_options';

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
		add_action( 'wp_ajax_wp_abilities_companion_route_rows', array( $this, 'route_rows' ) );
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
			wp_enqueue_style( self::SLUG, plugins_url( 'assets/settings.css', PLUGIN_FILE ), array(), self::version_of( 'settings.css' ) );
			$before = array( 'wp-a11y', 'wp-api-fetch', 'wp-i18n' );
			foreach ( array( 'derive', 'requests', 'settings' ) as $script ) {
				$handle = self::SLUG . "-$script";
				wp_enqueue_script( $handle, plugins_url( "assets/$script.js", PLUGIN_FILE ), $before, self::version_of( "$script.js" ), true );
				wp_set_script_translations( $handle, 'wp-abilities-companion' );
				$before = array( $handle );
			}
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
				'toggles'   => ( new Toggles() )->to_array(),
				'inventory' => $this->inventory,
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
		} elseif ( 'all' === $kind ) {
			( new Toggles() )->set_all( $on );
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
		wp_send_json_success( Role_View::of( $role ) );
	}

	/**
	 * Answers with the table's rows for the abilities that the page has derived from routes.
	 */
	public function route_rows(): void {
		$derived = (array) json_decode( self::posted( 'derived' ), true );
		ob_start();
		Rows::print_derived( $derived );
		wp_send_json_success( ob_get_clean() );
	}

	/**
	 * Changes with an asset, so that no browser runs an earlier script on a newer page.
	 *
	 * @param string $asset The file's name.
	 */
	private static function version_of( string $asset ): string {
		$path = dirname( PLUGIN_FILE ) . "/assets/$asset";
		return is_file( $path ) ? (string) md5_file( $path ) : VERSION;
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
		// phpcs:ignore WordPress.Security.ValidatedSanitizedInput.InputNotSanitized -- A field is checked against what exists, or escaped where it is printed.
		$value = wp_unslash( $_POST[ $field ] ?? '' );
		return is_string( $value ) ? $value : '';
	}
}

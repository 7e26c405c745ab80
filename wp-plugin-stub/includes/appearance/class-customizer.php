<?php
/**
 * The Customizer, loaded for one REST route.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Appearance;

use WP;
use WP_Abilities_Companion\Origins;
use WP_Abilities_Companion\Packs\Packs;
use WP_Customize_Manager;

use const WP_Abilities_Companion\REST_NAMESPACE;

/**
 * Themes register their settings only if the Customizer is there as they load, which is before WordPress accepts an
 * application password. So the manager is made early and left idle. Nothing is registered, read or saved until the
 * route's permission callback has passed and `open()` is called.
 */
final class Customizer {

	const ROUTE = '/theme-settings';

	/**
	 * Knows whose code a callback is.
	 *
	 * @var Origins
	 */
	private Origins $origins;

	/**
	 * The manager, if this request is for our route.
	 *
	 * @var WP_Customize_Manager|null
	 */
	private ?WP_Customize_Manager $manager = null;

	/**
	 * Who registered each setting, as `Origins` names them.
	 *
	 * @var array<string, string>
	 */
	private array $owners = array();

	/**
	 * The controls that a theme describes only to its JavaScript, by the id of their setting.
	 *
	 * @var array<string, array<string, mixed>>
	 */
	private array $scripted = array();

	/**
	 * Constructor.
	 *
	 * @param Origins $origins Knows whose code a callback is.
	 */
	public function __construct( Origins $origins ) {
		$this->origins = $origins;
	}

	/**
	 * Hooks in, if the request's address is that of our route. On a network this runs before WordPress sets `$pagenow`.
	 */
	public function add_hooks(): void {
		$path = $_GET['rest_route'] ?? wp_parse_url( $_SERVER['REQUEST_URI'] ?? '', PHP_URL_PATH );
		if ( is_string( $path ) && ! is_admin() && 'index.php' === basename( $_SERVER['SCRIPT_NAME'] ?? '' ) && str_ends_with( untrailingslashit( $path ), '/' . REST_NAMESPACE . self::ROUTE ) ) {
			// Core would make a manager from the request's parameters.
			remove_action( 'plugins_loaded', '_wp_customize_include' );
			add_action( 'plugins_loaded', array( $this, 'make_manager' ), PHP_INT_MIN );
			add_action( 'parse_request', array( $this, 'require_our_route' ), PHP_INT_MIN );
		}
	}

	/**
	 * Makes a manager for the active theme and an empty changeset.
	 */
	public function make_manager(): void {
		require_once ABSPATH . WPINC . '/class-wp-customize-manager.php';
		unset( $_POST['customized'], $_REQUEST['customized'] );
		// On a new site, a theme would show its starter content as the defaults, and save that with any change.
		add_filter( 'pre_option_fresh_site', static fn(): string => '0' );

		$this->manager           = new WP_Customize_Manager(
			array(
				'theme'              => get_stylesheet(),
				'messenger_channel'  => '',
				'settings_previewed' => false,
			)
		);
		$GLOBALS['wp_customize'] = $this->manager;
		// setup_theme() would end the request, since nobody is signed in yet. wp_loaded() would register the settings too early.
		remove_action( 'setup_theme', array( $this->manager, 'setup_theme' ) );
		remove_action( 'wp_loaded', array( $this->manager, 'wp_loaded' ) );
		$this->manager->start_previewing_theme();
	}

	/**
	 * Ends a request whose address only looked like that of our route, before it shows anything as a preview.
	 *
	 * @param WP $wp The parsed request.
	 */
	public function require_our_route( WP $wp ): void {
		if ( '/' . REST_NAMESPACE . self::ROUTE !== untrailingslashit( (string) ( $wp->query_vars['rest_route'] ?? '' ) ) ) {
			wp_die( esc_html__( 'There is no such page.', 'wp-abilities-companion' ), '', array( 'response' => 404 ) );
		}
	}

	/**
	 * Has the theme and the plugins register their settings. Null if the route was not requested at its own address.
	 *
	 * @param string[] $ids Settings that may exist only once they are asked for.
	 */
	public function open( array $ids ): ?WP_Customize_Manager {
		if ( $this->manager && ! did_action( 'customize_register' ) ) {
			$this->watch_owners();
			foreach ( array_column( Packs::active(), 'customizer' ) as $rule ) {
				add_filter( $rule['filter'], fn( $controls ) => $this->note_scripted( $controls, $rule ), PHP_INT_MAX );
			}
			do_action( 'customize_register', $this->manager );
			$this->manager->add_dynamic_settings( array_merge( array_keys( $this->scripted ), $ids ) );
		}
		return $this->manager;
	}

	/**
	 * Who registered a setting. Null for one that was added on demand.
	 *
	 * @param string $id The setting's id.
	 */
	public function owner_of( string $id ): ?string {
		return $this->owners[ $id ] ?? null;
	}

	/**
	 * The `label`, `section` and `choices` of a setting whose control exists only in the theme's JavaScript.
	 *
	 * @param string $id The setting's id.
	 * @return array<string, mixed>|null
	 */
	public function scripted_control( string $id ): ?array {
		return $this->scripted[ $id ] ?? null;
	}

	/**
	 * Wraps each callback of `customize_register`, to see which settings it adds.
	 */
	private function watch_owners(): void {
		foreach ( $GLOBALS['wp_filter']['customize_register']->callbacks as &$callbacks ) {
			foreach ( $callbacks as &$entry ) {
				$callback          = $entry['function'];
				$entry['function'] = function ( ...$args ) use ( $callback ): void {
					$callback( ...$args );
					$this->owners += array_fill_keys( array_keys( $this->manager->settings() ), $this->origins->of_callback( $callback ) );
				};
			}
		}
	}

	/**
	 * Notes the controls in a theme's own list of them.
	 *
	 * @param mixed                $controls The list, which also has the sections.
	 * @param array<string, mixed> $rule     Where the theme's pack says that an entry has its id and label.
	 * @return mixed The list, unchanged.
	 */
	private function note_scripted( $controls, array $rule ) {
		$labels = array_column( (array) $controls, $rule['label'], $rule['id'] );
		foreach ( (array) $controls as $control ) {
			$id = $control[ $rule['id'] ] ?? null;
			if ( ! is_string( $id ) || ! array_key_exists( 'default', $control ) || in_array( $control[ $rule['type'] ] ?? '', $rule['not_settings'], true ) ) {
				continue;
			}
			$described = array(
				'label'   => $labels[ $id ] ?? '',
				'section' => trim( ( $labels[ $control['section'] ?? '' ] ?? '' ) . ' ' . ( $labels[ $control['parent'] ?? '' ] ?? '' ) ),
				'choices' => $control['choices'] ?? null,
			);
			// An entry may leave out the option that it is stored in.
			$this->scripted += array_fill_keys( array( $id, "{$rule['option']}[$id]" ), $described );
		}
		return $controls;
	}
}

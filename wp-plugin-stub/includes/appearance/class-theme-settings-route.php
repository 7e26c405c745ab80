<?php
/**
 * The route of the Customizer's settings.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Appearance;

use WP_Abilities_Companion\Origins;
use WP_Abilities_Companion\Toggles;
use WP_Customize_Control;
use WP_Customize_Manager;
use WP_Customize_Setting;
use WP_Error;
use WP_REST_Request;

use const WP_Abilities_Companion\REST_NAMESPACE;

/**
 * GET and POST /theme-settings: what Appearance > Customize holds, saved through each setting's own checks.
 */
final class Theme_Settings_Route {

	/**
	 * Widgets, menus and Additional CSS have routes of their own.
	 */
	const ELSEWHERE = '/^(widget_|sidebars_widgets|nav_menu(_item)?\[|nav_menus_created_posts|custom_css\[|active_theme$)/';

	/**
	 * The Customizer.
	 *
	 * @var Customizer
	 */
	private Customizer $customizer;

	/**
	 * Constructor.
	 *
	 * @param Origins $origins Knows whose code a callback is.
	 */
	public function __construct( Origins $origins ) {
		$this->customizer = new Customizer( $origins );
	}

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		$this->customizer->add_hooks();
		add_action( 'rest_api_init', array( $this, 'register' ) );
	}

	/**
	 * Registers the route.
	 */
	public function register(): void {
		$endpoint = fn( string $methods, string $callback, array $args ): array => compact( 'methods', 'args' ) + array(
			'callback'            => array( $this, $callback ),
			'permission_callback' => static fn(): bool => current_user_can( 'customize' ),
		);
		$ids      = array(
			'type'    => 'array',
			'items'   => array( 'type' => 'string' ),
			'default' => array(),
		);
		$settings = array(
			'type'     => 'object',
			'required' => true,
		);
		register_rest_route( REST_NAMESPACE, Customizer::ROUTE, array( $endpoint( 'GET', 'get', compact( 'ids' ) ), $endpoint( 'POST', 'save', compact( 'settings' ) ) ) );
	}

	/**
	 * Gives the settings with these ids, or all.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return list<array<string, mixed>>|WP_Error
	 */
	public function get( WP_REST_Request $request ) {
		$manager = $this->customizer->open( $request['ids'] );
		return $manager ? $this->describe( $manager, $request['ids'] ) : self::not_loaded();
	}

	/**
	 * Saves settings, all or none. Null removes the stored value, so that the theme's default applies.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return list<array<string, mixed>>|WP_Error
	 */
	public function save( WP_REST_Request $request ) {
		$values  = $request['settings'];
		$ids     = array_map( 'strval', array_keys( $values ) );
		$manager = $this->customizer->open( $ids );
		$refusal = $manager ? $this->objection( $manager, $values ) : self::not_loaded();
		if ( $refusal ) {
			return $refusal;
		}
		$given = array_filter( $values, static fn( $value ): bool => null !== $value );
		array_map( array( $manager, 'set_post_value' ), array_keys( $given ), $given );
		do_action( 'customize_save', $manager );
		foreach ( array_keys( $given ) as $id ) {
			$manager->get_setting( $id )->save();
		}
		foreach ( array_keys( array_diff_key( $values, $given ) ) as $id ) {
			Setting_Store::remove( $manager->get_setting( $id ) );
		}
		do_action( 'customize_save_after', $manager );
		return $this->describe( $manager, $ids );
	}

	/**
	 * Why the values cannot be saved, if they cannot.
	 *
	 * @param WP_Customize_Manager $manager The manager.
	 * @param array<string, mixed> $values  The new values, by id.
	 */
	private function objection( WP_Customize_Manager $manager, array $values ): ?WP_Error {
		foreach ( $values as $id => $value ) {
			$setting = $manager->get_setting( $id );
			if ( ! $setting || ! $this->place_of( $setting ) ) {
				/* translators: %s: The id of a setting. */
				return new WP_Error( 'rest_not_found', sprintf( __( 'There is no setting %s that this user may change.', 'wp-abilities-companion' ), $id ), array( 'status' => 404 ) );
			}
			try {
				$validity = $manager->validate_setting_values( array( $id => $value ) )[ $id ] ?? true;
			} catch ( \TypeError $error ) {
				$validity = new WP_Error( 'invalid_value', __( 'The value has the wrong type.', 'wp-abilities-companion' ) );
			}
			if ( is_wp_error( $validity ) ) {
				return new WP_Error( 'invalid_arguments', "$id: " . $validity->get_error_message(), array( 'status' => 422 ) );
			}
		}
		return null;
	}

	/**
	 * Describes settings.
	 *
	 * @param WP_Customize_Manager $manager The manager.
	 * @param string[]             $ids     Their ids. Without any, all are described.
	 * @return list<array<string, mixed>>
	 */
	private function describe( WP_Customize_Manager $manager, array $ids ): array {
		$controls = array();
		foreach ( $manager->controls() as $control ) {
			$controls += array_fill_keys( array_column( array_filter( (array) $control->settings ), 'id' ), $control );
		}
		$items = array();
		foreach ( $ids ? array_intersect_key( $manager->settings(), array_flip( $ids ) ) : $manager->settings() as $id => $setting ) {
			$place = $this->place_of( $setting );
			if ( $place ) {
				$control = $this->customizer->scripted_control( $id ) ?? self::describe_control( $controls[ $id ] ?? null );
				$items[] = compact( 'id', 'place' ) + Setting_Store::read( $setting ) + $control;
			}
		}
		return $items;
	}

	/**
	 * What a person sees of a control.
	 *
	 * @param WP_Customize_Control|null $control The control, if the setting has one.
	 * @return array<string, mixed>
	 */
	private static function describe_control( ?WP_Customize_Control $control ): array {
		if ( ! $control ) {
			return array();
		}
		$section = $control->manager->get_section( $control->section );
		$panel   = $section ? $control->manager->get_panel( $section->panel ) : null;
		return array(
			'label'       => $control->label,
			'description' => $control->description,
			'section'     => implode( ' > ', array_filter( array( $panel->title ?? '', $section->title ?? '' ) ) ),
			'choices'     => $control->choices,
		);
	}

	/**
	 * Whose data a setting is: `theme`, `menus`, `site` or `plugin`. Null if it is not for this user or for agents.
	 *
	 * @param WP_Customize_Setting $setting The setting.
	 */
	private function place_of( WP_Customize_Setting $setting ): ?string {
		$owner = $this->customizer->owner_of( $setting->id );
		if ( preg_match( self::ELSEWHERE, $setting->id ) || ! $setting->check_capabilities() || in_array( $owner, ( new Toggles() )->to_array()['plugins'], true ) ) {
			return null;
		}
		if ( str_starts_with( $setting->id, 'nav_menu_locations[' ) ) {
			return 'menus';
		}
		if ( 'theme_mod' !== $setting->type && Setting_Store::is_core_option( $setting ) ) {
			return 'site';
		}
		$is_themes = str_starts_with( (string) $owner, 'theme:' ) || $this->customizer->scripted_control( $setting->id ) || ( 'theme_mod' === $setting->type && in_array( $owner, array( null, Origins::CORE ), true ) );
		return $is_themes ? 'theme' : 'plugin';
	}

	/**
	 * The error for a request that came by another way than the route's own address.
	 */
	private static function not_loaded(): WP_Error {
		return new WP_Error( 'customizer_not_loaded', __( 'The Customizer loads only for a request to this route itself.', 'wp-abilities-companion' ), array( 'status' => 409 ) );
	}
}

<?php
/**
 * The route of Additional CSS.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Appearance;

use WP_Error;
use WP_REST_Request;

use const WP_Abilities_Companion\REST_NAMESPACE;

/**
 * GET and POST /custom-css: the Additional CSS of the active classic theme.
 */
final class Custom_Css_Route {

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'rest_api_init', array( $this, 'register' ) );
	}

	/**
	 * Registers the route.
	 */
	public function register(): void {
		$css = array(
			'type'     => 'string',
			'required' => true,
		);
		register_rest_route(
			REST_NAMESPACE,
			'/custom-css',
			array(
				array(
					'methods'             => 'GET',
					'callback'            => array( $this, 'get' ),
					'permission_callback' => static fn(): bool => current_user_can( 'customize' ),
				),
				array(
					'methods'             => 'POST',
					'callback'            => array( $this, 'save' ),
					'permission_callback' => static fn(): bool => current_user_can( 'customize' ) && current_user_can( 'edit_css' ),
					'args'                => compact( 'css' ),
				),
			)
		);
	}

	/**
	 * Gives the CSS as it is stored.
	 *
	 * @return array{theme: string, css: string}
	 */
	public function get(): array {
		return array(
			'theme' => get_stylesheet(),
			'css'   => wp_get_custom_css_post()->post_content ?? '',
		);
	}

	/**
	 * Saves the CSS, with a revision.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array{theme: string, css: string}|WP_Error
	 */
	public function save( WP_REST_Request $request ) {
		if ( preg_match( '~</style~i', $request['css'] ) ) {
			return new WP_Error( 'invalid_arguments', __( 'Markup is not allowed in CSS.', 'wp-abilities-companion' ), array( 'status' => 400 ) );
		}
		$post = wp_update_custom_css_post( $request['css'] );
		return is_wp_error( $post ) ? $post : $this->get();
	}
}

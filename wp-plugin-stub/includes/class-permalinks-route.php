<?php
/**
 * The route of the permalink settings.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_Error;
use WP_REST_Request;

/**
 * GET and POST /permalinks: what Settings > Permalinks holds.
 */
final class Permalinks_Route {

	const OPTIONS = array(
		'structure'     => 'permalink_structure',
		'category_base' => 'category_base',
		'tag_base'      => 'tag_base',
	);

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
		$may_manage = static fn(): bool => current_user_can( 'manage_options' );
		register_rest_route(
			REST_NAMESPACE,
			'/permalinks',
			array(
				array(
					'methods'             => 'GET',
					'callback'            => array( $this, 'get' ),
					'permission_callback' => $may_manage,
				),
				array(
					'methods'             => 'POST',
					'callback'            => array( $this, 'update' ),
					'permission_callback' => $may_manage,
					'args'                => array_fill_keys( array_keys( self::OPTIONS ), array( 'type' => 'string' ) ),
				),
			)
		);
	}

	/**
	 * Answers with the settings, and what a new structure must keep to.
	 *
	 * @return array<string, mixed>
	 */
	public function get(): array {
		global $wp_rewrite;
		require_once ABSPATH . 'wp-admin/includes/file.php';
		require_once ABSPATH . 'wp-admin/includes/misc.php';

		$settings = array_map( static fn( string $option ): string => (string) get_option( $option ), self::OPTIONS );
		// On a network in subdirectories, it keeps the main site's posts apart from the other sites.
		$has_blog = is_multisite() && ! is_subdomain_install() && is_main_site() && 0 === strpos( $settings['structure'], '/blog/' );
		return $settings + array(
			'tags'        => array_values( $wp_rewrite->rewritecode ),
			'prefix'      => $has_blog ? '/blog' : '',
			'can_rewrite' => $wp_rewrite->using_mod_rewrite_permalinks() || is_multisite() || self::can_start_rewriting(),
		);
	}

	/**
	 * Saves the settings that are given.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function update( WP_REST_Request $request ) {
		global $wp_rewrite;
		require_once ABSPATH . 'wp-admin/includes/file.php';
		require_once ABSPATH . 'wp-admin/includes/misc.php';

		$structure = $request['structure'];
		if ( $structure && ! preg_match( '/%(postname|post_id)%/', $structure ) ) {
			return new WP_Error( 'rest_invalid_param', __( 'The structure needs %postname% or %post_id%.', 'wp-abilities-companion' ), array( 'status' => 400 ) );
		}
		if ( null !== $structure ) {
			$wp_rewrite->set_permalink_structure( sanitize_option( 'permalink_structure', $structure ) );
		}
		if ( null !== $request['category_base'] ) {
			$wp_rewrite->set_category_base( $request['category_base'] );
		}
		if ( null !== $request['tag_base'] ) {
			$wp_rewrite->set_tag_base( $request['tag_base'] );
		}
		save_mod_rewrite_rules();
		// Post types and taxonomies were registered under the old settings, so the next request builds the rules.
		delete_option( 'rewrite_rules' );
		return $this->get();
	}

	/**
	 * Whether the web server will send every address to WordPress, once the settings are saved.
	 */
	private static function can_start_rewriting(): bool {
		if ( ! got_mod_rewrite() ) {
			// IIS needs a web.config, which only wp-admin writes.
			return got_url_rewrite() && ! iis7_supports_permalinks();
		}
		$file = get_home_path() . '.htaccess';
		return wp_is_writable( file_exists( $file ) ? $file : dirname( $file ) );
	}
}

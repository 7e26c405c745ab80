<?php
/**
 * The route that lists waiting updates.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

/**
 * GET /updates: what Dashboard > Updates shows, as of WordPress's last check. It starts no check.
 */
final class Updates_Route {

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'rest_api_init', array( $this, 'register' ) );
	}

	/**
	 * Registers the route. Site Health shows the same, also where a host forbids the updating itself.
	 */
	public function register(): void {
		register_rest_route(
			REST_NAMESPACE,
			'/updates',
			array(
				'methods'             => 'GET',
				'callback'            => array( $this, 'get' ),
				'permission_callback' => static fn(): bool => current_user_can( is_multisite() ? 'manage_network_plugins' : 'activate_plugins' ),
			)
		);
	}

	/**
	 * Answers with the updates, and when each kind was last checked for.
	 *
	 * @return array<string, mixed>
	 */
	public function get(): array {
		require_once ABSPATH . 'wp-admin/includes/plugin.php';
		require_once ABSPATH . 'wp-admin/includes/update.php';

		$items = array();
		$core  = get_preferred_from_update_core();
		if ( 'upgrade' === ( $core->response ?? null ) ) {
			$items[] = self::item( 'core', 'wordpress', 'WordPress', wp_get_wp_version(), $core->current ?? null );
		}
		foreach ( get_plugin_updates() as $file => $plugin ) {
			$data    = (array) $plugin;
			$items[] = self::item( 'plugin', preg_replace( '/\.php$/', '', $file ), $data['Name'], $data['Version'], ( (array) $data['update'] )['new_version'] ?? null );
		}
		foreach ( get_theme_updates() as $stylesheet => $theme ) {
			$items[] = self::item( 'theme', $stylesheet, (string) $theme->get( 'Name' ), (string) $theme->get( 'Version' ), ( (array) $theme->update )['new_version'] ?? null );
		}
		foreach ( wp_get_translation_updates() as $pack ) {
			$items[] = self::item( 'translation', $pack->slug ?? '', $pack->language ?? '', null, $pack->version ?? null );
		}

		$checked = array();
		foreach ( array( 'core', 'plugins', 'themes' ) as $kind ) {
			$checked[ $kind ] = get_site_transient( "update_$kind" )->last_checked ?? null;
		}
		return compact( 'items', 'checked' );
	}

	/**
	 * One update.
	 *
	 * @param string $type        What it is of.
	 * @param string $id          That thing's name in WordPress's REST API.
	 * @param string $name        Its name for people.
	 * @param mixed  $version     The installed version.
	 * @param mixed  $new_version The one on offer.
	 * @return array<string, mixed>
	 */
	private static function item( string $type, string $id, string $name, $version, $new_version ): array {
		return compact( 'type', 'id', 'name', 'version', 'new_version' );
	}
}

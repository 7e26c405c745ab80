<?php
/**
 * Keeps agents from lifting their own limits.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

/**
 * Ends an agent's request when it is about to deactivate or delete this plugin, or change the toggles. It watches
 * the change itself, not a route, because other plugins offer abilities that manage plugins and options.
 */
final class Self_Protection {

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_filter( 'pre_update_option_active_plugins', array( $this, 'keep_active' ), PHP_INT_MAX, 2 );
		add_filter( 'pre_update_site_option_active_sitewide_plugins', array( $this, 'keep_active' ), PHP_INT_MAX, 2 );
		add_action( 'pre_uninstall_plugin', array( $this, 'keep_installed' ) );
		add_action( 'delete_plugin', array( $this, 'keep_installed' ) );
		foreach ( array( 'add_option', 'update_option', 'delete_option' ) as $change ) {
			add_action( $change, array( $this, 'keep_toggles' ) );
		}
	}

	/**
	 * Guards the list of active plugins.
	 *
	 * @param mixed $after  The list to be stored.
	 * @param mixed $before The stored list.
	 * @return mixed The list to be stored, unchanged.
	 */
	public function keep_active( $after, $before ) {
		$own = plugin_basename( PLUGIN_FILE );
		// A site lists its plugins as values, and a network as keys.
		$is_in = static fn( $plugins ): bool => is_array( $plugins ) && ( isset( $plugins[ $own ] ) || in_array( $own, $plugins, true ) );
		$this->refuse_if( $is_in( $before ) && ! $is_in( $after ) );
		return $after;
	}

	/**
	 * Guards the plugin's files.
	 *
	 * @param string $plugin The plugin that is about to be deleted.
	 */
	public function keep_installed( string $plugin ): void {
		$this->refuse_if( dirname( $plugin ) === dirname( plugin_basename( PLUGIN_FILE ) ) );
	}

	/**
	 * Guards the toggles.
	 *
	 * @param mixed $option The option that is about to change. The database ignores its case.
	 */
	public function keep_toggles( $option ): void {
		$this->refuse_if( is_string( $option ) && 0 === strcasecmp( $option, Toggles::OPTION ) );
	}

	/**
	 * Ends an agent's request. None of these hooks can return an error.
	 *
	 * @param bool $is_threat Whether the change concerns this plugin.
	 */
	private function refuse_if( bool $is_threat ): void {
		if ( $is_threat && Run_Guard::is_agent_request() ) {
			wp_die(
				esc_html__( 'WP Abilities Companion and its switches can be changed only in wp-admin or with WP-CLI.', 'wp-abilities-companion' ),
				'',
				array(
					'code'     => 'companion_protected',
					'response' => 403,
				)
			);
		}
	}
}

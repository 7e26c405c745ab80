<?php
/**
 * Plugin Name: Embedded site
 * Description: Keeps the site off the network, and away from the folders that it only links to.
 *
 * @package WP_Abilities_Adapter
 */

add_filter(
	'pre_http_request',
	static fn( $answer ) => false === $answer ? new WP_Error( 'http_request_not_executed', 'This embedded site makes no HTTP requests.' ) : $answer,
	PHP_INT_MAX
);
add_filter( 'pre_wp_mail', '__return_true', PHP_INT_MAX );
add_filter( 'pre_option_show_avatars', '__return_zero' );

// Over plain HTTP, WordPress allows them only where the environment type is `local`.
add_filter( 'wp_is_application_passwords_available', '__return_true', PHP_INT_MIN );

if ( EMBEDDED_IS_COPY ) {
	add_filter( 'pre_option_upload_path', static fn() => DB_DIR . '/uploads' );
	add_filter( 'pre_option_upload_url_path', static fn() => content_url( 'uploads' ) );
}

// Update checks can only fail, and warn when they do.
foreach ( array( '_maybe_update_core', '_maybe_update_plugins', '_maybe_update_themes' ) as $embedded_check ) {
	remove_action( 'admin_init', $embedded_check );
}

/**
 * WordPress deletes through a link, which would empty someone's working folder.
 *
 * @param string $path A path within the site's folder.
 */
function embedded_protect( string $path ): void {
	if ( in_array( $path, EMBEDDED_LINKS, true ) ) {
		wp_die( 'This folder is linked into the embedded site, which does not delete it.', 403 );
	}
}

add_action( 'delete_plugin', static fn( $file ) => embedded_protect( 'wp-content/plugins/' . dirname( $file ) ) );
add_action( 'delete_theme', static fn( $slug ) => embedded_protect( "wp-content/themes/$slug" ) );
add_filter( 'upgrader_pre_download', static fn() => new WP_Error( 'embedded_site', 'This embedded site installs and updates nothing.' ) );

<?php
/**
 * Removes all that the plugin stored, on every site of a network.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

defined( 'WP_UNINSTALL_PLUGIN' ) || exit;

/**
 * Removes what the plugin stored on the current site.
 */
function forget_site(): void {
	global $wpdb;
	$wpdb->query( "DROP TABLE IF EXISTS `{$wpdb->prefix}abilities_companion_recordings`" );
	wp_clear_scheduled_hook( 'wp_abilities_companion_prune' );
	delete_option( 'wp_abilities_companion_destructive' );
	delete_option( 'wp_abilities_companion_toggles' );
	delete_option( 'wp_abilities_companion_agent_routes' );
	delete_post_meta_by_key( '_wp_abilities_companion_preview' );
	delete_transient( 'wp_abilities_companion_fatal' );
}

if ( is_multisite() ) {
	foreach ( get_sites( 'fields=ids&number=0' ) as $wp_abilities_companion_site ) {
		switch_to_blog( $wp_abilities_companion_site );
		forget_site();
		restore_current_blog();
	}
} else {
	forget_site();
}

// This file runs without the plugin's autoloader.
foreach ( array( 'archive', 'backups', 'guard-file' ) as $wp_abilities_companion_class ) {
	require_once __DIR__ . "/includes/code/class-$wp_abilities_companion_class.php";
}
array_map( 'unlink', Code\Guard_File::all() );
Code\Archive::delete( Code\Backups::FOLDER );

<?php
/**
 * A lock on one post, across PHP processes.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_Error;

/**
 * Makes the check and the save of a post one step. The lock is a row of the options table, whose names are unique.
 */
final class Post_Mutex {

	const WAIT_SECONDS = 10;

	/**
	 * A lock this old was left by a process that died.
	 */
	const ABANDONED_SECONDS = 60;

	/**
	 * Runs `$work` with the post locked and freshly read.
	 *
	 * @param int      $id   The post's id.
	 * @param callable $work What to do.
	 * @return mixed What `$work` returns, or an error if the post stays locked.
	 */
	public static function hold( int $id, callable $work ) {
		global $wpdb;
		$name = "wp_abilities_companion_saving_$id";
		if ( ! self::acquire( $name ) ) {
			return new WP_Error( 'site_busy', __( 'Another save of this post is still running.', 'wp-abilities-companion' ), array( 'status' => 409 ) );
		}
		$release = static fn() => $wpdb->delete( $wpdb->options, array( 'option_name' => $name ) );
		// A fatal error skips `finally`.
		add_action( 'shutdown', $release );
		try {
			clean_post_cache( $id );
			return $work();
		} finally {
			remove_action( 'shutdown', $release );
			$release();
		}
	}

	/**
	 * Waits for the lock.
	 *
	 * @param string $name The row's name.
	 */
	private static function acquire( string $name ): bool {
		global $wpdb;
		for ( $deadline = time() + self::WAIT_SECONDS; time() < $deadline; usleep( 50000 ) ) {
			if ( $wpdb->query( $wpdb->prepare( "INSERT IGNORE INTO $wpdb->options ( option_name, option_value, autoload ) VALUES ( %s, %s, 'off' )", $name, time() ) ) ) {
				return true;
			}
			$wpdb->query( $wpdb->prepare( "DELETE FROM $wpdb->options WHERE option_name = %s AND option_value < %s", $name, time() - self::ABANDONED_SECONDS ) );
		}
		return false;
	}
}

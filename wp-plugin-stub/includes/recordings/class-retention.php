<?php
/**
 * How long recordings are kept.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use WP_Abilities_Companion\Sql\Database;

use const WP_Abilities_Companion\PLUGIN_FILE;

/**
 * Deletes the oldest changes. A change goes as a whole, so that no undo finds half of one.
 */
final class Retention {

	const DAYS         = 30;
	const MAX_BYTES    = 100 * MB_IN_BYTES;
	const MAX_REQUESTS = 20000;
	const EVENT        = 'wp_abilities_companion_prune';

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( self::EVENT, static fn() => self::prune( new Store() ) );
		add_filter( 'wpmu_drop_tables', array( $this, 'drop_with_site' ) );
		register_deactivation_hook( PLUGIN_FILE, static fn() => wp_clear_scheduled_hook( self::EVENT ) );
	}

	/**
	 * Adds the store to the tables that WordPress drops when it deletes a site of a network.
	 *
	 * @param string[] $tables The tables of the current site.
	 * @return string[]
	 */
	public function drop_with_site( array $tables ): array {
		return array_merge( $tables, array( ( new Store() )->table ) );
	}

	/**
	 * Applies the limits after every twentieth recording, and after each large one.
	 *
	 * @param Store $store The store.
	 * @param int   $id    The id of the recording that has just ended.
	 * @param int   $bytes Its size.
	 */
	public static function after_recording( Store $store, int $id, int $bytes ): void {
		if ( 0 === $id % 20 || $bytes > self::MAX_BYTES / 1000 ) {
			self::prune( $store );
		}
		if ( ! wp_next_scheduled( self::EVENT ) ) {
			wp_schedule_event( time() + DAY_IN_SECONDS, 'daily', self::EVENT );
		}
	}

	/**
	 * Deletes what is too old, and what is over the cap.
	 *
	 * @param Store $store The store.
	 */
	public static function prune( Store $store ): void {
		$oldest = time() - self::DAYS * DAY_IN_SECONDS;
		$total  = $store->select( 'COUNT(*) AS requests, SUM(bytes) AS bytes', '' )[0] ?? null;
		while ( $total && $total['requests'] ) {
			$expired = array();
			foreach ( $store->select( 'change_id, COUNT(*) AS requests, SUM(bytes) AS bytes, MIN(started) AS started', 'GROUP BY change_id ORDER BY MIN(started), MIN(id) LIMIT 200' ) as $change ) {
				if ( $change['started'] >= $oldest && $total['requests'] <= self::MAX_REQUESTS && $total['bytes'] <= self::MAX_BYTES ) {
					break;
				}
				$expired[]          = $change['change_id'];
				$total['requests'] -= $change['requests'];
				$total['bytes']    -= $change['bytes'];
			}
			if ( ! $expired ) {
				return;
			}
			Database::run( "DELETE FROM `$store->table` WHERE change_id IN " . Database::quote_list( $expired ) );
		}
	}
}

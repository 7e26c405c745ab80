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

	const DAYS  = 30;
	const EVENT = 'wp_abilities_companion_prune';
	const CAPS  = array(
		'requests' => 20000,
		'bytes'    => 100 * MB_IN_BYTES,
	);

	/** How many changes one query deletes. */
	const BATCH = 200;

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
		if ( 0 === $id % 20 || $bytes > self::CAPS['bytes'] / 1000 ) {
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
		do {
			$ids = self::too_old( $store ) ?: self::over_cap( $store );
			if ( $ids ) {
				Database::run( "DELETE FROM `$store->table` WHERE change_id IN " . Database::quote_list( $ids ) );
			}
		} while ( $ids );
	}

	/**
	 * The ids of some changes whose time is over.
	 *
	 * @param Store $store The store.
	 * @return string[]
	 */
	private static function too_old( Store $store ): array {
		$oldest = time() - self::DAYS * DAY_IN_SECONDS;
		return array_column( $store->select( 'DISTINCT change_id', "WHERE started < $oldest LIMIT " . self::BATCH ), 'change_id' );
	}

	/**
	 * The ids of some changes that must go to meet the cap: the oldest ones of the user who takes the most room.
	 * Anyone who is signed in can make recordings, and must not be able to push out those of the others.
	 *
	 * @param Store $store The store.
	 * @return string[]
	 */
	private static function over_cap( Store $store ): array {
		$sizes = 'COUNT(*) AS requests, SUM(bytes) AS bytes';
		$users = $store->select( "user_id, $sizes", 'GROUP BY user_id' );
		foreach ( self::CAPS as $measure => $cap ) {
			$used   = array_column( $users, $measure, 'user_id' );
			$excess = array_sum( $used ) - $cap;
			if ( $excess <= 0 ) {
				continue;
			}
			$user = (int) array_search( max( $used ), $used, true );
			$ids  = array();
			foreach ( $store->select( "change_id, $sizes", "WHERE user_id = $user GROUP BY change_id ORDER BY MIN(started), MIN(id) LIMIT " . self::BATCH ) as $change ) {
				$ids[]   = $change['change_id'];
				$excess -= $change[ $measure ];
				if ( $excess <= 0 ) {
					break;
				}
			}
			return $ids;
		}
		return array();
	}
}

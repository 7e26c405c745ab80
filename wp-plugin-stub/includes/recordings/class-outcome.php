<?php
/**
 * How a statement ended.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

/**
 * What $wpdb still knows of the statement that it ran last.
 */
final class Outcome {

	/** How many rows it changed. Null if that is not known, as after an error half-way. */
	public ?int $affected = null;

	public bool $failed = false;

	/** The id of the row that it inserted, or 0 if that is not known. */
	public int $insert_id = 0;

	/**
	 * Call this before $wpdb runs another query.
	 *
	 * @param string $sql The statement.
	 */
	public function __construct( string $sql ) {
		global $wpdb;
		if ( $wpdb->last_query !== $sql ) {
			return;
		}
		// A later $wpdb->insert() that refuses its data sets last_error without running a query.
		$this->failed = $wpdb->last_error && ! $wpdb->rows_affected;
		// This is the test by which $wpdb decides whether to count.
		if ( ! $this->failed && preg_match( '/^\s*(insert|delete|update|replace)\s/i', $sql ) ) {
			$this->affected  = (int) $wpdb->rows_affected;
			$this->insert_id = (int) $wpdb->insert_id ?: self::id_from_connection();
		}
	}

	/**
	/**
	 * Asks the connection for the id, because $wpdb->insert() clears the last id before it runs its own statement.
	 */
	private static function id_from_connection(): int {
		global $wpdb;
		$connection = $wpdb->dbh;
		return (int) ( is_callable( array( $connection, 'lastInsertId' ) ) ? $connection->lastInsertId() : $connection->insert_id ?? 0 );
	}
}

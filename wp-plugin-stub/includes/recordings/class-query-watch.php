<?php
/**
 * Watches the queries of a recorded request.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use Closure;
use WP_Abilities_Companion\Sql\Database;

/**
 * WordPress has a filter before each query and no hook after it. So we finish with one statement when the next one
 * arrives, or when the recording is read.
 */
final class Query_Watch {

	const LEADING_COMMENTS = '~^(?:[\s(]++|/\*(?!M?!).*?\*/|(?:--\s|#)[^\n]*+)*+~s';
	const CHANGES_NO_ROWS  = '/^(?:SELECT|SHOW|DESC|DESCRIBE|EXPLAIN|SET|LOCK|UNLOCK|RELEASE|ANALYZE|CHECK|OPTIMIZE)\b|^WITH\b(?!.*\b(?:INSERT|UPDATE|DELETE|REPLACE)\b)/is';

	/** The queries that $wpdb may run between its filter and the statement, to check the statement's characters. */
	const CHARSET_CHECK = '/^(?:SHOW FULL COLUMNS FROM|SELECT CONVERT\()/';

	/** How delete_option() starts. It runs no DELETE if the option does not exist just now. */
	const OPTION_CHECK = "/^SELECT autoload FROM (\w+) WHERE option_name = '([^'\\\\]+)'/";

	public Transaction $transaction;

	private Row_Log $log;

	/** The statement that is not yet in the log. */
	private string $sql = '';

	/** Puts that statement in the log. It takes the Outcome. */
	private ?Closure $finish = null;

	private ?Outcome $outcome = null;

	/**
	 * Constructor.
	 *
	 * @param Row_Log $log Where the rows go.
	 */
	public function __construct( Row_Log $log ) {
		$this->log         = $log;
		$this->transaction = new Transaction( $log );
	}

	/**
	 * Sees a query that is about to run.
	 *
	 * @param mixed $sql The query.
	 * @return mixed The query, unchanged.
	 */
	public function see( $sql ) {
		global $wpdb;
		if ( Database::$busy || ! is_string( $sql ) || '' === $sql ) {
			return $sql;
		}
		if ( $this->finish && $wpdb->last_query !== $this->sql && preg_match( self::CHARSET_CHECK, $sql ) ) {
			return $sql;
		}
		// A query of ours would change the answer to this one.
		if ( $this->finish && preg_match( '/^\s*SELECT\s+ROW_COUNT\(/i', $sql ) ) {
			$this->outcome ??= new Outcome( $this->sql );
			return $sql;
		}
		if ( $wpdb->last_error ) {
			$this->transaction->note_failure();
		}
		$this->settle();

		$start     = (string) preg_replace( self::LEADING_COMMENTS, '', $sql );
		$this->sql = $sql;
		if ( preg_match( Transaction::STATEMENT, $start, $match ) ) {
			$this->finish = fn() => $this->transaction->follow( $match );
		} elseif ( ! preg_match( self::CHANGES_NO_ROWS, $start ) ) {
			$this->finish = Closure::fromCallable( array( new Write( $sql, $this->log ), 'finish' ) );
		} elseif ( preg_match( self::OPTION_CHECK, $sql, $match ) ) {
			$this->log->skips( $match[1], array( 'option_name' => $match[2] ) );
		}
		return $sql;
	}

	/**
	 * Puts the last statement in the log.
	 */
	public function settle(): void {
		if ( $this->finish ) {
			$finish        = $this->finish;
			$outcome       = $this->outcome ?? new Outcome( $this->sql );
			$this->finish  = null;
			$this->outcome = null;
			$finish( $outcome );
		}
	}
}

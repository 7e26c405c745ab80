<?php
/**
 * Follows the transactions of a recorded request.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use Throwable;
use WP_Abilities_Companion\Sql\Table;

/**
 * Takes out of the log what a ROLLBACK has taken back.
 */
final class Transaction {

	const STATEMENT = '/^(?:(?<begin>BEGIN|START\s+TRANSACTION)|(?<commit>COMMIT)|SAVEPOINT\s+`?(?<save>\w+)|(?<rollback>ROLLBACK)(?:\s+WORK)?(?:\s+TO(?:\s+SAVEPOINT)?\s+`?(?<to>\w+))?|SET\s+(?:SESSION\s+|@@(?:SESSION\.)?)?autocommit\s*=\s*(?<auto>\w+))\b/i';

	private Row_Log $log;

	/** @var array<string, int> The log's length at each savepoint. The start of the transaction has an empty name. */
	private array $marks = array();

	private bool $autocommit = true;

	/** A statement has failed in the transaction. After a deadlock, and always on SQLite, that rolls all of it back. */
	private bool $is_in_doubt = false;

	/**
	 * Constructor.
	 *
	 * @param Row_Log $log The log.
	 */
	public function __construct( Row_Log $log ) {
		$this->log = $log;
	}

	/**
	 * Whether the latest writes may still be rolled back.
	 */
	public function is_open(): bool {
		return isset( $this->marks[''] );
	}

	/**
	 * Call this after a statement has failed.
	 */
	public function note_failure(): void {
		$this->is_in_doubt = $this->is_open();
	}

	/**
	 * Call this after a statement has run that matches STATEMENT.
	 *
	 * @param array<string, string> $statement The match.
	 */
	public function follow( array $statement ): void {
		$part = static fn( string $name ): string => strtolower( $statement[ $name ] ?? '' );
		if ( $part( 'save' ) ) {
			$this->marks[ $part( 'save' ) ] = count( $this->log->changes );
			return;
		}
		if ( $this->is_in_doubt ) {
			$this->roll_back( $this->marks[''] );
			$this->marks       = array( '' => $this->marks[''] );
			$this->is_in_doubt = (bool) $part( 'to' );
		} elseif ( $part( 'rollback' ) ) {
			$this->roll_back( $this->marks[ $part( 'to' ) ] ?? $this->marks[''] ?? count( $this->log->changes ) );
		}
		if ( '' !== $part( 'auto' ) ) {
			$this->autocommit = ! in_array( $part( 'auto' ), array( '0', 'off', 'false' ), true );
		}
		if ( ! $part( 'to' ) ) {
			$this->marks = $part( 'begin' ) || ! $this->autocommit ? array( '' => count( $this->log->changes ) ) : array();
		}
	}

	/**
	 * Drops the changes since a mark whose rows are as they were. Others stay in the log, as those to a MyISAM table do.
	 *
	 * @param int $mark The log's length at the mark.
	 */
	private function roll_back( int $mark ): void {
		try {
			foreach ( Row_Log::join( array_splice( $this->log->changes, $mark ) ) as $change ) {
				$stored = Table::named( $change->table )->read_again( $change->row() );
				if ( $stored === $change->after ) {
					$this->log->changes[] = $change;
				} elseif ( $stored !== $change->before ) {
					$this->add_gap( $change->table );
				}
			}
		} catch ( Throwable $error ) {
			$this->add_gap( '' );
		}
	}

	/**
	 * Notes that the result of a ROLLBACK is not known.
	 *
	 * @param string $table The table, if that is known.
	 */
	private function add_gap( string $table ): void {
		$this->log->add_gap( $table, false, null, __( 'It cancelled a transaction, and what remained of that could not be recorded.', 'wp-abilities-companion' ) );
	}
}

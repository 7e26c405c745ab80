<?php
/**
 * One statement that may change rows.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use OverflowException;
use Throwable;
use UnexpectedValueException;
use WP_Abilities_Companion\Sql\Edit;
use WP_Abilities_Companion\Sql\Insert;
use WP_Abilities_Companion\Sql\Table;
use WP_Abilities_Companion\Sql\Tokens;

/**
 * Follows a statement from just before it runs until just after. Whatever goes wrong here leaves a gap in the log,
 * and never stops the statement.
 */
final class Write {

	/** Finds the table of a statement that has only one, even if the rest is not understood. */
	const TABLE = '/^\s*(?|(?:INSERT|REPLACE)(?:\s+IGNORE)?\s+INTO\s+`?(\w+)`?[\s(]|UPDATE\s+`?(\w+)`?\s+SET\s|DELETE\s+FROM\s+`?(\w+)`?\s*(?:WHERE\s|;?$)|(?:TRUNCATE|(?:ALTER|CREATE|DROP)(?=\s+TABLE))(?:\s+TABLE)?(?:\s+IF(?:\s+NOT)?\s+EXISTS)?\s+`?(\w++)`?+(?!\s*[,.]))/i';

	private Row_Log $log;
	private string $table;
	private bool $deletes;

	/** @var array<Insert_Capture|Edit_Capture> */
	private array $captures = array();

	private ?Throwable $problem = null;

	/**
	 * Call this before the statement runs.
	 *
	 * @param string  $sql The statement.
	 * @param Row_Log $log Where its rows go.
	 */
	public function __construct( string $sql, Row_Log $log ) {
		$this->log     = $log;
		$this->table   = preg_match( self::TABLE, $sql, $match ) ? $match[1] : '';
		$this->deletes = (bool) preg_match( '/^\s*(DELETE|TRUNCATE|DROP)\b/i', $sql );
		if ( $log->skips( $this->table, array() ) ) {
			return;
		}
		try {
			$log->require_room( 0, strlen( $sql ) );
			$this->prepare( Tokens::of( $sql ) );
		} catch ( Throwable $problem ) {
			$this->problem = $problem;
		}
	}

	/**
	 * Call this after the statement has run.
	 *
	 * @param Outcome $outcome What WordPress knows of the result.
	 */
	public function finish( Outcome $outcome ): void {
		if ( 0 === $outcome->affected ) {
			return;
		}
		$logged = count( $this->log->changes );
		try {
			foreach ( $this->problem ? array() : $this->captures as $capture ) {
				$capture->finish( $outcome );
			}
		} catch ( Throwable $problem ) {
			$this->problem = $problem;
			array_splice( $this->log->changes, $logged );
		}
		if ( ! $this->problem || ( $outcome->failed && $this->fails_as_a_whole() ) ) {
			return;
		}
		if ( $this->problem instanceof OverflowException ) {
			$this->log->add_overflow( $this->table, $this->deletes, $outcome->affected );
		} else {
			$this->log->add_gap( $this->table, $this->deletes, $outcome->affected, __( 'It wrote to the database in a way that could not be recorded.', 'wp-abilities-companion' ) );
		}
	}

	/**
	 * Whether the statement is sure to have changed nothing if it failed.
	 */
	private function fails_as_a_whole(): bool {
		try {
			return '' !== $this->table && Table::is_atomic( $this->table );
		} catch ( Throwable $error ) {
			return false;
		}
	}

	/**
	 * Reads what the statement is about to change.
	 *
	 * @param Tokens $tokens The statement.
	 * @throws UnexpectedValueException If it is not understood.
	 */
	private function prepare( Tokens $tokens ): void {
		$verb = $tokens->take( 'INSERT', 'REPLACE', 'UPDATE', 'DELETE' );
		if ( ! $verb ) {
			Table::forget();
			throw new UnexpectedValueException();
		}
		if ( 'INSERT' === $verb || 'REPLACE' === $verb ) {
			$insert      = new Insert( $verb, $tokens );
			$this->table = $insert->table;
			if ( ! $this->log->skips( $insert->table, $insert->known_values() ) ) {
				$this->captures[] = new Insert_Capture( $insert, $this->log );
			}
			return;
		}
		$edit          = new Edit( $verb, $tokens );
		$this->deletes = 'DELETE' === $verb;
		// An UPDATE may give a row another name, under which it is no longer bookkeeping.
		$known = array_diff_key( $edit->known_values(), $edit->values ?? array() );
		foreach ( $edit->targets as $alias => $table ) {
			$this->table = $table;
			if ( ! $this->log->skips( $table, $known ) ) {
				$this->captures[] = new Edit_Capture( $edit, $alias, $this->log );
			}
		}
	}
}

<?php
/**
 * An INSERT or REPLACE statement.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Sql;

use UnexpectedValueException;

/**
 * The parts of an INSERT or a REPLACE.
 */
final class Insert {

	public string $table;

	/** @var string[]|null The columns in lower case, or null if the statement names none. */
	public ?array $columns = null;

	/** @var Tokens[][]|null The values of each row, or null if they come from a SELECT. */
	public ?array $rows = null;

	/** Whether it changes a row that has the same key. */
	public bool $overwrites;

	/** Whether it does so by deleting that row. */
	public bool $replaces;

	/** @var string[] The columns that ON DUPLICATE KEY UPDATE sets to something other than the value given. */
	public array $computed = array();

	/**
	 * Constructor.
	 *
	 * @param string $verb INSERT or REPLACE.
	 * @param Tokens $rest What follows that word.
	 * @throws UnexpectedValueException If the statement is not understood.
	 */
	public function __construct( string $verb, Tokens $rest ) {
		$rest->take( 'LOW_PRIORITY', 'HIGH_PRIORITY' );
		$rest->take( 'IGNORE' );
		$rest->take( 'INTO' );
		$this->table      = $rest->take_name();
		$this->replaces   = 'REPLACE' === $verb;
		$this->overwrites = $this->replaces || $rest->mentions( 'DUPLICATE' );

		$names = $rest->take_list();
		if ( null !== $names ) {
			$this->columns = array_map( static fn( Tokens $name ): string => strtolower( $name->take_name() ), $names );
		}
		if ( $rest->take( 'SELECT' ) ) {
			return;
		}
		if ( $rest->take( 'SET' ) ) {
			$values        = Edit::assignments( $rest->take_until( 'ON' ) );
			$this->columns = array_keys( $values );
			$this->rows    = array( array_values( $values ) );
		} elseif ( $rest->take( 'VALUES', 'VALUE' ) ) {
			do {
				$this->rows[] = $rest->take_list() ?? array();
			} while ( $rest->take( ',' ) );
		}
		if ( $rest->take( 'ON' ) && $rest->take( 'DUPLICATE' ) && $rest->take( 'KEY' ) && $rest->take( 'UPDATE' ) ) {
			foreach ( Edit::assignments( $rest->take_until() ) as $column => $value ) {
				if ( ! in_array( strtolower( str_replace( array( '`', ' ' ), '', $value->sql() ) ), array( $column, "values($column)" ), true ) ) {
					$this->computed[] = $column;
				}
			}
		}
		if ( ! $this->rows || ! $rest->is_empty() ) {
			throw new UnexpectedValueException();
		}
	}

	/**
	 * The values that the statement spells out, if it has only one row.
	 *
	 * @return array<string, string>
	 */
	public function known_values(): array {
		if ( 1 !== count( $this->rows ?? array() ) || count( $this->columns ?? array() ) !== count( $this->rows[0] ) ) {
			return array();
		}
		return array_filter( array_combine( $this->columns ?? array(), array_map( static fn( Tokens $value ) => $value->literal(), $this->rows[0] ) ), 'is_string' );
	}
}

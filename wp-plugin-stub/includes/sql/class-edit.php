<?php
/**
 * An UPDATE or DELETE statement.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Sql;

use UnexpectedValueException;

/**
 * The parts of an UPDATE or a DELETE, which may join tables.
 */
final class Edit {

	/** @var array<string, string> The tables that it writes to, by their aliases. */
	public array $targets = array();

	/** @var array<string, Tokens>|null The new values by column, in lower case. Null for a DELETE. */
	public ?array $values = null;

	/** The FROM and WHERE clauses of a SELECT that finds every row that the statement may change. */
	public string $source;

	public bool $is_joined;

	/** Whether it changes all of those rows. With LIMIT or IGNORE it may not. */
	public bool $is_total;

	private Tokens $where;

	/**
	 * Constructor.
	 *
	 * @param string $verb UPDATE or DELETE.
	 * @param Tokens $rest What follows that word.
	 * @throws UnexpectedValueException If the statement is not understood.
	 */
	public function __construct( string $verb, Tokens $rest ) {
		$rest->take( 'LOW_PRIORITY' );
		$rest->take( 'QUICK' );
		$ignores = $rest->take( 'IGNORE' );
		if ( 'UPDATE' === $verb ) {
			$from = $rest->take_until( 'SET' );
			$rest->take( 'SET' );
			$set          = $rest->take_until( 'WHERE', 'ORDER', 'LIMIT' );
			$this->values = self::assignments( $set );
			$written      = array_map( array( self::class, 'qualifier' ), $set->split( ',' ) );
		} else {
			$list = $rest->take_until( 'FROM' );
			$rest->take( 'FROM' );
			$from    = $rest->take_until( 'WHERE', 'ORDER', 'LIMIT' );
			$written = array_map( static fn( Tokens $name ): string => $name->take_name(), $list->split( ',' ) );
		}
		$rest->take( 'WHERE' );
		$this->where     = $rest->take_until( 'ORDER', 'LIMIT' );
		$this->source    = 'FROM' . $from->sql() . ( $this->where->is_empty() ? '' : ' WHERE' . $this->where->sql() );
		$tables          = $from->split( ',', 'JOIN', 'STRAIGHT_JOIN' );
		$this->is_joined = count( $tables ) > 1;
		$this->is_total  = ! $ignores && $rest->is_empty() && ! $this->is_joined;

		$aliases = self::aliases( $tables );
		foreach ( $this->is_joined ? $written : array_keys( $aliases ) as $alias ) {
			$this->targets[ $alias ] = $aliases[ $alias ] ?? '';
		}
		$is_clear = $this->targets && ! in_array( '', $this->targets, true ) && ( null === $this->values || 1 === count( $this->targets ) );
		// With these, our SELECT could find other rows than the statement does, or could itself change something.
		if ( ! $is_clear || $this->where->mentions( 'RAND', 'UUID', 'SLEEP', '@' ) ) {
			throw new UnexpectedValueException();
		}
	}

	/**
	 * Reads `a = 1, t.b = 2`.
	 *
	 * @param Tokens $list The assignments.
	 * @return array<string, Tokens> The values by column, in lower case.
	 * @throws UnexpectedValueException If one is no assignment.
	 */
	public static function assignments( Tokens $list ): array {
		$values = array();
		foreach ( $list->split( ',' ) as $assignment ) {
			$column = $assignment->take_name();
			$column = $assignment->take( '.' ) ? $assignment->take_name() : $column;
			if ( ! $assignment->take( '=' ) ) {
				throw new UnexpectedValueException();
			}
			$values[ strtolower( $column ) ] = $assignment;
		}
		return $values;
	}

	/**
	 * The values that every matching row has, where the condition is only `a = 1 AND b = 'x'`.
	 *
	 * @return array<string, string>
	 */
	public function known_values(): array {
		if ( $this->is_joined || $this->where->mentions( 'OR', 'XOR', '|', 'BETWEEN', 'CASE' ) ) {
			return array();
		}
		$values = array();
		foreach ( $this->where->split( 'AND' ) as $test ) {
			$column = strtolower( trim( $test->take_until( '=' )->sql(), ' `' ) );
			if ( $test->take( '=' ) ) {
				$values[ $column ] = $test->literal();
			}
		}
		return array_filter( $values, 'is_string' );
	}

	/**
	 * The `t` of `t.a = 1`, or an empty string.
	 *
	 * @param Tokens $assignment One assignment.
	 */
	private static function qualifier( Tokens $assignment ): string {
		$name = $assignment->take_name();
		return $assignment->take( '.' ) ? $name : '';
	}

	/**
	 * The tables of a FROM clause, by their aliases.
	 *
	 * @param Tokens[] $tables Each table, with what follows it.
	 * @return array<string, string>
	 */
	private static function aliases( array $tables ): array {
		$aliases = array();
		foreach ( $tables as $reference ) {
			$reference = $reference->take_until( 'ON', 'USING', 'INNER', 'LEFT', 'RIGHT', 'CROSS', 'NATURAL', 'USE', 'FORCE', 'IGNORE' );
			if ( ! $reference->take( '(' ) ) {
				$table = $reference->take_name();
				$reference->take( 'AS' );
				$aliases[ $reference->is_empty() ? $table : $reference->take_name() ] = $table;
			}
		}
		return $aliases;
	}
}

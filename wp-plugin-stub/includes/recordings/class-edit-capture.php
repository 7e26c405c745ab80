<?php
/**
 * Records the rows of an UPDATE or a DELETE.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use UnexpectedValueException;
use WP_Abilities_Companion\Sql\Column;
use WP_Abilities_Companion\Sql\Database;
use WP_Abilities_Companion\Sql\Edit;
use WP_Abilities_Companion\Sql\Table;

/**
 * Reads the rows before the statement runs. Their new values come from the statement itself where that is possible:
 * by the time we can read the rows again, a visitor may have written to them.
 */
final class Edit_Capture {

	private Edit $edit;
	private Table $table;
	private Row_Log $log;

	/** @var array<string, array<string, ?string>> The rows that the statement may change. */
	private array $rows;

	/** @var array<string, ?string> The new values that the statement spells out. */
	private array $predicted = array();

	/** @var array<string, array<string, array<string, ?string>>> By column, the rows with the result of a sum such as `stock - 1`. */
	private array $sums = array();

	/**
	 * Call this before the statement runs.
	 *
	 * @param Edit    $edit  The statement.
	 * @param string  $alias The alias of a table that it writes to.
	 * @param Row_Log $log   Where the rows go.
	 * @throws UnexpectedValueException If the rows cannot be followed.
	 */
	public function __construct( Edit $edit, string $alias, Row_Log $log ) {
		$this->edit  = $edit;
		$this->log   = $log;
		$this->table = Table::named( $edit->targets[ $alias ] );
		if ( ! $this->table->key || array_diff_key( $edit->values ?? array(), $this->table->columns ) ) {
			throw new UnexpectedValueException();
		}
		$this->rows = Row_Reader::read( $this->table, $alias, $edit->source, $log );
		if ( null === $edit->values && $this->rows ) {
			Cascades::require_none( $this->table, $this->rows );
		}
		foreach ( $this->rows ? $edit->values ?? array() : array() as $column => $expression ) {
			$value = $this->table->columns[ $column ]->predict( $expression );
			if ( false !== $value ) {
				$this->predicted[ $column ] = $value;
			} elseif ( $edit->is_total && preg_match( '/^ `?' . preg_quote( $column, '/' ) . '`? ?[-+][-+ \d.\']+$/iD', $expression->sql() ) ) {
				// If the stored result later differs from this sum, another request has changed the same number.
				$key                   = implode( ',', array_map( array( Database::class, 'name' ), $this->table->key ) );
				$this->sums[ $column ] = $this->table->index( Database::rows( "SELECT $key," . $expression->sql() . ' AS ' . Database::name( $column ) . " $edit->source" ) );
			}
		}
	}

	/**
	 * Call this after the statement has run.
	 *
	 * @param Outcome $outcome What WordPress knows of the result.
	 * @throws UnexpectedValueException If the statement changed other rows than we expected.
	 */
	public function finish( Outcome $outcome ): void {
		if ( count( $this->edit->targets ) === 1 && $outcome->affected > count( $this->rows ) ) {
			throw new UnexpectedValueException();
		}
		$is_sure = $this->edit->is_total && null !== $outcome->affected;
		if ( null === $this->edit->values ) {
			$left  = $is_sure && count( $this->rows ) === $outcome->affected ? array() : $this->read_again();
			$after = array_fill_keys( array_keys( array_diff_key( $this->rows, $left ) ), null );
		} else {
			$after = $this->updated_rows( $is_sure );
		}
		if ( null !== $outcome->affected && count( $after ) > $outcome->affected ) {
			throw new UnexpectedValueException();
		}
		foreach ( $after as $id => $row ) {
			$this->log->add( $this->table, $this->rows[ $id ], $row );
		}
	}

	/**
	 * The rows that an UPDATE changed, as it left them.
	 *
	 * @param bool $is_sure Whether it is known to have written to all matching rows.
	 * @return array<string, array<string, ?string>>
	 * @throws UnexpectedValueException If a row is gone, or another request has added to the same number.
	 */
	private function updated_rows( bool $is_sure ): array {
		$known   = $is_sure ? $this->predicted : array();
		$written = $this->edit->values + array_filter( $this->table->columns, static fn( Column $column ): bool => $column->is_timestamp );
		$unknown = array_diff_key( $written, $known );
		$stored  = $unknown ? $this->read_again() : $this->rows;
		$updated = array();
		foreach ( $this->rows as $id => $before ) {
			if ( ! isset( $stored[ $id ] ) ) {
				throw new UnexpectedValueException();
			}
			foreach ( $this->sums as $column => $sums ) {
				if ( abs( (float) ( $sums[ $id ][ $column ] ?? 0 ) - (float) $stored[ $id ][ $column ] ) >= 1 ) {
					throw new UnexpectedValueException();
				}
			}
			$after = array_replace( $before, array_intersect_key( $stored[ $id ], $unknown ), $known );
			if ( $after !== $before ) {
				$updated[ $id ] = $after;
			}
		}
		return $updated;
	}

	/**
	 * Reads the same rows as they are now.
	 *
	 * @return array<string, array<string, ?string>>
	 */
	private function read_again(): array {
		return $this->table->find( array_map( array( $this->table, 'key_of' ), $this->rows ) );
	}
}

<?php
/**
 * Records the rows of an INSERT or a REPLACE.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use UnexpectedValueException;
use WP_Abilities_Companion\Sql\Database;
use WP_Abilities_Companion\Sql\Insert;
use WP_Abilities_Companion\Sql\Table;

/**
 * Finds the new rows by the unique values that the statement gives, or else by the ids that the database gave them.
 */
final class Insert_Capture {

	private Insert $insert;
	private Table $table;
	private Row_Log $log;

	/** @var array<int, array<string, string|null|false>> Each row's values. False stands for one that the database decides. */
	private array $given = array();

	/** @var array<int, array<string, string>> Sets of unique values that find the rows. Empty if new ids must find them. */
	private array $matches = array();

	/** @var array<string, array<string, ?string>> The rows that already had those values. */
	private array $before = array();

	/** The highest id before the statement, where it may add several rows. */
	private ?int $highest_id = null;

	/**
	 * Call this before the statement runs.
	 *
	 * @param Insert  $insert The statement.
	 * @param Row_Log $log    Where the rows go.
	 * @throws UnexpectedValueException If the rows cannot be followed.
	 */
	public function __construct( Insert $insert, Row_Log $log ) {
		$this->insert = $insert;
		$this->log    = $log;
		$this->table  = Table::named( $insert->table );
		$columns      = $insert->columns ?? array_keys( $this->table->columns );
		$auto         = $this->table->auto_increment();
		if ( ! $this->table->key || array_diff( $columns, array_keys( $this->table->columns ) ) ) {
			throw new UnexpectedValueException();
		}
		$log->require_room( count( $insert->rows ?? array() ), 0 );

		$numbered = 0;
		foreach ( $insert->rows ?? array() as $expressions ) {
			if ( count( $expressions ) !== count( $columns ) ) {
				throw new UnexpectedValueException();
			}
			$row = array();
			foreach ( array_combine( $columns, $expressions ) as $column => $expression ) {
				if ( $column !== $auto || ! in_array( $expression->literal(), array( null, '0', '' ), true ) ) {
					$row[ $column ] = $this->table->columns[ $column ]->predict( $expression );
				}
			}
			$this->given[] = $row;
			$is_numbered   = $auto && ! isset( $row[ $auto ] );
			$matches       = $is_numbered && ! $insert->overwrites ? array() : $this->unique_values( $row );
			if ( ! $matches && ! $is_numbered ) {
				throw new UnexpectedValueException();
			}
			$numbered += (int) ! $matches;
			array_push( $this->matches, ...$matches );
		}

		$selects_new_rows = $auto && ! $insert->overwrites && ! in_array( $auto, $columns, true );
		if ( $insert->rows ? $numbered && $this->matches : ! $selects_new_rows ) {
			throw new UnexpectedValueException();
		}
		if ( $this->matches ) {
			$this->read_before();
		} elseif ( 1 !== count( $this->given ) ) {
			$this->highest_id = (int) Database::value( 'SELECT MAX(' . Database::name( $auto ) . ') FROM ' . Database::name( $insert->table ) );
		}
	}

	/**
	 * Call this after the statement has run.
	 *
	 * @param Outcome $outcome What WordPress knows of the result.
	 * @throws UnexpectedValueException If the new rows cannot be told from those of another request.
	 */
	public function finish( Outcome $outcome ): void {
		if ( $outcome->failed && 1 === count( $this->given ) ) {
			return;
		}
		$after = $this->matches ? $this->table->find( $this->matches ) + $this->table->find( array_map( array( $this->table, 'key_of' ), $this->before ) ) : $this->numbered_rows( $outcome );
		$added = array_diff_key( $after, $this->before );
		if ( $this->insert->overwrites ? ! $after && ! $outcome->failed : count( $added ) !== ( $outcome->affected ?? ( $outcome->failed ? 0 : count( $this->given ) ) ) ) {
			throw new UnexpectedValueException();
		}
		foreach ( $this->insert->overwrites ? $this->before : array() as $id => $row ) {
			$this->log->add( $this->table, $row, $after[ $id ] ?? null );
		}
		// A visitor may have written to the row before we read it, so the statement's own values come first.
		$known = 1 === count( $this->given ) ? $this->known_values() : array();
		foreach ( $added as $row ) {
			$this->log->add( $this->table, null, array_replace( $row, $known ) );
		}
	}

	/**
	 * Reads the rows that the statement may overwrite.
	 *
	 * @throws UnexpectedValueException If it may give such a row other unique values, by which we could not find it.
	 */
	private function read_before(): void {
		$this->before = $this->table->find( $this->matches );
		if ( $this->insert->overwrites && array_intersect( $this->insert->computed, array_keys( array_merge( ...$this->matches ) ) ) ) {
			throw new UnexpectedValueException();
		}
		if ( $this->insert->replaces && $this->before ) {
			Cascades::require_none( $this->table, $this->before );
		}
	}

	/**
	 * A row's values for each unique index in which it could meet another row.
	 *
	 * @param array<string, string|null|false> $row The values that the statement gives.
	 * @return array<int, array<string, string>>
	 * @throws UnexpectedValueException If the statement could overwrite a row that these values do not find.
	 */
	private function unique_values( array $row ): array {
		$sets = array();
		foreach ( $this->insert->overwrites ? $this->table->unique_indexes() : array( array_fill_keys( $this->table->key, null ) ) as $index ) {
			$values = array();
			foreach ( $index as $name => $prefix ) {
				$column          = $this->table->columns[ $name ] ?? null;
				$is_new          = $column && ( $column->is_auto_increment || $column->defaults_to_null );
				$value           = array_key_exists( $name, $row ) ? $row[ $name ] : ( $is_new ? null : false );
				$values[ $name ] = $prefix && strlen( (string) $value ) >= $prefix ? false : $value;
			}
			if ( in_array( null, $values, true ) ) {
				continue;
			}
			if ( in_array( false, $values, true ) ) {
				throw new UnexpectedValueException();
			}
			$sets[] = $values;
		}
		return $sets;
	}

	/**
	 * The rows to which the database gave new ids.
	 *
	 * @param Outcome $outcome What WordPress knows of the result.
	 * @return array<string, array<string, ?string>>
	 * @throws UnexpectedValueException If the id is not known.
	 */
	private function numbered_rows( Outcome $outcome ): array {
		$auto = $this->table->auto_increment();
		if ( null !== $this->highest_id ) {
			$source = 'FROM ' . Database::name( $this->table->name ) . ' WHERE ' . Database::name( $auto ) . " > $this->highest_id";
			return Row_Reader::read( $this->table, $this->table->name, $source, $this->log );
		}
		$id = $outcome->insert_id;
		if ( ! $id ) {
			throw new UnexpectedValueException();
		}
		$row = array( $auto => (string) $id ) + $this->known_values();
		if ( array_diff_key( $this->table->columns, $row ) ) {
			return $this->table->find( array( array( $auto => (string) $id ) ) );
		}
		return array( $this->table->id_of( $row ) => array_replace( $this->table->columns, $row ) );
	}

	/**
	 * The values of the first row that the statement spells out.
	 *
	 * @return array<string, ?string>
	 */
	private function known_values(): array {
		return array_filter( $this->given[0], static fn( $value ): bool => false !== $value );
	}
}

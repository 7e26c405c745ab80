<?php
/**
 * One row, before and after.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use WP_Abilities_Companion\Changes\Value_Merge;
use WP_Abilities_Companion\Packs\Packs;
use WP_Abilities_Companion\Sql\Table;

/**
 * A row that was inserted, updated or deleted.
 */
final class Row_Change {

	/** An update does not store an unchanged value that is longer than this. */
	const SHORT_BYTES = 255;

	public string $table;

	/** @var array<string, ?string>|null Null if the row was inserted. */
	public ?array $before;

	/** @var array<string, ?string>|null Null if the row was deleted. */
	public ?array $after;

	/**
	 * Constructor.
	 *
	 * @param string                      $table  The table's full name.
	 * @param array<string, ?string>|null $before The row before.
	 * @param array<string, ?string>|null $after  The row after.
	 */
	public function __construct( string $table, ?array $before, ?array $after ) {
		$this->table  = $table;
		$this->before = $before;
		$this->after  = $after;
	}

	/**
	 * The row as it last was.
	 *
	 * @return array<string, ?string>
	 */
	public function row(): array {
		return $this->after ?? $this->before;
	}

	/**
	 * A string that identifies the row.
	 */
	public function id(): string {
		return Table::named( $this->table )->id_of( $this->row() );
	}

	/**
	 * Whether the row existed before and after.
	 */
	public function is_update(): bool {
		return $this->before && $this->after;
	}

	/**
	 * The columns that differ. For an insert or a delete, all of them.
	 *
	 * @return string[]
	 */
	public function columns(): array {
		$differs = fn( string $column ): bool => ! $this->is_update() || ( $this->before[ $column ] ?? null ) !== $this->after[ $column ];
		return array_values( array_filter( array_keys( $this->row() ), $differs ) );
	}

	/**
	 * The columns that differ, without incidental ones such as the time of the last edit.
	 *
	 * @return string[]
	 */
	public function main_columns(): array {
		$covers = fn( ?array $row ): bool => ! $row || Packs::covers( 'incidental', $this->table, $row );
		if ( $covers( $this->before ) && $covers( $this->after ) ) {
			return array();
		}
		$columns = $this->columns();
		foreach ( Packs::for_row( 'incidental', $this->table, $this->row() ) as $rule ) {
			$named   = array_intersect( $rule['columns'] ?? array(), $columns );
			$columns = array_diff( $columns, isset( $rule['keys'] ) ? array_filter( $named, fn( string $column ): bool => $this->differs_only_in( $column, $rule['keys'] ) ) : $named );
		}
		return array_values( $columns );
	}

	/**
	 * The same change, with fingerprints in place of passwords and keys.
	 */
	public function without_credentials(): self {
		return new self( $this->table, Credentials::withhold( $this->table, $this->before ), Credentials::withhold( $this->table, $this->after ) );
	}

	/**
	 * The columns whose earlier value was a password or key that has not been kept.
	 *
	 * @return string[]
	 */
	public function withheld_columns(): array {
		return array_values( array_filter( $this->columns(), fn( string $column ): bool => Credentials::is_withheld( $this->before[ $column ] ?? null ) ) );
	}

	/**
	 * The change as it is stored.
	 *
	 * @return array{string, ?array, ?array}
	 */
	public function to_array(): array {
		if ( ! $this->is_update() ) {
			return array( $this->table, $this->before, $this->after );
		}
		$is_spare = fn( ?string $value, string $column ): bool => strlen( (string) $value ) > self::SHORT_BYTES && $value === $this->before[ $column ];
		$spare    = array_diff_key( array_filter( $this->after, $is_spare, ARRAY_FILTER_USE_BOTH ), Table::named( $this->table )->key_of( $this->after ) );
		return array( $this->table, array_diff_key( $this->before, $spare ), array_diff_key( $this->after, $spare ) );
	}

	/**
	 * Whether a serialised or JSON value is the same before and after, apart from some keys.
	 *
	 * @param string   $column Its column.
	 * @param string[] $keys   The keys.
	 */
	private function differs_only_in( string $column, array $keys ): bool {
		$values = array_map( static fn( ?array $row ) => Value_Merge::decode( (string) ( $row[ $column ] ?? '' ) ), array( $this->before, $this->after ) );
		$rest   = static fn( $value ): string => serialize( array_diff_key( (array) $value, array_flip( $keys ) ) );
		return ! in_array( null, $values, true ) && $rest( $values[0] ) === $rest( $values[1] );
	}
}

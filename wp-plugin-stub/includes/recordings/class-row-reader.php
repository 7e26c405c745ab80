<?php
/**
 * Reads rows within the memory limit.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use WP_Abilities_Companion\Sql\Database;
use WP_Abilities_Companion\Sql\Table;

/**
 * Reads the rows that a statement concerns, unless they are too many or too large for the log.
 */
final class Row_Reader {

	/** Up to this many rows are read without asking for their size first. */
	const FEW_ROWS = 10;

	/**
	 * Reads the rows.
	 *
	 * @param Table   $table  Their table.
	 * @param string  $alias  The table's name in `$source`.
	 * @param string  $source The FROM and WHERE clauses.
	 * @param Row_Log $log    The log that must have room for them.
	 * @return array<string, array<string, ?string>>
	 */
	public static function read( Table $table, string $alias, string $source, Row_Log $log ): array {
		$alias = Database::name( $alias );
		$found = Database::rows( "SELECT $alias.* $source LIMIT " . ( self::FEW_ROWS + 1 ) );
		if ( count( $found ) > self::FEW_ROWS ) {
			$size = (string) ( count( $table->columns ) * Row_Log::BYTES_PER_VALUE );
			foreach ( $table->columns as $column ) {
				$size .= $column->is_long() ? " + COALESCE(LENGTH($alias." . Database::name( $column->name ) . '), 0)' : '';
			}
			$total = Database::rows( "SELECT COUNT(*) AS found, SUM($size) AS bytes $source" )[0];
			$log->require_room( (int) $total['found'], (int) $total['bytes'] );
			$found = Database::rows( "SELECT $alias.* $source" );
		}
		// An outer join gives a row of nulls where it finds none.
		return array_filter( $table->index( $found ), static fn( array $row ): bool => ! in_array( null, $table->key_of( $row ), true ) );
	}
}

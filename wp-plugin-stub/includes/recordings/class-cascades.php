<?php
/**
 * Rows that the database changes by itself.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use UnexpectedValueException;
use WP_Abilities_Companion\Sql\Database;
use WP_Abilities_Companion\Sql\Table;

/**
 * A foreign key with ON DELETE CASCADE or SET NULL changes rows that no statement names.
 */
final class Cascades {

	/** @var array<int, array<string, ?string>>|null The database's foreign keys of that kind. */
	private static ?array $keys = null;

	/**
	 * Checks that deleting these rows changes no others.
	 *
	 * @param Table                         $table Their table.
	 * @param array<array<string, ?string>> $rows  The rows.
	 * @throws UnexpectedValueException If it would.
	 */
	public static function require_none( Table $table, array $rows ): void {
		self::$keys ??= Database::rows(
			'SELECT TABLE_NAME AS child, CONSTRAINT_NAME AS name, REFERENCED_TABLE_NAME AS parent FROM information_schema.REFERENTIAL_CONSTRAINTS'
			. " WHERE CONSTRAINT_SCHEMA = DATABASE() AND DELETE_RULE IN ('CASCADE', 'SET NULL')"
		);
		foreach ( wp_list_filter( self::$keys, array( 'parent' => $table->name ) ) as $key ) {
			$columns = Database::rows(
				'SELECT COLUMN_NAME AS own, REFERENCED_COLUMN_NAME AS other FROM information_schema.KEY_COLUMN_USAGE WHERE TABLE_SCHEMA = DATABASE()'
				. ' AND TABLE_NAME = ' . Database::quote( $key['child'] ) . ' AND CONSTRAINT_NAME = ' . Database::quote( $key['name'] ) . ' AND REFERENCED_COLUMN_NAME IS NOT NULL'
			);
			$columns = array_change_key_case( array_column( $columns, 'other', 'own' ) );
			$match   = static fn( array $row ): array => array_map( static fn( string $other ): ?string => $row[ strtolower( $other ) ], $columns );
			if ( Table::named( $key['child'] )->find( array_map( $match, $rows ), 'LIMIT 1' ) ) {
				throw new UnexpectedValueException();
			}
		}
	}
}

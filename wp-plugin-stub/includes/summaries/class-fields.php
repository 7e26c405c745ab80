<?php
/**
 * The fields that a change touched.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Summaries;

use WP_Abilities_Companion\Packs\Packs;
use WP_Abilities_Companion\Recordings\Row_Change;

/**
 * A field is a column, or a whole row in a table of names and values, such as options and post meta.
 */
final class Fields {

	const VALUE_COLUMNS = array(
		'meta_key'    => 'meta_value',
		'option_name' => 'option_value',
	);

	/**
	 * The fields of one changed row.
	 *
	 * @param Row_Change $change The row.
	 * @return array<string, array{?string, ?string}> The values before and after, by the field's name.
	 */
	public static function of( Row_Change $change ): array {
		$row    = $change->row();
		$values = static fn( string $column ): array => array( $change->before[ $column ] ?? null, $change->after[ $column ] ?? null );
		foreach ( self::VALUE_COLUMNS as $name => $value ) {
			if ( isset( $row[ $name ] ) ) {
				return array( $row[ $name ] => $values( $value ) );
			}
		}
		return array_map( $values, array_combine( $change->main_columns(), $change->main_columns() ) );
	}

	/**
	 * The owner's word for a field, if a pack has one.
	 *
	 * @param string $table The table's full name.
	 * @param string $name  The field's name. A key inside its value follows after a dot.
	 */
	public static function label( string $table, string $name ): ?string {
		foreach ( Packs::for_table( 'fields', $table ) as $fields ) {
			if ( isset( $fields['labels'][ $name ] ) ) {
				return $fields['labels'][ $name ];
			}
		}
		return null;
	}
}

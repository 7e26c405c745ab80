<?php
/**
 * A kind of object that has stored text.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Stored;

/**
 * Posts, terms or options, as a search of stored text reads them.
 */
abstract class Source {

	/**
	 * The tables to search. Each has its `table`, the `key` to page by, the `owner` column that holds the object's
	 * id, the `columns` with text, and may have a `name` column and a further condition in `where`.
	 *
	 * @return list<array<string, mixed>>
	 */
	abstract public function scans(): array;

	/**
	 * The object's `place`, `kind`, `title` and `link`. Null if it is missing, or is not for this user or for agents.
	 *
	 * @param string $id Its id.
	 * @return array<string, mixed>|null
	 */
	abstract public function describe( string $id ): ?array;

	/**
	 * The object's values that may be read.
	 *
	 * @param string $id Its id.
	 * @return Cell[]
	 */
	abstract public function cells( string $id ): array;

	/**
	 * Clears the caches of an object whose rows have been written.
	 *
	 * @param string $id      Its id.
	 * @param Cell[] $changed The values that were written.
	 */
	abstract public function refresh( string $id, array $changed ): void;

	/**
	 * The object with its strings. Null as for `describe`.
	 *
	 * @param string $id Its id.
	 * @return array<string, mixed>|null
	 */
	public function read( string $id ): ?array {
		$item = $this->describe( $id );
		return $item ? $item + array( 'fields' => self::fields_of( $this->cells( $id ) ) ) : null;
	}

	/**
	 * The strings of several values.
	 *
	 * @param Cell[] $cells The values.
	 * @return array<string, string>
	 */
	public static function fields_of( array $cells ): array {
		return array_merge( array(), ...array_map( static fn( Cell $cell ): array => $cell->fields(), $cells ) );
	}

	/**
	 * The meta of a post or a term. Where a key has several rows, the second is named `key#2`.
	 *
	 * @param string $type `post` or `term`.
	 * @param int    $id   The object's id.
	 * @return Cell[]
	 */
	protected static function meta_cells( string $type, int $id ): array {
		global $wpdb;
		$table = _get_meta_table( $type );
		$cells = array();
		$seen  = array();
		foreach ( $wpdb->get_results( "SELECT meta_id, meta_key, meta_value FROM $table WHERE {$type}_id = $id ORDER BY meta_id" ) as $row ) {
			$key          = (string) $row->meta_key;
			$seen[ $key ] = ( $seen[ $key ] ?? 0 ) + 1;
			if ( ! Exclusions::hides_row( $table, 'meta_key', $key ) ) {
				$cells[] = new Cell( $table, 'meta_value', array( 'meta_id' => $row->meta_id ), array( 'meta', $key . ( $seen[ $key ] > 1 ? "#$seen[$key]" : '' ) ), (string) $row->meta_value );
			}
		}
		return $cells;
	}

	/**
	 * Tells plugins that keep an index of meta. They expect a value that is not serialised, so only those are announced.
	 *
	 * @param string $type    `post` or `term`.
	 * @param int    $id      The object's id.
	 * @param Cell[] $changed The values that were written.
	 */
	protected static function announce_meta( string $type, int $id, array $changed ): void {
		wp_cache_delete( $id, "{$type}_meta" );
		foreach ( $changed as $cell ) {
			if ( 'meta' === $cell->path[0] && ! is_serialized( $cell->value ) ) {
				do_action( "updated_{$type}_meta", (int) $cell->row['meta_id'], $id, preg_replace( '/#\d+$/', '', $cell->path[1] ), $cell->value );
			}
		}
	}
}

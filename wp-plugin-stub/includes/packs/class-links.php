<?php
/**
 * Which rows refer to which.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Packs;

use WP_Abilities_Companion\Sql\Database;
use WP_Abilities_Companion\Sql\Table;

/**
 * A link is like a foreign key: its `column` in one table holds the id of a row in the table `to`. The packs list them.
 */
final class Links {

	/** The kinds of object, other than posts, that a taxonomy can be for. Polylang has taxonomies for terms. */
	const OTHER_OBJECTS = array( 'link', 'term', 'user', 'comment' );

	/** @var string[]|null The names of all tables, once they have been read. */
	private static ?array $tables = null;

	/**
	 * The links from a row to others.
	 *
	 * @param string                 $table The row's table.
	 * @param array<string, ?string> $row   The row.
	 * @return array<int, array<string, mixed>>
	 */
	public static function from( string $table, array $row ): array {
		$links = array_filter( Packs::for_row( 'links', $table, $row ), static fn( array $link ): bool => ! empty( $row[ $link['column'] ] ) );
		return array_map( static fn( array $link ): array => array( 'to' => Table::full_name( $link['to'], $table ) ) + $link, array_values( $links ) );
	}

	/**
	 * The links to the rows of a table.
	 *
	 * @param Table $table The table.
	 * @return array<int, array<string, mixed>>
	 */
	public static function to( Table $table ): array {
		$links = array();
		foreach ( wp_list_filter( Packs::all( 'links' ), array( 'to' => Table::short_name( $table->name ) ) ) as $link ) {
			$link['table'] = Table::full_name( $link['table'], $table->name );
			if ( self::exists( $link['table'] ) ) {
				$links[] = $link;
			}
		}
		return $links || Packs::for_table( 'links', $table->name ) ? $links : self::likely( $table );
	}

	/**
	 * Whether a link holds for a row. In term_relationships, `object_id` is a post's id only if the taxonomy is for posts.
	 *
	 * @param array<string, mixed>   $link     The link.
	 * @param string                 $table    The row's table.
	 * @param array<string, ?string> $row      The row.
	 * @param callable               $find_row Takes a table's full name and an id, and gives that row or null.
	 */
	public static function holds_for( array $link, string $table, array $row, callable $find_row ): bool {
		if ( 'object_id' !== $link['column'] || 'term_relationships' !== Table::short_name( $table ) ) {
			return true;
		}
		$term     = $find_row( Table::full_name( 'term_taxonomy', $table ), $row['term_taxonomy_id'] );
		$taxonomy = get_taxonomy( $term['taxonomy'] ?? '' );
		return empty( $taxonomy->object_type ) || array_diff( $taxonomy->object_type, self::OTHER_OBJECTS );
	}

	/**
	 * Whether a table exists. A pack may name one that this version of its plugin does not have.
	 *
	 * @param string $table Its full name.
	 */
	public static function exists( string $table ): bool {
		global $wpdb;
		return in_array( $table, $wpdb->tables(), true ) || in_array( $table, self::$tables ??= Database::tables(), true );
	}

	/**
	 * For a table that no pack describes, such as `acme_forms`: the columns `form_id` of the tables `acme_*`.
	 * A link that is only likely can stop an undo, and does nothing else.
	 *
	 * @param Table $table The table.
	 * @return array<int, array<string, mixed>>
	 */
	private static function likely( Table $table ): array {
		$words = explode( '_', Table::short_name( $table->name ) );
		if ( count( $words ) < 2 || 1 !== count( $table->key ) || ! $table->auto_increment() ) {
			return array();
		}
		$names = array_diff( array( $table->key[0], preg_replace( array( '/ies$/', '/s$/' ), array( 'y', '' ), end( $words ) ) . '_id' ), array( 'id' ) );
		$start = Table::full_name( "$words[0]_", $table->name );
		$links = array();
		foreach ( self::$tables ??= Database::tables() as $other ) {
			$columns = $other !== $table->name && str_starts_with( $other, $start ) ? array_keys( Table::named( $other )->columns ) : array();
			foreach ( array_intersect( $columns, $names ) as $column ) {
				$links[] = array(
					'table'    => $other,
					'column'   => $column,
					'relation' => 'mentions',
				);
			}
		}
		return $links;
	}
}

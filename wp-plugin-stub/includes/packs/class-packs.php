<?php
/**
 * What we know of WordPress and of the active plugins.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Packs;

use WP_Abilities_Companion\Sql\Table;

/**
 * Reads packs.json, which `npm run generate` writes. Nothing in a request can add to it.
 */
final class Packs {

	/** @var array<int, array<string, mixed>>|null The packs that apply. WordPress's own is the last. */
	private static ?array $active = null;

	/** @var array<string, array<int, array<string, mixed>>> The rules of each section for each table. */
	private static array $rules = array();

	/**
	 * The entries of one section, from all packs that apply.
	 *
	 * @param string $section Such as `links`.
	 * @return array<int, mixed>
	 */
	public static function all( string $section ): array {
		return array_merge( array(), ...array_column( self::active(), $section ) );
	}

	/**
	 * A section that only one plugin can provide, from the last pack that applies and has it.
	 *
	 * @param string $section Such as `seo`.
	 * @return array<string, mixed>|null
	 */
	public static function last( string $section ): ?array {
		return array_slice( array_column( self::active(), $section ), -1 )[0] ?? null;
	}

	/**
	 * The packs of the plugins that are active.
	 *
	 * @return array<int, array<string, mixed>>
	 */
	public static function active(): array {
		return self::$active ??= array_filter(
			wp_json_file_decode( __DIR__ . '/packs.json', array( 'associative' => true ) ),
			static fn( array $pack ): bool => defined( $pack['detect']['php'] ) || class_exists( $pack['detect']['php'], false )
		);
	}

	/**
	 * The rules of one section that are about a table.
	 *
	 * @param string $section Such as `bookkeeping`.
	 * @param string $table   The table's full name.
	 * @return array<int, array<string, mixed>>
	 */
	public static function for_table( string $section, string $table ): array {
		return self::$rules[ "$section $table" ] ??= array_values(
			array_filter( self::all( $section ), static fn( array $rule ): bool => self::is_like( Table::short_name( $table ), array( $rule['table'] ) ) )
		);
	}

	/**
	 * The rules of one section that are about a row.
	 *
	 * @param string                 $section Such as `records`.
	 * @param string                 $table   The table's full name.
	 * @param array<string, ?string> $row     The row, or as much of it as is known.
	 * @return array<int, array<string, mixed>>
	 */
	public static function for_row( string $section, string $table, array $row ): array {
		return array_values( array_filter( self::for_table( $section, $table ), static fn( array $rule ): bool => self::matches( $rule, $row ) ) );
	}

	/**
	 * Whether a section names a row as a whole, and not only some of its columns.
	 *
	 * @param string                 $section Such as `incidental`.
	 * @param string                 $table   The table's full name.
	 * @param array<string, ?string> $row     The row, or as much of it as is known.
	 */
	public static function covers( string $section, string $table, array $row ): bool {
		return (bool) array_filter( self::for_row( $section, $table, $row ), static fn( array $rule ): bool => ! isset( $rule['columns'] ) );
	}

	/**
	 * The columns of a row that a section names.
	 *
	 * @param string                 $section Such as `credentials`.
	 * @param string                 $table   The table's full name.
	 * @param array<string, ?string> $row     The row.
	 * @return string[]
	 */
	public static function columns( string $section, string $table, array $row ): array {
		return array_merge( array(), ...array_column( self::for_row( $section, $table, $row ), 'columns' ) );
	}

	/**
	 * Whether a row is neither recorded nor restored.
	 *
	 * @param string                 $table The table's full name.
	 * @param array<string, ?string> $row   The row, or as much of it as is known.
	 */
	public static function is_bookkeeping( string $table, array $row = array() ): bool {
		return self::covers( 'bookkeeping', $table, $row ) || self::is_cache( $table, $row );
	}

	/**
	 * Whether a row is built again when it is missing. That includes the option in which WordPress keeps each taxonomy's tree.
	 *
	 * @param string                 $table The table's full name.
	 * @param array<string, ?string> $row   The row, or as much of it as is known.
	 */
	public static function is_cache( string $table, array $row ): bool {
		return self::covers( 'caches', $table, $row ) || ( preg_match( '/^(.+)_children$/D', $row['option_name'] ?? '', $match ) && taxonomy_exists( $match[1] ) );
	}

	/**
	 * Whether a row meets a rule's `where`.
	 *
	 * @param array<string, mixed>   $rule The rule.
	 * @param array<string, ?string> $row  The row.
	 */
	public static function matches( array $rule, array $row ): bool {
		foreach ( $rule['where'] ?? array() as $column => $patterns ) {
			if ( ! isset( $row[ $column ] ) || ! self::is_like( $row[ $column ], $patterns ) ) {
				return false;
			}
		}
		return true;
	}

	/**
	 * Whether a text matches any pattern, in which `*` stands for any characters.
	 *
	 * @param string   $text     The text.
	 * @param string[] $patterns The patterns.
	 */
	private static function is_like( string $text, array $patterns ): bool {
		return (bool) preg_match( '/^(?:' . strtr( preg_quote( implode( "\n", $patterns ), '/' ), array( '\*' => '.*', "\n" => '|' ) ) . ')$/sD', $text );
	}
}

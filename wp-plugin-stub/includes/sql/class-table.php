<?php
/**
 * One table of the database.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Sql;

/**
 * A table's columns and keys, and how to find its rows. A row is an array of strings and nulls, by column in lower case.
 */
final class Table {

	/** @var array<string, self> The tables that this request has read. */
	private static array $known = array();

	public string $name;

	/** @var array<string, Column> By name in lower case, without generated columns. */
	public array $columns = array();

	/** @var string[] The columns that identify a row. Empty if the table has no such key. */
	public array $key = array();

	/** @var array<string, array<string, ?string>>|null Each unique index: its columns, with the length of an indexed prefix. */
	private ?array $unique = null;

	/**
	 * Reads a table's structure, once in a request.
	 *
	 * @param string $name Its full name.
	 */
	public static function named( string $name ): self {
		return self::$known[ $name ] ??= new self( $name );
	}

	/**
	 * Forgets what was read, after a statement that may have changed a table's structure.
	 */
	public static function forget(): void {
		self::$known = array();
	}

	/**
	 * A table's name without the prefix of its site, as packs name it.
	 *
	 * @param string $name Its full name.
	 */
	public static function short_name( string $name ): string {
		global $wpdb;
		return preg_replace( '/^' . preg_quote( $wpdb->base_prefix, '/' ) . ( is_multisite() ? '(\d+_)?/' : '/' ), '', $name );
	}

	/**
	 * The full name of a table on the same site as another table.
	 *
	 * @param string $short   The name without a prefix.
	 * @param string $sibling The other table's full name. A table that a network shares stands for the current site.
	 */
	public static function full_name( string $short, string $sibling ): string {
		global $wpdb;
		$shared = $wpdb->tables( 'global' );
		$prefix = in_array( $sibling, $shared, true ) ? $wpdb->prefix : substr( $sibling, 0, -strlen( self::short_name( $sibling ) ) );
		return $shared[ $short ] ?? $prefix . $short;
	}

	/**
	 * Constructor.
	 *
	 * @param string $name The table's full name.
	 */
	private function __construct( string $name ) {
		$this->name = $name;
		foreach ( Database::rows( 'SHOW FULL COLUMNS FROM ' . Database::name( $name ) ) as $row ) {
			$column = new Column( $row );
			if ( ! $column->is_generated ) {
				$this->columns[ strtolower( $column->name ) ] = $column;
			}
			if ( 'PRI' === $row['Key'] ) {
				$this->key[] = strtolower( $column->name );
			}
		}
		// An option that is deleted and added again is the same option, though it has a new id.
		if ( 'options' === self::short_name( $name ) ) {
			$this->key = array( 'option_name' );
		}
	}

	/**
	 * The unique indexes.
	 *
	 * @return array<string, array<string, ?string>> The columns of each, with the length of an indexed prefix.
	 */
	public function unique_indexes(): array {
		if ( null === $this->unique ) {
			$this->unique = array();
			foreach ( Database::rows( 'SHOW INDEX FROM ' . Database::name( $this->name ) ) as $row ) {
				if ( ! $row['Non_unique'] ) {
					$this->unique[ $row['Key_name'] ][ strtolower( (string) $row['Column_name'] ) ] = $row['Sub_part'];
				}
			}
		}
		return $this->unique;
	}

	/**
	 * Whether a statement that fails leaves a table as it was. In MyISAM, the rows before the error stay changed.
	 *
	 * @param string $name The full name of a table, which need not exist.
	 */
	public static function is_atomic( string $name ): bool {
		return in_array( Database::value( 'SELECT ENGINE FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = ' . Database::quote( $name ) ), array( null, 'InnoDB' ), true );
	}

	/**
	 * The column that numbers new rows, if there is one.
	 */
	public function auto_increment(): ?string {
		return array_key_first( array_filter( $this->columns, static fn( Column $column ): bool => $column->is_auto_increment ) );
	}

	/**
	 * The part of a row that identifies it.
	 *
	 * @param array<string, ?string> $row The row.
	 * @return array<string, ?string>
	 */
	public function key_of( array $row ): array {
		return array_map( static fn( string $column ): ?string => $row[ $column ] ?? null, array_combine( $this->key, $this->key ) );
	}

	/**
	 * A string that identifies a row among those of all tables.
	 *
	 * @param array<string, ?string> $row The row, or its key.
	 */
	public function id_of( array $row ): string {
		return $this->name . ':' . implode( ',', array_map( 'rawurlencode', array_map( 'strval', $this->key_of( $row ) ) ) );
	}

	/**
	 * Each value as `column = value`.
	 *
	 * @param array<string, ?string> $values Values by column.
	 * @return string[]
	 */
	public function pairs( array $values ): array {
		$pair = fn( string $column, ?string $value ): string => Database::name( $this->columns[ $column ]->name ) . ' = ' . $this->columns[ $column ]->quote( $value );
		return array_map( $pair, array_keys( $values ), $values );
	}

	/**
	 * Reads the rows that have any of these sets of values.
	 *
	 * @param array<array<string, ?string>> $matches Sets of values by column.
	 * @param string                        $suffix  What follows the condition, such as a LIMIT.
	 * @return array<string, array<string, ?string>> The rows by id_of().
	 */
	public function find( array $matches, string $suffix = '' ): array {
		$rows = array();
		foreach ( array_chunk( $matches, 100 ) as $chunk ) {
			$tests = array_map( fn( array $values ): string => '(' . implode( ' AND ', $this->pairs( $values ) ) . ')', $chunk );
			$rows += $this->index( Database::rows( 'SELECT * FROM ' . Database::name( $this->name ) . ' WHERE (' . implode( ' OR ', $tests ) . ") $suffix" ) );
		}
		return $rows;
	}

	/**
	 * Reads a row as it is now. Gives null if it does not exist.
	 *
	 * @param array<string, ?string> $row The row as it was, or its key.
	 * @return array<string, ?string>|null
	 */
	public function read_again( array $row ): ?array {
		return current( $this->find( array( $this->key_of( $row ) ) ) ) ?: null;
	}

	/**
	 * Reads rows by their ids, where the key is one column.
	 *
	 * @param string[] $ids The ids.
	 * @return array<string, array<string, ?string>> The rows by id_of().
	 */
	public function find_by_id( array $ids ): array {
		return $this->find( array_map( fn( string $id ): array => array( $this->key[0] => $id ), $ids ) );
	}

	/**
	 * Gives the result of a query as rows of this table.
	 *
	 * @param array<array<string, ?string>> $found The result.
	 * @return array<string, array<string, ?string>> The rows by id_of().
	 */
	public function index( array $found ): array {
		$rows = array();
		foreach ( $found as $row ) {
			$row                          = array_intersect_key( array_change_key_case( $row ), $this->columns );
			$rows[ $this->id_of( $row ) ] = $row;
		}
		return $rows;
	}
}

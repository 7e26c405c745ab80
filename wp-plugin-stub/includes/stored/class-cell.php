<?php
/**
 * One stored value.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Stored;

/**
 * One column of one row, such as a post's content or the value of one of its meta keys.
 */
final class Cell {

	/**
	 * The table.
	 *
	 * @var string
	 */
	public string $table;

	/**
	 * The column.
	 *
	 * @var string
	 */
	private string $column;

	/**
	 * The row's primary key, by the name of its column.
	 *
	 * @var array<string, string|int>
	 */
	public array $row;

	/**
	 * What the names of its fields start with, such as `meta` and the meta key.
	 *
	 * @var string[]
	 */
	public array $path;

	/**
	 * The value as it is stored.
	 *
	 * @var string
	 */
	public string $value;

	/**
	 * Constructor.
	 *
	 * @param string                    $table  The table.
	 * @param string                    $column The column.
	 * @param array<string, string|int> $row    The row's primary key.
	 * @param string[]                  $path   What the names of its fields start with.
	 * @param string                    $value  The value as it is stored.
	 */
	public function __construct( string $table, string $column, array $row, array $path, string $value ) {
		$this->table  = $table;
		$this->column = $column;
		$this->row    = $row;
		$this->path   = $path;
		$this->value  = $value;
	}

	/**
	 * Its strings, without those under the key of a secret or of code. A field's name is its keys, joined by dots.
	 *
	 * @return array<string, string>
	 */
	public function fields(): array {
		$fields  = array();
		$secrets = array();
		$collect = function ( string $text, array $path ) use ( &$fields, &$secrets ): string {
			$keys = array_slice( $path, count( $this->path ) );
			if ( ! array_filter( $keys, array( Exclusions::class, 'hides_key' ) ) ) {
				$fields[ self::name( $path ) ] = $text;
			}
			// A secret may also be named by the field beside it, as in array( 'name' => 'api_key', 'value' => '…' ).
			if ( in_array( end( $keys ), array( 'name', 'key', 'id' ), true ) && strlen( $text ) < 100 && Exclusions::hides_key( $text ) ) {
				$secrets[ self::name( array( ...array_slice( $path, 0, -1 ), 'value' ) ) ] = true;
			}
			return $text;
		};
		Strings::map( $this->value, $collect, $this->path );
		return array_diff_key( $fields, $secrets );
	}

	/**
	 * The stored value with other strings in these fields.
	 *
	 * @param array<string, string> $fields The new strings.
	 */
	public function with( array $fields ): string {
		return Strings::map( $this->value, static fn( string $text, array $path ): string => $fields[ self::name( $path ) ] ?? $text, $this->path );
	}

	/**
	 * Stores a value, unless someone has changed the row since it was read.
	 *
	 * @param string $value The new value.
	 */
	public function store( string $value ): bool {
		global $wpdb;
		// WordPress's own functions would unserialise the old value, and serialise the new one a second time.
		$is_stored   = 1 === $wpdb->update( $this->table, array( $this->column => $value ), $this->row + array( $this->column => $this->value ) );
		$this->value = $is_stored ? $value : $this->value;
		return $is_stored;
	}

	/**
	 * The name of a field.
	 *
	 * @param string[] $path Its keys.
	 */
	private static function name( array $path ): string {
		return implode( '.', str_replace( array( '%', '.' ), array( '%25', '%2E' ), $path ) );
	}
}

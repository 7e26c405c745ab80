<?php
/**
 * The plugin's own queries.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Sql;

use RuntimeException;

/**
 * Runs queries on WordPress's connection, also in the middle of another plugin's query, and leaves no trace in $wpdb.
 */
final class Database {

	/** True while one of our own queries runs. Those are not recorded. */
	public static bool $busy = false;

	/**
	 * Runs a query and gives its rows.
	 *
	 * @param string $sql The query.
	 * @return array<int, array<string, ?string>>
	 */
	public static function rows( string $sql ): array {
		$as_text = static fn( $value ): ?string => null === $value ? null : (string) $value;
		return array_map( static fn( object $row ): array => array_map( $as_text, (array) $row ), self::run( $sql )['rows'] );
	}

	/**
	 * Runs a query and gives its first value.
	 *
	 * @param string $sql The query.
	 */
	public static function value( string $sql ): ?string {
		return array_values( self::rows( $sql )[0] ?? array() )[0] ?? null;
	}

	/**
	 * Runs a statement.
	 *
	 * @param string $sql The statement.
	 * @return array{rows: object[], affected: int, id: int}
	 * @throws RuntimeException If it fails. The database's message can quote a secret, so it is neither passed on nor logged.
	 */
	public static function run( string $sql ): array {
		global $wpdb;
		// This runs as a method of $wpdb, because check_current_query is protected. If we lost its value, WordPress
		// would check the waiting query's binary data as text, and refuse it.
		$query = function () use ( $sql ): ?array {
			$saved = array();
			foreach ( array( 'check_current_query', 'suppress_errors', 'insert_id', 'rows_affected', 'num_rows', 'last_query', 'last_error', 'last_result' ) as $property ) {
				$saved[ $property ] = $this->$property;
			}
			$this->check_current_query = false;
			$this->suppress_errors     = true;
			try {
				return false === $this->query( $sql ) ? null : array(
					'rows'     => (array) $this->last_result,
					'affected' => (int) $this->rows_affected,
					'id'       => (int) $this->insert_id,
				);
			} finally {
				foreach ( $saved as $property => $value ) {
					$this->$property = $value;
				}
			}
		};

		self::$busy = true;
		try {
			$result = $query->call( $wpdb );
		} finally {
			self::$busy = false;
		}
		if ( null === $result ) {
			throw new RuntimeException( 'The database refused a query.' );
		}
		return $result;
	}

	/**
	 * Quotes a value.
	 *
	 * @param ?string $value The value.
	 */
	public static function quote( ?string $value ): string {
		global $wpdb;
		return null === $value ? 'NULL' : "'" . $wpdb->remove_placeholder_escape( $wpdb->_real_escape( $value ) ) . "'";
	}

	/**
	 * Quotes values for `IN`.
	 *
	 * @param array<string|int> $values At least one value.
	 */
	public static function quote_list( array $values ): string {
		return '(' . implode( ',', array_map( static fn( $value ): string => self::quote( (string) $value ), $values ) ) . ')';
	}

	/**
	 * Quotes the name of a table or a column.
	 *
	 * @param string $name The name.
	 */
	public static function name( string $name ): string {
		return '`' . str_replace( '`', '``', $name ) . '`';
	}

	/**
	 * The names of all tables.
	 *
	 * @return string[]
	 */
	public static function tables(): array {
		return array_map( 'current', self::rows( 'SHOW TABLES' ) );
	}

	/**
	 * The names of the tables that have triggers. WordPress's SQLite driver cannot make any.
	 *
	 * @return string[]
	 */
	public static function tables_with_triggers(): array {
		global $wpdb;
		return $wpdb instanceof \WP_SQLite_DB ? array() : array_column( self::rows( 'SHOW TRIGGERS' ), 'Table' );
	}
}

<?php
/**
 * The table of recordings.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use RuntimeException;
use WP_Abilities_Companion\Sql\Database;

/**
 * One row for each recorded request. Each site of a network has its own table, made when it is first needed.
 */
final class Store {

	const TABLE = 'abilities_companion_recordings';

	/** The version of a row's `summary` and `changed_rows`. */
	const FORMAT = 1;

	/** Every column but the large ones. */
	const LISTED = 'id, format, change_id, step, user_id, credential, ability, client, undoes, undone_by, undone_by_step, started, finished, status, bytes, summary';

	public string $table;

	/**
	 * Opens the current site's store.
	 */
	public function __construct() {
		global $wpdb;
		$this->table = $wpdb->prefix . self::TABLE;
	}

	/**
	 * Adds a row and gives its id.
	 *
	 * @param array<string, string|int|null> $values Values by column.
	 */
	public function insert( array $values ): int {
		$values += array( 'format' => self::FORMAT );
		$sql     = "INSERT INTO `$this->table` (" . implode( ',', array_keys( $values ) ) . ') VALUES ' . Database::quote_list( $values );
		try {
			return Database::run( $sql )['id'];
		} catch ( RuntimeException $error ) {
			$this->create();
			return Database::run( $sql )['id'];
		}
	}

	/**
	 * Changes rows and says how many.
	 *
	 * @param array<string, string|int|null> $values Values by column.
	 * @param string                         $where  The condition.
	 */
	public function update( array $values, string $where ): int {
		$pair = static fn( string $column, $value ): string => "$column = " . Database::quote( null === $value ? null : (string) $value );
		return Database::run( "UPDATE `$this->table` SET " . implode( ', ', array_map( $pair, array_keys( $values ), $values ) ) . " WHERE $where" )['affected'];
	}

	/**
	 * Reads rows. A site that has recorded nothing has none.
	 *
	 * @param string $columns What to select.
	 * @param string $clauses What follows FROM.
	 * @return array<int, array<string, ?string>>
	 * @throws RuntimeException If the table exists and cannot be read.
	 */
	public function select( string $columns, string $clauses ): array {
		try {
			return Database::rows( "SELECT $columns FROM `$this->table` $clauses" );
		} catch ( RuntimeException $error ) {
			if ( in_array( $this->table, Database::tables(), true ) ) {
				throw $error;
			}
			return array();
		}
	}

	/**
	 * Packs changed rows as text. They may hold binary data, which JSON cannot.
	 *
	 * @param Row_Change[] $changes The rows.
	 */
	public static function encode( array $changes ): string {
		return base64_encode( gzdeflate( serialize( array_map( static fn( Row_Change $change ): array => $change->to_array(), $changes ) ), 1 ) );
	}

	/**
	 * The changed rows of one request.
	 *
	 * @param int $id The recording's id.
	 * @return Row_Change[]
	 * @throws RuntimeException If they are missing or damaged.
	 */
	public function changed_rows( int $id ): array {
		$stored = base64_decode( $this->select( 'changed_rows', "WHERE id = $id" )[0]['changed_rows'] ?? '' );
		$rows   = $stored ? unserialize( (string) gzinflate( $stored ), array( 'allowed_classes' => false ) ) : false;
		if ( ! is_array( $rows ) ) {
			throw new RuntimeException( 'The recording cannot be read.' );
		}
		return array_map( static fn( array $row ): Row_Change => new Row_Change( ...$row ), $rows );
	}

	/**
	 * Makes the table.
	 */
	private function create(): void {
		global $wpdb;
		Database::run(
			"CREATE TABLE IF NOT EXISTS `$this->table` (
				id bigint unsigned NOT NULL AUTO_INCREMENT,
				format smallint NOT NULL,
				change_id varchar(64) NOT NULL,
				step int NOT NULL,
				user_id bigint unsigned NOT NULL,
				credential varchar(64) NOT NULL,
				capabilities mediumtext NOT NULL,
				ability varchar(191) NOT NULL,
				client varchar(191) NOT NULL,
				undoes varchar(64) NOT NULL,
				undone_by varchar(64) NULL,
				undone_by_step int NULL,
				started bigint NOT NULL,
				finished tinyint NOT NULL DEFAULT 0,
				status smallint NULL,
				changed tinyint NOT NULL DEFAULT 1,
				bytes int NOT NULL DEFAULT 0,
				targets mediumtext NULL,
				words mediumtext NULL,
				summary mediumtext NULL,
				changed_rows longtext NULL,
				PRIMARY KEY (id),
				KEY change_id (change_id),
				KEY started (started)
			) " . $wpdb->get_charset_collate()
		);
	}
}

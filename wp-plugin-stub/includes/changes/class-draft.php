<?php
/**
 * The database as an undo would leave it.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Changes;

use WP_Abilities_Companion\Recordings\Row_Change;
use WP_Abilities_Companion\Sql\Table;

/**
 * Rows that have been read, with the edits that are planned. Nothing is written until every check has passed.
 */
final class Draft {

	/** @var array<string, Row_Change> Each row by its id: as it was read, and as it is planned. Both may be null. */
	private array $rows = array();

	/** What follows each SELECT. A real undo locks the rows that it reads. */
	public string $lock;

	/**
	 * Constructor.
	 *
	 * @param bool $locks Whether to lock the rows.
	 */
	public function __construct( bool $locks ) {
		$this->lock = $locks ? 'FOR UPDATE' : '';
	}

	/**
	 * Reads the rows of these changes, a table at a time.
	 *
	 * @param Row_Change[] $changes The changes.
	 */
	public function load( array $changes ): void {
		$keys = array();
		foreach ( $changes as $change ) {
			if ( ! isset( $this->rows[ $change->id() ] ) ) {
				$this->rows[ $change->id() ] = new Row_Change( $change->table, null, null );

				$keys[ $change->table ][] = Table::named( $change->table )->key_of( $change->row() );
			}
		}
		foreach ( $keys as $table => $matches ) {
			foreach ( Table::named( $table )->find( $matches, $this->lock ) as $id => $row ) {
				$this->rows[ $id ] = new Row_Change( $table, $row, $row );
			}
		}
	}

	/**
	 * A loaded row as it is planned, or null if it will not exist.
	 *
	 * @param string $id The row's id.
	 * @return array<string, ?string>|null
	 */
	public function get( string $id ): ?array {
		return $this->rows[ $id ]->after ?? null;
	}

	/**
	 * Plans a new state for a row that has been loaded or found.
	 *
	 * @param string                      $id  The row's id.
	 * @param array<string, ?string>|null $row The row, or null to delete it.
	 */
	public function set( string $id, ?array $row ): void {
		$this->rows[ $id ] = new Row_Change( $this->rows[ $id ]->table, $this->rows[ $id ]->before, $row );
	}

	/**
	 * Finds rows in the database, and gives those that will still have the values that they were found by.
	 *
	 * @param Table                         $table   The table.
	 * @param array<array<string, ?string>> $matches Sets of values by column. All have the same columns.
	 * @param string                        $suffix  What follows the condition.
	 * @return array<string, array<string, ?string>> The rows by id, as they are planned.
	 */
	public function find( Table $table, array $matches, string $suffix = '' ): array {
		$found = array();
		foreach ( $table->find( $matches, "$suffix $this->lock" ) as $id => $row ) {
			$planned = ( $this->rows[ $id ] ??= new Row_Change( $table->name, $row, $row ) )->after;
			if ( $planned && ! array_diff_assoc( array_intersect_key( $row, current( $matches ) ), $planned ) ) {
				$found[ $id ] = $planned;
			}
		}
		return $found;
	}

	/**
	 * The planned edits.
	 *
	 * @return array<string, Row_Change> By the row's id.
	 */
	public function writes(): array {
		return array_filter( $this->rows, static fn( Row_Change $row ): bool => $row->before !== $row->after );
	}

	/**
	 * Treats the planned edits as written, so that a dry run can check the next step against them.
	 */
	public function assume_written(): void {
		$this->rows = array_map( static fn( Row_Change $row ): Row_Change => new Row_Change( $row->table, $row->after, $row->after ), $this->rows );
	}
}

<?php
/**
 * A search of stored text.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Stored;

use WP_Abilities_Companion\Sql\Database;

/**
 * Finds the objects that have a string with all the words of a search. One request reads a limited stretch of the
 * tables, and gives a cursor for the next, so a site of any size stays within PHP's limits.
 */
final class Search {

	const ROWS_SCANNED = 50000;
	const ROWS_MATCHED = 200;
	const MAX_SECONDS  = 5;
	const MAX_ITEMS    = 200;
	const MAX_BYTES    = 4000000;

	/**
	 * The words of each search. A string must hold all the words of one of them.
	 *
	 * @var list<string[]>
	 */
	private array $searches;

	/**
	 * What has been found, by source and id. An object that was read and has no match is null.
	 *
	 * @var array<string, array<string, mixed>|null>
	 */
	private array $items = array();

	/**
	 * The size of what has been found.
	 *
	 * @var int
	 */
	private int $bytes = 0;

	/**
	 * When the request must stop.
	 *
	 * @var float
	 */
	private float $deadline;

	/**
	 * Constructor.
	 *
	 * @param string[] $searches Each has words with spaces between them.
	 */
	public function __construct( array $searches ) {
		$this->searches = array_map( static fn( string $search ): array => explode( ' ', $search ), $searches );
		$this->deadline = microtime( true ) + self::MAX_SECONDS;
	}

	/**
	 * Searches on from a cursor.
	 *
	 * @param array<string, Source> $sources The sources, by name.
	 * @param string                $cursor  The number of a table, a dash, and the last key that was read in that table.
	 * @return array{items: list<array<string, mixed>>, next: string|null}
	 */
	public function run( array $sources, string $cursor ): array {
		$scans = array();
		foreach ( $sources as $source ) {
			array_push( $scans, ...array_map( static fn( array $scan ): array => $scan + array( 'source' => $source ), $source->scans() ) );
		}
		list( $number, $after ) = array_map( 'intval', explode( '-', $cursor ) );
		while ( isset( $scans[ $number ] ) && ! $this->is_full() ) {
			$after   = $this->scan( $scans[ $number ], $after );
			$number += null === $after ? 1 : 0;
			$after ??= 0;
		}
		return array(
			'items' => array_values( array_filter( $this->items ) ),
			'next'  => isset( $scans[ $number ] ) ? "$number-$after" : null,
		);
	}

	/**
	 * Reads one stretch of a table. Gives the last key that it covered, or null at the table's end.
	 *
	 * @param array<string, mixed> $scan  The table, as a source describes it.
	 * @param int                  $after The key to start after.
	 */
	private function scan( array $scan, int $after ): ?int {
		list( 'table' => $table, 'key' => $key, 'owner' => $owner ) = $scan;

		$end   = Database::value( "SELECT $key FROM $table WHERE $key > $after ORDER BY $key LIMIT 1 OFFSET " . self::ROWS_SCANNED );
		$where = array_filter( array( "$key > $after", $end ? "$key <= $end" : null, $this->condition( $scan['columns'] ), $scan['where'] ?? null ) );
		$name  = $scan['name'] ?? "''";
		$rows  = Database::rows( "SELECT $key AS row_key, $owner AS owner_id, $name AS row_name FROM $table WHERE " . implode( ' AND ', $where ) . " ORDER BY $key LIMIT " . self::ROWS_MATCHED );
		foreach ( $rows as $row ) {
			$after = (int) $row['row_key'];
			if ( ! isset( $scan['name'] ) || ! Exclusions::hides_row( $table, $name, (string) $row['row_name'] ) ) {
				$this->add( $scan['source'], (string) $row['owner_id'] );
			}
			if ( $this->is_full() ) {
				return $after;
			}
		}
		if ( count( $rows ) === self::ROWS_MATCHED ) {
			return $after;
		}
		return $end ? (int) $end : null;
	}

	/**
	 * SQL that is true for at least the rows that match.
	 *
	 * @param string[] $columns The columns with text.
	 */
	private function condition( array $columns ): string {
		global $wpdb;
		$alternatives = array();
		foreach ( $columns as $column ) {
			$like = static fn( string $pattern ): string => "$column LIKE " . Database::quote( "%$pattern%" );
			// JSON may hold a letter as \u00e9. Any character may stand for the backslash.
			$has = static fn( string $word ): string => '(' . implode( ' OR ', array_map( $like, array_unique( array( $wpdb->esc_like( $word ), strtr( substr( (string) wp_json_encode( $word ), 1, -1 ), '\\', '%' ) ) ) ) ) . ')';
			foreach ( $this->searches as $words ) {
				$alternatives[] = implode( ' AND ', array_map( $has, $words ) );
			}
		}
		return '(' . implode( ' OR ', $alternatives ) . ')';
	}

	/**
	 * Keeps an object, with only those of its strings that match.
	 *
	 * @param Source $source Its source.
	 * @param string $id     Its id.
	 */
	private function add( Source $source, string $id ): void {
		$key = get_class( $source ) . " $id";
		if ( array_key_exists( $key, $this->items ) ) {
			return;
		}
		$item                = $source->read( $id );
		$fields              = array_filter( $item['fields'] ?? array(), array( $this, 'matches' ) );
		$this->items[ $key ] = $fields ? compact( 'fields' ) + $item : null;
		$this->bytes        += array_sum( array_map( 'strlen', $fields ) );
	}

	/**
	 * Whether a string holds all the words of a search.
	 *
	 * @param string $text The string.
	 */
	private function matches( string $text ): bool {
		$lacks = static fn( string $word ): bool => ! preg_match( '/' . preg_quote( $word, '/' ) . '/iu', $text );
		return (bool) array_filter( $this->searches, static fn( array $words ): bool => ! array_filter( $words, $lacks ) );
	}

	/**
	 * Whether this request has done its share. WordPress keeps each post that it has read in memory.
	 */
	private function is_full(): bool {
		$limit = wp_convert_hr_to_bytes( (string) ini_get( 'memory_limit' ) );
		return count( $this->items ) >= self::MAX_ITEMS
			|| $this->bytes > self::MAX_BYTES
			|| microtime( true ) > $this->deadline
			|| ( $this->items && $limit > 0 && memory_get_usage() > 0.8 * $limit );
	}
}

<?php
/**
 * Finds what a piece of code changes in the embedded site's database.
 *
 * @package WP_Abilities_Adapter
 */

/**
 * Compares the rows before and after, so a write that changes nothing, or is taken back, does not count.
 */
final class WP_Abilities_Database_Watch {

	/**
	 * Tables, options and meta keys that hold only what can be worked out again.
	 */
	private const CACHE = '/^_(site_)?transient_|(^|[_-])cached?([_-]|$)|^_oembed_|^rewrite_rules$|_children$/';

	/**
	 * Tables of SQLite, of its driver, and of the companion's recordings.
	 */
	private const NOT_OF_THE_SITE = '/^(sqlite|_wp_sqlite|wp_abilities_companion)_/';

	/**
	 * The most changed rows that are reported for one table.
	 */
	private const MAX_ROWS = 200;

	/**
	 * The rows of each table before the first write. Null as long as there was none.
	 *
	 * @var array<string, array[]>|null
	 */
	private ?array $before = null;

	/**
	 * The call stack of the first write to each table.
	 *
	 * @var array<string, array>
	 */
	private array $stacks = array();

	/**
	 * Starts to watch.
	 *
	 * @param string|null $baseline A file with the rows to compare with. The first watch that names it writes it.
	 */
	public function __construct( ?string $baseline = null ) {
		if ( $baseline ) {
			$this->before = is_file( $baseline ) ? unserialize( file_get_contents( $baseline ) ) : self::rows();
			file_put_contents( $baseline, serialize( $this->before ) );
		}
		add_filter( 'query', array( $this, 'note_query' ), PHP_INT_MAX );
	}

	/**
	 * Most runs write nothing, so the rows are read only when one is about to.
	 *
	 * @param string $sql The query.
	 */
	public function note_query( string $sql ): string {
		if ( ! preg_match( '/^[\s(]*(SELECT|SHOW|DESC|EXPLAIN|SET)/i', $sql ) ) {
			$this->before ??= self::rows();
			if ( ! str_contains( $sql, '_transient_' ) && preg_match( '/\bwp_\w+/', $sql, $table ) ) {
				$this->stacks[ $table[0] ] ??= debug_backtrace( DEBUG_BACKTRACE_IGNORE_ARGS );
			}
		}
		return $sql;
	}

	/**
	 * Stops watching, and gives each row that has changed, as it was before and as it is now.
	 */
	public function changes(): array {
		remove_filter( 'query', array( $this, 'note_query' ), PHP_INT_MAX );
		if ( null === $this->before ) {
			return array();
		}
		$after   = self::rows();
		$authors = array_column( $this->before['wp_posts'], 'post_author', 'ID' ) + array_column( $after['wp_posts'] ?? array(), 'post_author', 'ID' );
		$changes = array();
		foreach ( array_keys( $after + $this->before ) as $table ) {
			$old = self::not_in( $this->before[ $table ] ?? array(), $after[ $table ] ?? array() );
			$new = self::not_in( $after[ $table ] ?? array(), $this->before[ $table ] ?? array() );
			foreach ( array_slice( $old + $new, 0, self::MAX_ROWS, true ) as $key => $row ) {
				$post      = $row['post_id'] ?? $row['object_id'] ?? null;
				$changes[] = array(
					'table'       => $table,
					'name'        => self::name_of( $row ),
					'before'      => self::decoded( $old[ $key ] ?? null ),
					'after'       => self::decoded( $new[ $key ] ?? null ),
					'post_author' => in_array( $table, array( 'wp_postmeta', 'wp_term_relationships' ), true ) ? $authors[ $post ] ?? null : null,
					'is_public'   => 'wp_posts' === $table && is_post_type_viewable( $row['post_type'] ),
					'stack'       => $this->stacks[ $table ] ?? array(),
				);
			}
		}
		return $changes;
	}

	/**
	 * Every table's rows by their row ID, without caches. An option or meta value that is stored anew is the same, so its own ID is left out.
	 */
	private static function rows(): array {
		$database = new PDO( 'sqlite:' . FQDB );
		$tables   = array();
		foreach ( $database->query( "SELECT name FROM sqlite_master WHERE type = 'table'" )->fetchAll( PDO::FETCH_COLUMN ) as $table ) {
			if ( preg_match( self::NOT_OF_THE_SITE, $table ) || preg_match( self::CACHE, $table ) ) {
				continue;
			}
			$tables[ $table ] = array();
			foreach ( $database->query( 'SELECT rowid AS _row, * FROM "' . str_replace( '"', '""', $table ) . '"', PDO::FETCH_ASSOC ) as $row ) {
				if ( ! preg_match( self::CACHE, self::name_of( $row ) ) ) {
					$tables[ $table ][ $row['option_name'] ?? $row['_row'] ] = array_diff_key( $row, array_flip( array( '_row', 'option_id', 'meta_id', 'umeta_id' ) ) );
				}
			}
		}
		return $tables;
	}

	/**
	 * The rows that have no equal among the others. Each of the others stands for one row only.
	 *
	 * @param array[] $rows   The rows.
	 * @param array[] $others The others.
	 */
	private static function not_in( array $rows, array $others ): array {
		$unmatched = array_count_values( array_map( 'serialize', $others ) );
		$missing   = array();
		foreach ( $rows as $key => $row ) {
			$text = serialize( $row );
			if ( empty( $unmatched[ $text ] ) ) {
				$missing[ $key ] = $row;
			} else {
				--$unmatched[ $text ];
			}
		}
		return $missing;
	}

	/**
	 * A row with its serialised and JSON values unpacked, since many plugins keep a list of items in one value.
	 *
	 * @param array|null $row The row.
	 */
	private static function decoded( ?array $row ): ?array {
		$decode = static function ( mixed $value ): mixed {
			$inner = is_serialized( $value ) ? unserialize( $value, array( 'allowed_classes' => array( stdClass::class ) ) ) : json_decode( (string) $value, true );
			return is_array( $inner ) ? $inner : $value;
		};
		return $row ? array_map( $decode, $row ) : null;
	}

	/**
	 * What a row holds, where its table holds many things.
	 *
	 * @param array $row The row.
	 */
	private static function name_of( array $row ): string {
		return (string) ( $row['option_name'] ?? $row['meta_key'] ?? $row['post_type'] ?? '' );
	}
}

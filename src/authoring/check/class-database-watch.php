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
	 * Dates, and Unix times of this century.
	 */
	private const TIME = '/\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?|\b[1-3]\d{9}(\.\d+|\d{3})?\b/';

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
	 */
	public function __construct() {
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
	 * Stops watching, and describes each table that has changed.
	 */
	public function changes(): array {
		remove_filter( 'query', array( $this, 'note_query' ), PHP_INT_MAX );
		$after   = null === $this->before ? array() : self::rows();
		$changes = array();
		foreach ( array_keys( $after + ( $this->before ?? array() ) ) as $table ) {
			$old  = $this->before[ $table ] ?? array();
			$new  = $after[ $table ] ?? array();
			$rows = self::differing( $old, $new, static fn( string $row ) => $row );
			if ( ! $rows ) {
				continue;
			}
			$changes[] = array(
				'table'      => $table,
				'names'      => array_values( array_unique( array_filter( array_map( array( self::class, 'name_of' ), $rows ) ) ) ),
				'only_times' => ! self::differing( $old, $new, static fn( string $row ) => preg_replace( self::TIME, '', $row ) ),
				'only_own'   => ! array_filter( $rows, static fn( array $row ) => ! self::is_own( $table, $row ) ),
				'stack'      => $this->stacks[ $table ] ?? array(),
			);
		}
		return $changes;
	}

	/**
	 * Every table's rows, without caches.
	 */
	private static function rows(): array {
		$database = new PDO( 'sqlite:' . FQDB );
		$tables   = array();
		foreach ( $database->query( "SELECT name FROM sqlite_master WHERE type = 'table'" )->fetchAll( PDO::FETCH_COLUMN ) as $table ) {
			if ( preg_match( '/^(sqlite|_wp_sqlite)_/', $table ) || preg_match( self::CACHE, $table ) ) {
				continue;
			}
			$rows             = $database->query( 'SELECT * FROM "' . str_replace( '"', '""', $table ) . '"' )->fetchAll( PDO::FETCH_ASSOC );
			$tables[ $table ] = array_filter( $rows, static fn( array $row ) => ! preg_match( self::CACHE, self::name_of( $row ) ) );
		}
		return $tables;
	}

	/**
	 * The rows that one side has more often than the other. A value that is stored anew under another ID is the same.
	 *
	 * @param array[]  $old       The rows before.
	 * @param array[]  $new       The rows after.
	 * @param callable $normalise Removes from a row's text what does not count.
	 */
	private static function differing( array $old, array $new, callable $normalise ): array {
		$balance = array();
		$rows    = array();
		foreach ( array( -1 => $old, 1 => $new ) as $step => $side ) {
			foreach ( $side as $row ) {
				$values          = array_diff_key( $row, array_flip( array( 'option_id', 'meta_id', 'umeta_id' ) ) );
				$key             = $normalise( implode( "\0", $values ) );
				$balance[ $key ] = ( $balance[ $key ] ?? 0 ) + $step;
				$rows[ $key ]    = $row;
			}
		}
		return array_values( array_intersect_key( $rows, array_filter( $balance ) ) );
	}

	/**
	 * What a row holds, where its table holds many things.
	 *
	 * @param array $row The row.
	 */
	private static function name_of( array $row ): string {
		return (string) ( $row['option_name'] ?? $row['meta_key'] ?? $row['post_type'] ?? '' );
	}

	/**
	 * Whether a row is part of the current user's own profile, which every user may edit.
	 *
	 * @param string $table The table.
	 * @param array  $row   The row.
	 */
	private static function is_own( string $table, array $row ): bool {
		return in_array( $table, array( 'wp_users', 'wp_usermeta' ), true )
			&& get_current_user_id() === (int) ( $row['user_id'] ?? $row['ID'] )
			&& ! in_array( self::name_of( $row ), array( 'wp_capabilities', 'wp_user_level' ), true );
	}
}

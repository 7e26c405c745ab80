<?php
/**
 * Finds recorded changes.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\History;

use WP_Abilities_Companion\Changes\Change;
use WP_Abilities_Companion\Recordings\Store;
use WP_Abilities_Companion\Sql\Database;

/**
 * The changes that wp-admin and WP-CLI list: those that did something, newest first.
 */
final class Search {

	/** The filters, each of which may be an empty string. */
	const FILTERS = array( 'search', 'author', 'client', 'days', 'post' );

	private string $where = 'WHERE changed = 1';

	/**
	 * Constructor.
	 *
	 * @param array<string, string> $filters Values for FILTERS.
	 */
	public function __construct( array $filters = array() ) {
		global $wpdb;
		$like = static fn( string $text ): string => 'LIKE ' . Database::quote( '%' . $wpdb->esc_like( $text ) . '%' );
		foreach ( array_filter( $filters, 'strlen' ) as $name => $value ) {
			$this->where .= ' AND ' . array(
				'search' => '(change_id = ' . Database::quote( $value ) . " OR ability {$like( $value )} OR words {$like( $value )})",
				'author' => 'user_id = ' . (int) $value,
				'client' => 'client = ' . Database::quote( $value ),
				'days'   => 'started >= ' . ( time() - min( 365, absint( $value ) ) * DAY_IN_SECONDS ),
				'post'   => 'targets ' . $like( ' post:' . (int) $value . ' ' ),
			)[ $name ];
		}
	}

	/**
	 * How many changes match.
	 */
	public function count(): int {
		return (int) ( ( new Store() )->select( 'COUNT(DISTINCT change_id) AS found', $this->where )[0]['found'] ?? 0 );
	}

	/**
	 * Some of the matching changes.
	 *
	 * @param int $limit  How many.
	 * @param int $offset How many to skip.
	 * @return array<string, Change>
	 */
	public function changes( int $limit, int $offset = 0 ): array {
		$rows = ( new Store() )->select( 'change_id', "$this->where GROUP BY change_id ORDER BY MIN(id) DESC LIMIT $limit OFFSET $offset" );
		return Change::find_all( array_column( $rows, 'change_id' ) );
	}

	/**
	 * The values that a column has among the matching changes.
	 *
	 * @param string $column `user_id` or `client`.
	 * @return string[]
	 */
	public function values( string $column ): array {
		return array_filter( array_column( ( new Store() )->select( "DISTINCT $column", "$this->where ORDER BY $column LIMIT 200" ), $column ), 'strlen' );
	}
}

<?php
/**
 * Checks that an undo leaves no broken data.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Changes;

use Closure;
use WP_Abilities_Companion\Packs\Links;
use WP_Abilities_Companion\Packs\Packs;
use WP_Abilities_Companion\Recordings\Row_Change;
use WP_Abilities_Companion\Sql\Database;
use WP_Abilities_Companion\Sql\Table;

/**
 * WordPress has no foreign keys, so the packs' links stand in for them.
 */
final class Integrity {

	private Draft $draft;

	/**
	 * Constructor.
	 *
	 * @param Draft $draft The planned undo.
	 */
	public function __construct( Draft $draft ) {
		$this->draft = $draft;
	}

	/**
	 * Checks the plan, and adds to it the revisions and locks that go with what it removes.
	 *
	 * @throws Conflict If the plan would orphan or duplicate data.
	 */
	public function check(): void {
		$removed = array();
		foreach ( $this->draft->writes() as $write ) {
			if ( ! $write->after ) {
				$removed[ $write->table ][] = $write->before;
			} elseif ( $write->main_columns() ) {
				$this->require_targets( $write );
				$this->require_unique( $write );
			}
		}
		foreach ( $removed as $table => $rows ) {
			$this->require_unused( Table::named( $table ), $rows, false );
		}
	}

	/**
	 * Checks that no later row refers to rows that are to be removed.
	 *
	 * @param Table                              $table      Their table.
	 * @param array<int, array<string, ?string>> $rows       The rows.
	 * @param bool                               $with_parts Whether all their parts go with them.
	 * @throws Conflict If one does.
	 */
	private function require_unused( Table $table, array $rows, bool $with_parts ): void {
		$rows = array_column( $rows, null, $table->key[0] );
		foreach ( Links::to( $table ) as $link ) {
			$from    = Table::named( $link['table'] );
			$matches = array_map( static fn( $id ): array => array( $link['column'] => (string) $id ), array_keys( $rows ) );
			$parts   = array();
			foreach ( isset( $from->columns[ $link['column'] ] ) ? $this->draft->find( $from, $matches, self::condition( $link ) ) : array() as $id => $row ) {
				if ( ! $this->holds_for( $link, $from->name, $row ) ) {
					continue;
				}
				$is_part  = 'part-of' === $link['relation'];
				$is_minor = Packs::is_bookkeeping( $from->name, $row ) || Packs::covers( 'incidental', $from->name, $row );
				if ( ! $is_minor && ! ( $is_part && $with_parts ) ) {
					$used = Conflict::name( $table->name, $rows[ $row[ $link['column'] ] ] ?? current( $rows ) );
					/* translators: 1: such as 'product "Rope"', 2: such as "order 12". */
					throw new Conflict( sprintf( __( 'It would remove %1$s, which later data depends on: %2$s.', 'wp-abilities-companion' ), $used, Conflict::name( $from->name, $row ) ) );
				}
				if ( $is_part && $from->key ) {
					$this->draft->set( $id, null );
					$parts[] = $row;
				}
			}
			if ( $parts ) {
				$this->require_unused( $from, $parts, true );
			}
		}
	}

	/**
	 * Checks that a restored row does not refer to something that has since been deleted.
	 *
	 * @param Row_Change $write The row.
	 * @throws Conflict If it does.
	 */
	private function require_targets( Row_Change $write ): void {
		$found = array();
		foreach ( Links::from( $write->table, $write->after ) as $link ) {
			$column    = $link['column'];
			$is_needed = 'mentions' !== $link['relation'] && in_array( $column, $write->columns(), true );
			if ( $is_needed && empty( $found[ $column ] ) && $this->holds_for( $link, $write->table, $write->after ) ) {
				// A column may have several links, as an order's items have for each place where orders can be stored.
				$found[ $column ] = Links::exists( $link['to'] ) && $this->planned_row( $link['to'], $write->after[ $column ] );
			}
		}
		if ( in_array( false, $found, true ) ) {
			/* translators: %s: such as "comment 12". */
			throw new Conflict( sprintf( __( 'It would bring back %s, which belongs to something that has been deleted.', 'wp-abilities-companion' ), Conflict::name( $write->table, $write->after ) ) );
		}
	}

	/**
	 * Whether a link holds for a row, in the database as the undo would leave it.
	 *
	 * @param array<string, mixed>   $link  The link.
	 * @param string                 $table The row's table.
	 * @param array<string, ?string> $row   The row.
	 */
	private function holds_for( array $link, string $table, array $row ): bool {
		return Links::holds_for( $link, $table, $row, Closure::fromCallable( array( $this, 'planned_row' ) ) );
	}

	/**
	 * A row as the undo would leave it, or null if it will not exist.
	 *
	 * @param string $table The table's full name.
	 * @param string $id    The row's id.
	 * @return array<string, ?string>|null
	 */
	private function planned_row( string $table, string $id ): ?array {
		$row = new Row_Change( $table, array( Table::named( $table )->key[0] => $id ), null );
		$this->draft->load( array( $row ) );
		return $this->draft->get( $row->id() );
	}

	/**
	 * Checks that no other row has since taken a restored row's slug, login or the like.
	 *
	 * @param Row_Change $write The row.
	 * @throws Conflict If one has.
	 */
	private function require_unique( Row_Change $write ): void {
		$table = Table::named( $write->table );
		foreach ( Packs::for_row( 'unique', $write->table, $write->after ) as $rule ) {
			$values = array_intersect_key( $write->after, array_flip( $rule['columns'] ) );
			if ( in_array( '', $values, true ) || ! array_intersect( $rule['columns'], $write->columns() ) ) {
				continue;
			}
			// A custom field may have several rows with one key. Only a row that was added later can have taken the place of this one.
			$newer  = empty( $rule['repeats'] ) ? '' : 'AND ' . Database::name( $table->key[0] ) . ' > ' . (int) $write->after[ $table->key[0] ];
			$others = array_diff_key( $this->draft->find( $table, array( $values ), $newer ), array( $write->id() => true ) );
			foreach ( $others as $other ) {
				if ( Packs::matches( $rule, $other ) && ( 'terms' !== Table::short_name( $table->name ) || $this->taxonomy( $table, $other ) === $this->taxonomy( $table, $write->after ) ) ) {
					throw Conflict::changed( $write->table, $other, $rule['columns'][0] );
				}
			}
		}
	}

	/**
	 * A term's taxonomy. A slug is unique only within one, and it is stored in another table.
	 *
	 * @param Table                  $terms The table of terms.
	 * @param array<string, ?string> $term  The term's row.
	 */
	private function taxonomy( Table $terms, array $term ): ?string {
		$table   = Table::named( Table::full_name( 'term_taxonomy', $terms->name ) );
		$match   = array( 'term_id' => $term['term_id'] );
		$planned = array_column( wp_list_filter( $this->draft->writes(), array( 'table' => $table->name ) ), 'after' );
		return array_column( wp_list_filter( array_filter( $planned ), $match ) ?: $table->find( array( $match ) ), 'taxonomy' )[0] ?? null;
	}

	/**
	 * A link's `where` as SQL.
	 *
	 * @param array<string, mixed> $link The link.
	 */
	private static function condition( array $link ): string {
		$sql = '';
		foreach ( $link['where'] ?? array() as $column => $values ) {
			$sql .= ' AND ' . Database::name( $column ) . ' IN ' . Database::quote_list( $values );
		}
		return $sql;
	}
}

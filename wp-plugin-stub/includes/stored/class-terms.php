<?php
/**
 * The stored text of terms.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Stored;

use WP_Term;

/**
 * The name, description and meta of the terms that visitors see. Plugins keep their own data in other taxonomies.
 */
final class Terms extends Source {

	/**
	 * The tables to search.
	 *
	 * @return list<array<string, mixed>>
	 */
	public function scans(): array {
		global $wpdb;
		$scan = static fn( string $table, string $key, string $column ): array => compact( 'table', 'key' ) + array(
			'owner'   => 'term_id',
			'columns' => array( $column ),
		);
		return array(
			$scan( $wpdb->termmeta, 'meta_id', 'meta_value' ) + array( 'name' => 'meta_key' ),
			$scan( $wpdb->terms, 'term_id', 'name' ),
			$scan( $wpdb->term_taxonomy, 'term_taxonomy_id', 'description' ),
		);
	}

	/**
	 * Describes a term.
	 *
	 * @param string $id Its id.
	 * @return array<string, mixed>|null
	 */
	public function describe( string $id ): ?array {
		$term = get_term( (int) $id );
		if ( ! $term instanceof WP_Term || ! get_taxonomy( $term->taxonomy )->show_ui || ! current_user_can( 'edit_term', $term->term_id ) ) {
			return null;
		}
		return array(
			'id'    => $term->term_id,
			'place' => 'term',
			'kind'  => $term->taxonomy,
			'title' => $term->name,
			'link'  => is_term_publicly_viewable( $term ) ? get_term_link( $term ) : null,
		);
	}

	/**
	 * The term's values.
	 *
	 * @param string $id Its id.
	 * @return Cell[]
	 */
	public function cells( string $id ): array {
		global $wpdb;
		$term = WP_Term::get_instance( (int) $id );
		return array(
			new Cell( $wpdb->terms, 'name', array( 'term_id' => $term->term_id ), array( 'term', 'name' ), $term->name ),
			new Cell( $wpdb->term_taxonomy, 'description', array( 'term_taxonomy_id' => $term->term_taxonomy_id ), array( 'term', 'description' ), $term->description ),
			...self::meta_cells( 'term', $term->term_id ),
		);
	}

	/**
	 * Clears the term's caches.
	 *
	 * @param string $id      Its id.
	 * @param Cell[] $changed The values that were written.
	 */
	public function refresh( string $id, array $changed ): void {
		clean_term_cache( (int) $id, get_term( (int) $id )->taxonomy );
		self::announce_meta( 'term', (int) $id, $changed );
	}
}

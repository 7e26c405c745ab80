<?php
/**
 * Clears what is cached of restored rows.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Changes;

use WP_Abilities_Companion\Packs\Packs;
use WP_Abilities_Companion\Recordings\Row_Change;
use WP_Abilities_Companion\Sql\Database;
use WP_Abilities_Companion\Sql\Table;
use WP_Post;

/**
 * Writing rows fires none of the hooks by which WordPress and plugins keep their caches and counts right.
 */
final class Caches {

	/**
	 * Clears the caches and corrects the counts.
	 *
	 * @param Row_Change[] $writes  The rows that were put back.
	 * @param string[]     $options The cached options that the change wrote or cleared. The undo makes the same ones stale.
	 */
	public static function clear( array $writes, array $options ): void {
		global $wpdb;
		// A plugin may cache any row under any key, so only a flush is sure to reach it.
		wp_cache_flush();
		foreach ( array_unique( $options ) as $option ) {
			delete_option( $option );
		}
		// This builds the tree of each taxonomy again if its option has just been deleted.
		array_map( '_get_term_hierarchy', array_filter( get_taxonomies(), static fn( string $name ): bool => in_array( "{$name}_children", $options, true ) ) );

		$terms    = array();
		$comments = array();
		$posts    = array();
		foreach ( $writes as $write ) {
			foreach ( array_filter( array( $write->before, $write->after ) ) as $row ) {
				if ( in_array( $write->table, array( $wpdb->term_taxonomy, $wpdb->term_relationships ), true ) ) {
					$terms[] = (int) $row['term_taxonomy_id'];
				} elseif ( $write->table === $wpdb->comments ) {
					$comments[] = (int) $row['comment_post_id'];
				} elseif ( $write->table === $wpdb->postmeta ) {
					$posts[ (int) $row['post_id'] ] ??= null;
				} elseif ( $write->table === $wpdb->posts ) {
					$posts[ (int) $row['id'] ] = $write;
				}
			}
		}
		foreach ( $posts as $id => $write ) {
			array_push( $terms, ...self::refresh_post( $id, $write ) );
		}
		self::recount_terms( array_unique( $terms ) );
		array_map( 'wp_update_comment_count_now', array_unique( $comments ) );

		/**
		 * Fires after an undo has put rows back. None of the usual hooks, such as `save_post`, has fired for them.
		 *
		 * @param int[]    $post_ids The posts of this site whose rows or custom fields were put back.
		 * @param string[] $tables   The full names of all tables that were written to.
		 */
		do_action( 'wp_abilities_companion_restored', array_keys( $posts ), array_values( array_unique( array_column( $writes, 'table' ) ) ) );
	}

	/**
	 * Clears what is cached of one post, and schedules it if it is to be published later.
	 *
	 * @param int         $id    The post's id.
	 * @param ?Row_Change $write Its own row, if that was put back.
	 * @return int[] The terms whose counts may have changed, by term_taxonomy_id.
	 */
	private static function refresh_post( int $id, ?Row_Change $write ): array {
		global $wpdb;
		if ( Packs::for_table( 'caches', $wpdb->postmeta ) ) {
			foreach ( Database::rows( "SELECT meta_key FROM $wpdb->postmeta WHERE post_id = $id" ) as $row ) {
				if ( Packs::is_cache( $wpdb->postmeta, $row ) ) {
					delete_metadata( 'post', $id, wp_slash( $row['meta_key'] ) );
				}
			}
		}
		$post = get_post( $id ) ?? ( $write ? new WP_Post( (object) ( array( 'ID' => $id ) + $write->row() ) ) : null );
		if ( $post ) {
			clean_post_cache( $post );
		}
		if ( ! $write || ! array_intersect( array( 'post_status', 'post_date_gmt' ), $write->columns() ) ) {
			return array();
		}
		wp_clear_scheduled_hook( 'publish_future_post', array( $id ) );
		if ( $write->after && 'future' === $post->post_status ) {
			_future_post_hook( $id, $post );
		}
		return array_map( 'intval', array_column( Database::rows( "SELECT term_taxonomy_id FROM $wpdb->term_relationships WHERE object_id = $id" ), 'term_taxonomy_id' ) );
	}

	/**
	 * Counts the posts of terms again.
	 *
	 * @param int[] $ids The terms, by term_taxonomy_id.
	 */
	private static function recount_terms( array $ids ): void {
		global $wpdb;
		$by_taxonomy = array();
		foreach ( Table::named( $wpdb->term_taxonomy )->find_by_id( array_map( 'strval', $ids ) ) as $row ) {
			$by_taxonomy[ $row['taxonomy'] ][] = (int) $row['term_taxonomy_id'];
		}
		foreach ( array_filter( $by_taxonomy, 'taxonomy_exists', ARRAY_FILTER_USE_KEY ) as $taxonomy => $terms ) {
			wp_update_term_count_now( $terms, $taxonomy );
		}
	}
}

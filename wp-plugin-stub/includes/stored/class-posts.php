<?php
/**
 * The stored text of posts.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Stored;

use WP_Abilities_Companion\Origins;
use WP_Abilities_Companion\Post_Details;
use WP_Abilities_Companion\Sql\Database;
use WP_Abilities_Companion\Toggles;
use WP_Post_Type;

/**
 * The meta of any post, and also the title, content and excerpt of the types that the REST API does not have.
 */
final class Posts extends Source {

	const COLUMNS  = array( 'title', 'content', 'excerpt' );
	const STATUSES = array( 'publish', 'future', 'draft', 'pending', 'private', 'inherit' );

	/**
	 * Knows which plugin registered a post type.
	 *
	 * @var Origins
	 */
	private Origins $origins;

	/**
	 * The types that may be read, by name.
	 *
	 * @var array<string, WP_Post_Type>|null
	 */
	private ?array $types = null;

	/**
	 * Constructor.
	 *
	 * @param Origins $origins Knows which plugin registered a post type.
	 */
	public function __construct( Origins $origins ) {
		$this->origins = $origins;
	}

	/**
	 * The tables to search.
	 *
	 * @return list<array<string, mixed>>
	 */
	public function scans(): array {
		global $wpdb;
		$all    = Database::quote_list( array_keys( $this->types() ) );
		$hidden = Database::quote_list( array( '', ...array_keys( wp_list_filter( $this->types(), array( 'show_in_rest' => false ) ) ) ) );
		return array(
			array(
				'table'   => $wpdb->postmeta,
				'key'     => 'meta_id',
				'owner'   => 'post_id',
				'name'    => 'meta_key',
				'columns' => array( 'meta_value' ),
				// Revisions and orders hold most of the meta of many sites.
				'where'   => "EXISTS ( SELECT 1 FROM $wpdb->posts WHERE ID = post_id AND post_type IN $all )",
			),
			array(
				'table'   => $wpdb->posts,
				'key'     => 'ID',
				'owner'   => 'ID',
				'columns' => array( 'post_title', 'post_content', 'post_excerpt' ),
				'where'   => "post_type IN $hidden",
			),
		);
	}

	/**
	 * Describes a post.
	 *
	 * @param string $id Its id.
	 * @return array<string, mixed>|null
	 */
	public function describe( string $id ): ?array {
		$post = (int) $id > 0 ? get_post( (int) $id ) : null;
		$type = $post ? $this->types()[ $post->post_type ] ?? null : null;
		if ( ! $type || ! in_array( $post->post_status, self::STATUSES, true ) ) {
			return null;
		}
		$document = Document::rules_for( $type->name );
		// Without map_meta_cap, a plugin checks capabilities in its own way, and `edit_post` is false for everyone.
		if ( $document ? ! current_user_can( $document['capability'], $post->ID ) : $type->map_meta_cap && ! current_user_can( 'edit_post', $post->ID ) ) {
			return null;
		}
		return array(
			'id'        => $post->ID,
			'place'     => $document ? 'document' : ( 'attachment' === $type->name ? 'media' : 'content' ),
			'kind'      => $document['kind'] ?? $type->name,
			'title'     => $post->post_title,
			'link'      => is_post_publicly_viewable( $post ) ? get_permalink( $post ) : null,
			'locked_by' => Post_Details::locked_by( $post->ID ),
		);
	}

	/**
	 * The post's values.
	 *
	 * @param string $id Its id.
	 * @return Cell[]
	 */
	public function cells( string $id ): array {
		global $wpdb;
		$post    = get_post( (int) $id );
		$to_cell = static fn( string $name ): Cell => new Cell( $wpdb->posts, "post_$name", array( 'ID' => $post->ID ), array( 'post', $name ), $post->{"post_$name"} );
		// Where a document is kept in meta, the content is a copy for wp-admin's search, and may be out of date.
		$copies  = array_diff( array( 'content' ), Document::rules_for( $post->post_type )['fields'] ?? array( 'content' ) );
		$columns = $this->types()[ $post->post_type ]->show_in_rest ? array() : array_map( $to_cell, array_diff( self::COLUMNS, $copies ) );
		$is_text = static fn( Cell $cell ): bool => '_wp_attachment_image_alt' === $cell->path[1] || ! str_starts_with( $cell->path[1], '_wp_' );
		return array_merge( $columns, array_filter( self::meta_cells( 'post', $post->ID ), $is_text ) );
	}

	/**
	 * Clears the post's caches, and those that its plugin keeps of it.
	 *
	 * @param string $id      Its id.
	 * @param Cell[] $changed The values that were written.
	 */
	public function refresh( string $id, array $changed ): void {
		clean_post_cache( (int) $id );
		self::announce_meta( 'post', (int) $id, $changed );
		$document = Document::find( (int) $id );
		if ( $document ) {
			$document->tell_plugin();
		}
	}

	/**
	 * The types that may be read, by name.
	 *
	 * @return array<string, WP_Post_Type>
	 */
	private function types(): array {
		$off                  = ( new Toggles() )->to_array()['plugins'];
		return $this->types ??= array_filter(
			get_post_types( array(), 'objects' ),
			fn( WP_Post_Type $type ): bool => ! Exclusions::hides_type( $type ) && ( $type->_builtin || ! in_array( $this->origins->of( $type->name ), $off, true ) )
		);
	}
}

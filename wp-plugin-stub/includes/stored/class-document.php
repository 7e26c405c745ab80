<?php
/**
 * A plugin's own document.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Stored;

use WP_Abilities_Companion\Packs\Packs;
use WP_Error;
use WP_Post;

/**
 * A table, a form or the like, which a plugin keeps in a post. The plugin's pack says which fields hold it.
 */
final class Document {

	/**
	 * The post.
	 *
	 * @var WP_Post
	 */
	private WP_Post $post;

	/**
	 * What the pack says of its type.
	 *
	 * @var array<string, mixed>
	 */
	private array $rules;

	/**
	 * Constructor.
	 *
	 * @param WP_Post              $post  The post.
	 * @param array<string, mixed> $rules What the pack says of its type.
	 */
	public function __construct( WP_Post $post, array $rules ) {
		$this->post  = $post;
		$this->rules = $rules;
	}

	/**
	 * What the packs say of a post type, if its posts are documents.
	 *
	 * @param string $post_type The type.
	 * @return array<string, mixed>|null
	 */
	public static function rules_for( string $post_type ): ?array {
		return array_column( Packs::all( 'documents' ), null, 'post_type' )[ $post_type ] ?? null;
	}

	/**
	 * The document that a post holds, if it holds one.
	 *
	 * @param int $id The post's id.
	 */
	public static function find( int $id ): ?self {
		$post  = $id > 0 ? get_post( $id ) : null;
		$rules = $post && 'trash' !== $post->post_status ? self::rules_for( $post->post_type ) : null;
		return $rules ? new self( $post, $rules ) : null;
	}

	/**
	 * Whether the plugin lets the user edit it.
	 */
	public function is_editable(): bool {
		return current_user_can( $this->rules['capability'], $this->post->ID );
	}

	/**
	 * What a list says of it.
	 *
	 * @return array<string, mixed>
	 */
	public function summary(): array {
		return array(
			'id'        => $this->post->ID,
			'post_type' => $this->post->post_type,
			'title'     => $this->post->post_title,
			'shown_as'  => $this->shortcode_id(),
		);
	}

	/**
	 * The fields that hold it: `content`, or `meta.` and a key.
	 *
	 * @return array<string, mixed>
	 */
	public function fields(): array {
		$read = fn( string $field ) => 'content' === $field ? get_post( $this->post->ID )->post_content : get_post_meta( $this->post->ID, substr( $field, strlen( 'meta.' ) ), true );
		return array_combine( $this->rules['fields'], array_map( $read, $this->rules['fields'] ) );
	}

	/**
	 * Saves fields, if they are still as the caller read them.
	 *
	 * @param array<string, mixed> $from The values that the caller read.
	 * @param array<string, mixed> $to   The new values.
	 */
	public function save( array $from, array $to ): ?WP_Error {
		$now = array_intersect_key( $this->fields(), $to );
		// Loosely, since JSON does not keep the order of keys or the type of a number.
		if ( count( $now ) !== count( $to ) || $now != $from || ! is_string( $to['content'] ?? '' ) ) {
			return Safety::conflict();
		}
		$refusal = Safety::objection( array_diff( self::texts_of( $to ), self::texts_of( $now ) ) );
		$refusal = $refusal ?? ( isset( $to['content'] ) ? $this->save_content( $to['content'] ) : null );
		if ( $refusal ) {
			return $refusal;
		}
		foreach ( array_diff_key( $to, array( 'content' => true ) ) as $field => $value ) {
			update_post_meta( $this->post->ID, substr( $field, strlen( 'meta.' ) ), wp_slash( $value ) );
		}
		$this->tell_plugin();
		return null;
	}

	/**
	 * Calls the method by which the plugin brings its caches up to date.
	 */
	public function tell_plugin(): void {
		$php = $this->rules['after_save'] ?? null;
		if ( $php ) {
			$object = ( new \ReflectionProperty( $php['class'], $php['property'] ) )->getValue();
			$object->{$php['method']}( $this->shortcode_id() );
		}
	}

	/**
	 * The id by which a shortcode names it.
	 */
	private function shortcode_id(): string {
		$rule = $this->rules['shortcode_id'] ?? array();
		if ( isset( $rule['meta'] ) ) {
			$id = substr( (string) get_post_meta( $this->post->ID, $rule['meta'], true ), 0, $rule['length'] );
		} elseif ( isset( $rule['option'] ) ) {
			$id = array_search( $this->post->ID, json_decode( (string) get_option( $rule['option'] ), true )[ $rule['key'] ] ?? array(), true );
		}
		return (string) ( empty( $id ) ? $this->post->ID : $id );
	}

	/**
	 * Saves the content with a revision. WordPress's filters would read the JSON as HTML, and break it.
	 *
	 * @param string $content The content.
	 */
	private function save_content( string $content ): ?WP_Error {
		$id     = $this->post->ID;
		$exact  = static fn( array $data, array $given, array $raw ): array => in_array( $id, array( (int) ( $raw['ID'] ?? 0 ), (int) $data['post_parent'] ), true )
			? array_intersect_key( $raw, array_flip( array( 'post_title', 'post_content', 'post_excerpt' ) ) ) + $data
			: $data;
		add_filter( 'wp_insert_post_data', $exact, PHP_INT_MAX, 3 );
		$result = wp_update_post(
			array(
				'ID'           => $id,
				'post_content' => wp_slash( $content ),
			),
			true
		);
		remove_filter( 'wp_insert_post_data', $exact, PHP_INT_MAX );
		return is_wp_error( $result ) ? $result : null;
	}

	/**
	 * The texts of some fields, as the plugin reads them. It decodes content that is JSON, and shows any other string as it is.
	 *
	 * @param array<string, mixed> $fields The values, by field.
	 * @return string[]
	 */
	private static function texts_of( array $fields ): array {
		if ( Strings::is_json( $fields['content'] ?? '' ) ) {
			$fields['content'] = json_decode( $fields['content'], true );
		}
		return self::strings_in( $fields );
	}

	/**
	 * Every key and string in a value.
	 *
	 * @param mixed $value The value.
	 * @return string[]
	 */
	private static function strings_in( $value ): array {
		if ( ! is_array( $value ) ) {
			return is_string( $value ) ? array( $value ) : array();
		}
		return array_merge( array_map( 'strval', array_keys( $value ) ), ...array_map( array( self::class, 'strings_in' ), array_values( $value ) ) );
	}
}

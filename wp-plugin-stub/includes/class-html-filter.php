<?php
/**
 * What WordPress's HTML filter would remove.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_HTML_Tag_Processor;
use WP_REST_Request;

/**
 * GET /html-filter: runs the filters that a save by this user would, and names what they take out.
 */
final class Html_Filter {

	/**
	 * The hook that filters each field as it is saved.
	 */
	const HOOKS = array(
		'post_title'       => 'title_save_pre',
		'post_content'     => 'content_save_pre',
		'post_excerpt'     => 'excerpt_save_pre',
		'term_description' => 'pre_term_description',
		'user_description' => 'pre_user_description',
		'comment_content'  => 'pre_comment_content',
	);

	const PARTS_NAMED = 8;

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'rest_api_init', array( $this, 'register' ) );
	}

	/**
	 * Registers the route.
	 */
	public function register(): void {
		register_rest_route(
			REST_NAMESPACE,
			'/html-filter',
			array(
				'methods'             => 'GET',
				'callback'            => static fn( WP_REST_Request $request ): array => array( 'removed' => self::removed( $request['filter'], $request['html'] ) ),
				'permission_callback' => static fn(): bool => current_user_can( 'read' ),
				'args'                => array(
					'filter' => array(
						'type'     => 'string',
						'enum'     => array_keys( self::HOOKS ),
						'required' => true,
					),
					'html'   => array(
						'type'     => 'string',
						'required' => true,
					),
				),
			)
		);
	}

	/**
	 * Names the first parts that a save would lose. Another spelling of the same markup is no loss.
	 *
	 * @param string $filter A key of HOOKS.
	 * @param string $html   The text to save.
	 * @return string[]
	 */
	public static function removed( string $filter, string $html ): array {
		$filtered = wp_unslash( apply_filters( self::HOOKS[ $filter ], wp_slash( $html ), 'category' ) );
		if ( $filtered === $html ) {
			return array();
		}
		$kept  = array_count_values( self::parts_of( $filtered ) );
		$names = array();
		foreach ( array_count_values( self::parts_of( $html ) ) as $part => $count ) {
			if ( $count > ( $kept[ $part ] ?? 0 ) ) {
				$names[] = mb_substr( explode( "\n", $part )[0], 0, 50 );
			}
		}
		return array_slice( array_unique( $names ), 0, self::PARTS_NAMED );
	}

	/**
	 * The elements, attributes and words of some markup. Each is a name, and may have a value on a second line.
	 *
	 * @param string $html The markup.
	 * @return string[]
	 */
	private static function parts_of( string $html ): array {
		$parts  = array();
		$tokens = new WP_HTML_Tag_Processor( $html );
		while ( $tokens->next_token() ) {
			$type = $tokens->get_token_type();
			if ( '#tag' === $type && ! $tokens->is_tag_closer() ) {
				$parts[] = self::parts_of_tag( $tokens );
			} elseif ( '#text' === $type ) {
				$parts[] = array_map( static fn( string $word ) => "\"$word\"", preg_split( '/\s+/', $tokens->get_modifiable_text(), -1, PREG_SPLIT_NO_EMPTY ) );
			} elseif ( '#comment' === $type && preg_match( '~^\s+wp:(\S+)\s+(\{.*\})\s+/?$~s', $tokens->get_modifiable_text(), $block ) ) {
				$parts[] = self::parts_of_attribute( json_decode( $block[2], true ), $block[1] );
			}
		}
		return array_merge( ...$parts );
	}

	/**
	 * An element with its attributes and style properties.
	 *
	 * @param WP_HTML_Tag_Processor $tag Stands at the element's opener.
	 * @return string[]
	 */
	private static function parts_of_tag( WP_HTML_Tag_Processor $tag ): array {
		$element = '<' . strtolower( (string) $tag->get_tag() ) . '>';
		$parts   = array( $element );
		foreach ( $tag->get_attribute_names_with_prefix( '' ) as $name ) {
			$value = (string) $tag->get_attribute( $name );
			if ( 'style' === $name ) {
				preg_match_all( '/(?:^|;)\s*([\w-]+)\s*:/', $value, $properties );
				array_push( $parts, ...array_map( static fn( string $property ) => "$property of $element", $properties[1] ) );
			} else {
				// The filter cuts a protocol that it does not allow off an address.
				$parts[] = "$name of $element\n" . ( in_array( $name, wp_kses_uri_attributes(), true ) ? strtolower( trim( $value ) ) : '' );
			}
		}
		return $parts;
	}

	/**
	 * The leaves of a block's attributes, with the markup in them.
	 *
	 * @param mixed  $value The attributes, or one of them.
	 * @param string $path  Its name.
	 * @return string[]
	 */
	private static function parts_of_attribute( $value, string $path ): array {
		if ( ! is_array( $value ) ) {
			return array( "the block attribute $path", ...( is_string( $value ) ? self::parts_of( $value ) : array() ) );
		}
		return array_merge( ...array_map( static fn( $key ) => self::parts_of_attribute( $value[ $key ], "$path.$key" ), array_keys( $value ) ) );
	}
}

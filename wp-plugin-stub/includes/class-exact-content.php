<?php
/**
 * Keeps a post's block markup as it was sent.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use stdClass;
use WP_Post;

/**
 * A REST save parses blocks and writes them again, which turns `{}` into `[]` and marks hooked blocks as removed by
 * the author. This keeps both from happening to content that was read as it is stored.
 */
final class Exact_Content {

	const BLOCK_HOOKS = 'update_ignored_hooked_blocks_postmeta';

	/**
	 * The post before the save.
	 *
	 * @var WP_Post
	 */
	private WP_Post $post;

	/**
	 * The content that it should have afterwards.
	 *
	 * @var string
	 */
	private string $content;

	/**
	 * Constructor.
	 *
	 * @param WP_Post $post    The post before the save.
	 * @param string  $content The content that it should have afterwards.
	 */
	public function __construct( WP_Post $post, string $content ) {
		$this->post    = $post;
		$this->content = $content;
	}

	/**
	 * Runs a save.
	 *
	 * @param callable $save Saves the post.
	 * @return mixed What `$save` returns.
	 */
	public function during( callable $save ) {
		$pre_insert = "rest_pre_insert_{$this->post->post_type}";
		// WordPress 6.9 applies block hooks in this filter, and later versions just before it.
		$was_hooked = remove_filter( $pre_insert, self::BLOCK_HOOKS );
		add_filter( $pre_insert, array( $this, 'undo_block_hooks' ), PHP_INT_MIN );
		add_filter( 'wp_insert_post_data', array( $this, 'keep_empty_objects' ), PHP_INT_MIN );
		$result = $save();
		remove_filter( 'wp_insert_post_data', array( $this, 'keep_empty_objects' ), PHP_INT_MIN );
		remove_filter( $pre_insert, array( $this, 'undo_block_hooks' ), PHP_INT_MIN );
		if ( $was_hooked ) {
			add_filter( $pre_insert, self::BLOCK_HOOKS );
		}
		return $result;
	}

	/**
	 * Puts back the content as it was sent.
	 *
	 * @param stdClass $prepared The changes to the post.
	 */
	public function undo_block_hooks( stdClass $prepared ): stdClass {
		if ( ( $prepared->ID ?? 0 ) === $this->post->ID && isset( $prepared->post_content ) ) {
			$prepared->post_content = $this->content;
			unset( $prepared->meta_input['_wp_ignored_hooked_blocks'] );
		}
		return $prepared;
	}

	/**
	 * The HTML filter writes delimiters again too. Only `[]` turns back into `{}` here, so nothing gets past the filter.
	 *
	 * @param array<string, mixed> $data The post's row, slashed.
	 * @return array<string, mixed>
	 */
	public function keep_empty_objects( array $data ): array {
		preg_match_all( '/<!--\s+wp:.*?-->/s', $this->content, $matches );
		$delimiters           = wp_slash( $matches[0] );
		$data['post_content'] = strtr( $data['post_content'], array_combine( str_replace( '":{}', '":[]', $delimiters ), $delimiters ) );
		return $data;
	}
}

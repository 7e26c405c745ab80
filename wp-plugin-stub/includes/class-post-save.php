<?php
/**
 * One conditional save of a post.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_Error;
use WP_REST_Request;

/**
 * Saves a post only if it is as the caller expects, nobody is editing it, and nothing would be lost.
 */
final class Post_Save {

	const TEXT_FIELDS = array( 'title', 'content', 'excerpt' );

	/**
	 * The post.
	 *
	 * @var Stored_Post
	 */
	private Stored_Post $post;

	/**
	 * The request to POST /posts/{id}.
	 *
	 * @var WP_REST_Request
	 */
	private WP_REST_Request $request;

	/**
	 * Constructor.
	 *
	 * @param Stored_Post     $post    The post.
	 * @param WP_REST_Request $request The request to POST /posts/{id}.
	 */
	public function __construct( Stored_Post $post, WP_REST_Request $request ) {
		$this->post    = $post;
		$this->request = $request;
	}

	/**
	 * Checks and saves. The caller holds the post's mutex.
	 *
	 * @return array<string, mixed>|WP_Error
	 */
	public function run() {
		$refusal = $this->conflict() ?? $this->loss();
		if ( $refusal ) {
			return $refusal;
		}

		$values = $this->request['fields'];
		$stored = get_post( $this->post->id );
		if ( array_intersect( self::TEXT_FIELDS, array_keys( $values ) ) ) {
			$this->keep_revision();
		}
		$exact = new Exact_Content( $stored, is_string( $values['content'] ?? null ) ? $values['content'] : $stored->post_content );
		$after = $exact->during(
			function () use ( $stored, $values ) {
				$refusal = 'trash' === $stored->post_status && isset( $values['status'] ) ? $this->untrash() : null;
				return $refusal ?? $this->post->write( $values, $this->request['read'] );
			}
		);
		return is_wp_error( $after ) ? $after : compact( 'after' );
	}

	/**
	 * Refuses where someone else has saved the post, or is about to.
	 */
	private function conflict(): ?WP_Error {
		$editor = Post_Details::locked_by( $this->post->id );
		if ( $editor ) {
			/* translators: %s: A user's name. */
			return self::refusal( 'post_locked', sprintf( __( '%s has it open in the editor.', 'wp-abilities-companion' ), $editor ) );
		}
		return Post_Details::version( $this->post->id ) === $this->request['version'] ? null : self::refusal( 'edit_conflict', __( 'It has been saved since it was read.', 'wp-abilities-companion' ) );
	}

	/**
	 * Refuses where WordPress's HTML filter would remove something. It filters the fields that do not change too.
	 */
	private function loss(): ?WP_Error {
		$stored = get_post( $this->post->id, ARRAY_A );
		foreach ( self::TEXT_FIELDS as $field ) {
			$html    = $this->request['fields'][ $field ] ?? $stored[ "post_$field" ];
			$removed = is_string( $html ) ? Html_Filter::removed( "post_$field", $html ) : array();
			if ( $removed ) {
				return self::refusal( 'content_would_be_lost', __( 'Saving as this user would remove some of its HTML.', 'wp-abilities-companion' ), compact( 'field', 'removed' ) );
			}
		}
		return null;
	}

	/**
	 * WordPress makes a revision of what is saved, not of what it replaces. The copy is of stored text, so it is not filtered.
	 */
	private function keep_revision(): void {
		$was_filtered = has_filter( 'content_save_pre', 'wp_filter_post_kses' );
		if ( $was_filtered ) {
			kses_remove_filters();
		}
		wp_save_post_revision( $this->post->id );
		if ( $was_filtered ) {
			kses_init_filters();
		}
	}

	/**
	 * Restores the post as wp-admin does, with its comments and whatever plugins restore. It is a draft until the save.
	 */
	private function untrash(): ?WP_Error {
		$id       = $this->post->id;
		$as_draft = static fn( $status, $post_id ) => (int) $post_id === $id ? 'draft' : $status;
		add_filter( 'wp_untrash_post_status', $as_draft, PHP_INT_MAX, 2 );
		$restored = current_user_can( 'delete_post', $id ) && wp_untrash_post( $id );
		remove_filter( 'wp_untrash_post_status', $as_draft, PHP_INT_MAX );
		return $restored ? null : new WP_Error( 'rest_cannot_restore', __( 'Sorry, you are not allowed to restore this item from the Trash.', 'wp-abilities-companion' ), array( 'status' => 403 ) );
	}

	/**
	 * An error that comes before any change.
	 *
	 * @param string               $code    Its code.
	 * @param string               $message Its message.
	 * @param array<string, mixed> $data    What else the caller needs.
	 */
	private static function refusal( string $code, string $message, array $data = array() ): WP_Error {
		return new WP_Error( $code, $message, array( 'status' => 409 ) + $data );
	}
}

<?php
/**
 * Changes a comment's status and nothing else.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_REST_Request;

/**
 * Core's route saves the whole comment on any update, with the sender's IP address and browser, and filters its text
 * again. With `companion_status_only` it is left nothing to save but the status.
 */
final class Comment_Status {

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_filter( 'rest_preprocess_comment', array( $this, 'drop_other_fields' ), PHP_INT_MAX, 2 );
	}

	/**
	 * Empties the changes to an existing comment.
	 *
	 * @param mixed           $changes The comment's new fields.
	 * @param WP_REST_Request $request The request.
	 * @return mixed
	 */
	public function drop_other_fields( $changes, WP_REST_Request $request ) {
		$applies = $request['companion_status_only'] && isset( $request->get_url_params()['id'], $request['status'] );
		return $applies && is_array( $changes ) ? array() : $changes;
	}
}

<?php
/**
 * The link from a post to its changes.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\History;

use WP_Abilities_Companion\Changes\Permission;

/**
 * Tells an administrator who opens a post that an agent has changed it.
 */
final class Edit_Screen {

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'admin_enqueue_scripts', array( $this, 'add_notice' ) );
	}

	/**
	 * Adds the notice, in the way of the editor that is in use.
	 *
	 * @param mixed $page The admin page that is being shown.
	 */
	public function add_notice( $page ): void {
		$post   = 'post.php' === $page && current_user_can( Permission::ADMINISTRATOR ) ? get_post() : null;
		$filter = array( 'post' => (string) ( $post->ID ?? '' ) );
		if ( ! $post || ! ( new Search( $filter ) )->count() ) {
			return;
		}
		$message = __( 'An AI agent has changed this in the last 30 days.', 'wp-abilities-companion' );
		$label   = __( 'See the changes', 'wp-abilities-companion' );
		$url     = Changes_Page::url( $filter );
		if ( get_current_screen()->is_block_editor() ) {
			$arguments = wp_json_encode( array( $message, array( 'actions' => array( compact( 'label', 'url' ) ) ) ), JSON_HEX_TAG );
			wp_add_inline_script( 'wp-edit-post', "wp.data.dispatch( 'core/notices' ).createInfoNotice( ...$arguments );" );
			return;
		}
		$html = sprintf( '%s <a href="%s">%s</a>', esc_html( $message ), esc_url( $url ), esc_html( $label ) );
		add_action( 'admin_notices', static fn() => wp_admin_notice( $html, array( 'type' => 'info' ) ) );
	}
}

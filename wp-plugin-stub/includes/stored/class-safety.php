<?php
/**
 * What may be written into stored text.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Stored;

use WP_Error;

/**
 * Stored text is written past WordPress's filters, so this checks what those would.
 */
final class Safety {

	/**
	 * The reason why the user may not store one of these strings, if there is one.
	 *
	 * @param string[] $texts The new strings.
	 */
	public static function objection( array $texts ): ?WP_Error {
		foreach ( $texts as $text ) {
			// WordPress would unserialise it on the next read.
			if ( is_serialized( $text ) ) {
				return self::refusal( 'invalid_arguments', __( 'A text cannot be serialised data.', 'wp-abilities-companion' ) );
			}
			if ( ! current_user_can( 'unfiltered_html' ) && self::is_filtered( $text ) ) {
				return self::refusal( 'content_would_be_lost', __( 'This user may not post unfiltered HTML, and the HTML filter would alter the text.', 'wp-abilities-companion' ) );
			}
		}
		return null;
	}

	/**
	 * An error that comes before any change.
	 *
	 * @param string $code    Its code.
	 * @param string $message Its message.
	 */
	public static function refusal( string $code, string $message ): WP_Error {
		return new WP_Error( $code, $message, array( 'status' => 409 ) );
	}

	/**
	 * The error for a value that is no longer as the caller read it.
	 */
	public static function conflict(): WP_Error {
		return self::refusal( 'edit_conflict', __( 'It has been saved since it was read.', 'wp-abilities-companion' ) );
	}

	/**
	 * Whether the HTML filter would do more than write `&` as an entity. A bare address may end up in a link.
	 *
	 * @param string $text The string.
	 */
	private static function is_filtered( string $text ): bool {
		$bare = (string) preg_replace( '/[\x00-\x20]/', '', html_entity_decode( $text, ENT_QUOTES | ENT_HTML5 ) );
		return wp_kses_post( $text ) !== wp_kses_normalize_entities( $text ) || preg_match( '~^((java|vb)script:|data:\w+/)~i', $bare );
	}
}

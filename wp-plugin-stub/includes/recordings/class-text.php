<?php
/**
 * Stored text in messages.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

/**
 * Makes stored text fit for a sentence.
 */
final class Text {

	/**
	 * The text as one line of valid UTF-8, cut to a length.
	 *
	 * @param string $text  Any bytes.
	 * @param int    $bytes The greatest length.
	 */
	public static function cut( string $text, int $bytes ): string {
		$line = trim( preg_replace( '/[\p{C}\s]+/u', ' ', wp_scrub_utf8( substr( $text, 0, $bytes * 4 ) ) ) );
		return strlen( $line ) > $bytes ? rtrim( preg_replace( '/[\xc0-\xff][\x80-\xbf]*$/D', '', substr( $line, 0, $bytes - 3 ) ) ) . '…' : $line;
	}

	/**
	 * A count of tokens that errs on the high side.
	 *
	 * @param string $text The text.
	 */
	public static function tokens( string $text ): int {
		return (int) preg_match_all( '/[A-Z]?[a-z]{1,5}|\d{1,2}|[\x80-\xff]{1,2}|\S/', $text );
	}
}

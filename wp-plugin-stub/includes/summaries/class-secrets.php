<?php
/**
 * Keeps secrets out of summaries and pages.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Summaries;

use WP_Abilities_Companion\Recordings\Text;

/**
 * Any row may hold a key or a token. So a value is shown only if a pack names its field, or if it is plainly ordinary.
 */
final class Secrets {

	const NAME = '/pass|pwd|secret|token|key|auth|salt|nonce|credential|licen[cs]e|hash|signature|cookie|session|private|seed|phrase|webhook|(^|[\W_])(pw|pin|otp|totp|jwt|dsn|sk|cvc|cvv|ssn|iban|card|codes?)($|[\W_\d])/i';

	/** A yes or a no, a small number, or several ordinary words. */
	const ORDINARY = '/^(?:|yes|no|true|false|on|off|-?\d{1,3}(?:\.\d{1,4})?|(?:[("“]?(?:\p{Lu}?\p{Ll}[\p{Ll}\'’-]{0,19}|\p{Lu}|\d{1,4}|&)[)"”.,:;!?%]{0,2}(?:\s++|$)){2,})$/uD';

	/** Sixteen or more letters and digits in one run, with a digit among them. Words are not written like that. */
	const RANDOM = '/(?<![a-z\d])(?=[a-z]*+\d)[a-z\d]{16,}/i';

	/**
	 * A name or a title as one short line, without anything that looks like a key.
	 *
	 * @param string $text  The text.
	 * @param int    $bytes The greatest length.
	 */
	public static function mask( string $text, int $bytes ): string {
		return Text::cut( self::without_keys( $text ), $bytes );
	}

	/**
	 * A text without anything that looks like a key.
	 *
	 * @param string $text The text.
	 */
	public static function without_keys( string $text ): string {
		return (string) preg_replace( self::RANDOM, '[hidden]', $text );
	}

	/**
	 * Whether a value that no pack describes may be shown.
	 *
	 * @param string $name  Its field's name.
	 * @param string $value The value.
	 */
	public static function is_ordinary( string $name, string $value ): bool {
		return ! preg_match( self::NAME, $name ) && preg_match( self::ORDINARY, $value );
	}
}

<?php
/**
 * The strings inside a stored value.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Stored;

use UnexpectedValueException;

/**
 * Reads and changes the strings in a value that may be serialised, JSON, or one inside the other. It works on the
 * text, so it makes no objects from stored data, and every key and every other byte stays as it is.
 */
final class Strings {

	const MAX_DEPTH = 100;

	/**
	 * Passes each string through a function, and gives the value with what that function returned.
	 *
	 * @param string   $stored The value as it is stored.
	 * @param callable $visit  Takes a string and the keys that lead to it, and returns a string.
	 * @param string[] $path   The keys that lead to the value.
	 */
	public static function map( string $stored, callable $visit, array $path ): string {
		if ( count( $path ) > self::MAX_DEPTH ) {
			return $stored;
		}
		if ( is_serialized( $stored ) ) {
			try {
				$at = 0;
				return self::in_serialized( $stored, $at, $visit, $path ) . substr( $stored, $at );
			} catch ( UnexpectedValueException $damaged ) {
				return $stored;
			}
		}
		if ( self::is_json( $stored ) ) {
			return self::in_json( $stored, $visit, $path );
		}
		return preg_match( '//u', $stored ) ? $visit( $stored, $path ) : $stored;
	}

	/**
	 * Whether a text is a JSON list or object.
	 *
	 * @param string $text The text.
	 */
	public static function is_json( string $text ): bool {
		return preg_match( '/^\s*[[{]/', $text ) && is_array( json_decode( $text, true ) );
	}

	/**
	 * Rewrites the one serialised value that starts at a position.
	 *
	 * @param string   $text  The serialised text.
	 * @param int      $at    The position, which moves past the value.
	 * @param callable $visit As for `map`.
	 * @param string[] $path  The keys that lead to the value.
	 * @throws UnexpectedValueException If the text is damaged.
	 */
	private static function in_serialized( string $text, int &$at, callable $visit, array $path ): string {
		$start = $at;
		if ( count( $path ) > self::MAX_DEPTH ) {
			throw new UnexpectedValueException();
		}
		if ( 's' === ( $text[ $at ] ?? '' ) ) {
			$string = self::map( self::take_scalar( $text, $at ), $visit, $path );
			return 's:' . strlen( $string ) . ":\"$string\";";
		}
		if ( ! preg_match( '/\G(?:a|([OC]):\d+:"[^"]*"):(\d+):\{/', $text, $opener, 0, $at ) ) {
			self::take_scalar( $text, $at );
			return substr( $text, $start, $at - $start );
		}
		$at += strlen( $opener[0] );
		// A class that serialises itself has a format of its own, whose length is given in bytes.
		if ( 'C' === $opener[1] ) {
			$at += (int) $opener[2] + 1;
			return substr( $text, $start, $at - $start );
		}
		$result = $opener[0];
		for ( $left = (int) $opener[2]; $left > 0; $left-- ) {
			$key_at = $at;
			// The name of a private or protected property has a prefix that ends in a null byte.
			$key     = preg_replace( '/^.*\x00/s', '', self::take_scalar( $text, $at ) );
			$result .= substr( $text, $key_at, $at - $key_at );
			$result .= self::in_serialized( $text, $at, $visit, array( ...$path, $key ) );
		}
		if ( '}' !== ( $text[ $at++ ] ?? '' ) ) {
			throw new UnexpectedValueException();
		}
		return $result . '}';
	}

	/**
	 * Reads a serialised string, number, boolean, null, enum or reference.
	 *
	 * @param string $text The serialised text.
	 * @param int    $at   The position, which moves past the value.
	 * @throws UnexpectedValueException If the text is damaged.
	 */
	private static function take_scalar( string $text, int &$at ): string {
		if ( preg_match( '/\G(?|N();|[bidrR]:([^;]*);)/', $text, $match, 0, $at ) ) {
			$at += strlen( $match[0] );
			return $match[1];
		}
		if ( ! preg_match( '/\G[sE]:(\d{1,9}):"/', $text, $match, 0, $at ) || '";' !== substr( $text, $at + strlen( $match[0] ) + (int) $match[1], 2 ) ) {
			throw new UnexpectedValueException();
		}
		$string = (string) substr( $text, $at + strlen( $match[0] ), (int) $match[1] );
		$at    += strlen( $match[0] ) + strlen( $string ) + 2;
		return $string;
	}

	/**
	 * Rewrites the strings of valid JSON.
	 *
	 * @param string   $json  The JSON.
	 * @param callable $visit As for `map`.
	 * @param string[] $path  The keys that lead to the JSON.
	 */
	private static function in_json( string $json, callable $visit, array $path ): string {
		// For each open list the present index, and for each open object the present key.
		$keys    = array();
		$rewrite = static function ( array $token ) use ( &$keys, $json, $visit, $path ): string {
			$last = count( $keys ) - 1;
			if ( '[' === $token[0] || '{' === $token[0] ) {
				$keys[] = '[' === $token[0] ? 0 : '';
			} elseif ( ']' === $token[0] || '}' === $token[0] ) {
				array_pop( $keys );
			} elseif ( ',' === $token[0] ) {
				$keys[ $last ] = is_int( $keys[ $last ] ) ? $keys[ $last ] + 1 : '';
			} elseif ( isset( $token[2] ) ) {
				$keys[ $last ] = (string) json_decode( $token[1] );
			} else {
				$before = (string) json_decode( $token[1] );
				$after  = self::map( $before, $visit, array_merge( $path, array_map( 'strval', $keys ) ) );
				return $after === $before ? $token[0] : self::encode_like( $after, $json );
			}
			return $token[0];
		};
		return preg_replace_callback( '/("[^"\\\\]*+(?:\\\\.[^"\\\\]*+)*+")(\s*:)?|[][{},]/s', $rewrite, $json ) ?? $json;
	}

	/**
	 * Encodes a string with the escapes that the rest of the JSON has, so that an undo gives the first bytes again.
	 *
	 * @param string $text The string.
	 * @param string $json The JSON that it goes into.
	 */
	private static function encode_like( string $text, string $json ): string {
		$flags = ( preg_match( '~(?<!\\\\)/~', $json ) ? JSON_UNESCAPED_SLASHES : 0 )
			| ( preg_match( '/[\x80-\xff]/', $json ) ? JSON_UNESCAPED_UNICODE : 0 )
			| ( str_contains( $json, '\u003C' ) ? JSON_HEX_TAG : 0 )
			| ( str_contains( $json, '\u0026' ) ? JSON_HEX_AMP : 0 );
		return (string) wp_json_encode( $text, $flags );
	}
}

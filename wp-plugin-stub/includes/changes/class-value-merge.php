<?php
/**
 * Undoes a change inside a serialised or JSON value.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Changes;

use stdClass;
use UnexpectedValueException;

/**
 * Plugins keep many settings in one value. This puts back the keys that a change set, and keeps later edits of others.
 */
final class Value_Merge {

	const MAX_DEPTH = 64;

	/**
	 * The value that `$now` would have without the change.
	 *
	 * @param string $before The value before the change.
	 * @param string $after  The value after it.
	 * @param string $now    The value now.
	 * @return string|null Null if a key that the change set has changed since, or if the values have no keys.
	 */
	public static function revert( string $before, string $after, string $now ): ?string {
		$values = array_map( array( self::class, 'decode' ), array( $before, $after, $now ) );
		// The earlier value must survive decoding too. A JSON number that is too large for PHP would come back rounded.
		$encode = in_array( null, $values, true ) || ! self::encoder( $values[0], $before ) ? null : self::encoder( $values[2], $now );
		try {
			return $encode ? $encode( self::merge( $values[0], $values[1], $values[2], 0 ) ) : null;
		} catch ( UnexpectedValueException $conflict ) {
			return null;
		}
	}

	/**
	 * Reads a serialised array or a JSON value, without making objects of any plugin's class.
	 *
	 * @param string $text The stored value.
	 * @return array<mixed>|stdClass|null Null for any other value.
	 */
	public static function decode( string $text ) {
		if ( is_serialized( $text ) ) {
			// A damaged value gives a notice, and is then treated as plain text.
			set_error_handler( '__return_true' );
			$value = unserialize( $text, array( 'allowed_classes' => array( stdClass::class ) ) );
			restore_error_handler();
		} else {
			$value = json_decode( $text, false, self::MAX_DEPTH );
		}
		return self::has_keys( $value ) ? $value : null;
	}

	/**
	 * Finds a way to write values that gives this one back byte for byte, so that nothing else in it changes.
	 *
	 * @param mixed  $value The decoded value.
	 * @param string $text  The stored value.
	 */
	private static function encoder( $value, string $text ): ?callable {
		$encoders = array( 'serialize' );
		foreach ( array( 0, JSON_UNESCAPED_SLASHES, JSON_UNESCAPED_UNICODE, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE, JSON_UNESCAPED_SLASHES | JSON_HEX_TAG | JSON_HEX_AMP ) as $flags ) {
			$encoders[] = static fn( $any ) => json_encode( $any, $flags | JSON_PRESERVE_ZERO_FRACTION );
			$encoders[] = static fn( $any ) => json_encode( $any, $flags | JSON_PRESERVE_ZERO_FRACTION | JSON_PRETTY_PRINT );
		}
		foreach ( $encoders as $encode ) {
			if ( $encode( $value ) === $text ) {
				return $encode;
			}
		}
		return null;
	}

	/**
	 * Reverts one level.
	 *
	 * @param mixed $before The value before the change.
	 * @param mixed $after  The value after it.
	 * @param mixed $now    The value now.
	 * @param int   $depth  The level.
	 * @return mixed
	 * @throws UnexpectedValueException If the same key has changed since.
	 */
	private static function merge( $before, $after, $now, int $depth ) {
		if ( serialize( $before ) === serialize( $after ) ) {
			return $now;
		}
		if ( serialize( $now ) === serialize( $after ) ) {
			return $before;
		}
		$sides = array( $before, $after, $now );
		if ( $depth > self::MAX_DEPTH || count( array_filter( $sides, array( self::class, 'has_keys' ) ) ) < 3 || ! self::keys_are_stable( $sides ) ) {
			throw new UnexpectedValueException();
		}

		list( $old, $new, $merged ) = array_map( static fn( $side ): array => (array) $side, $sides );
		foreach ( array_keys( $old + $new ) as $key ) {
			// Whether the key exists before the change, after it, and now.
			$has = array( array_key_exists( $key, $old ), array_key_exists( $key, $new ), array_key_exists( $key, $merged ) );
			if ( array( true, true, true ) === $has ) {
				$merged[ $key ] = self::merge( $old[ $key ], $new[ $key ], $merged[ $key ], $depth + 1 );
			} elseif ( array( true, false, false ) === $has ) {
				$merged[ $key ] = $old[ $key ];
			} elseif ( array( false, true, true ) === $has && serialize( $new[ $key ] ) === serialize( $merged[ $key ] ) ) {
				unset( $merged[ $key ] );
			} elseif ( array( true, true, false ) !== $has || serialize( $old[ $key ] ) !== serialize( $new[ $key ] ) ) {
				throw new UnexpectedValueException();
			}
		}
		return is_object( $now ) ? (object) $merged : $merged;
	}

	/**
	 * Whether each key means the same item in all three values. The items of a list may have moved, so a list passes
	 * only if each index still has the item with the same `id`.
	 *
	 * @param array<mixed> $sides The three values.
	 */
	private static function keys_are_stable( array $sides ): bool {
		if ( ! array_filter( $sides, static fn( $side ): bool => is_array( $side ) && array_key_exists( 0, $side ) ) ) {
			return true;
		}
		$id_of = static fn( $item ) => self::has_keys( $item ) ? ( (array) $item )['id'] ?? null : null;
		$ids   = array_map( static fn( $side ): array => array_map( $id_of, (array) $side ), $sides );
		return ! in_array( null, $ids[0], true ) && $ids[0] === $ids[1] && array_slice( $ids[2], 0, count( $ids[0] ), true ) === $ids[0];
	}

	/**
	 * Whether a value is an array or a plain object.
	 *
	 * @param mixed $value The value.
	 */
	private static function has_keys( $value ): bool {
		return is_array( $value ) || $value instanceof stdClass;
	}
}

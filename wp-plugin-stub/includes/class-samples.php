<?php
/**
 * Made-up input.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use Generator;

/**
 * Makes up inputs that differ in the ways that permission callbacks care about.
 */
final class Samples {

	const MAX_SAMPLES = 8;
	const MAX_DEPTH   = 3;

	/**
	 * Gives the required properties alone, and then all of them: about a missing object, about the user's own ID, and
	 * with each further choice of an enum.
	 *
	 * @param array<string, mixed> $schema     An input schema.
	 * @param int                  $missing_id An ID that nothing has.
	 * @return Generator<mixed>
	 */
	public static function of( array $schema, int $missing_id ): Generator {
		if ( isset( $schema['properties'] ) ) {
			yield self::value( array( 'properties' => self::required( $schema ) ), $missing_id, 0, 0 );
		}
		$previous = self::value( $schema, $missing_id, 0, 0 );
		yield $previous;

		for ( $turn = 1; $turn < self::MAX_SAMPLES; $turn++ ) {
			$sample = self::value( $schema, get_current_user_id(), $turn, 0 );
			if ( $sample === $previous ) {
				return;
			}
			yield $sample;
			$previous = $sample;
		}
	}

	/**
	 * An object's required properties, in either of WordPress's notations.
	 *
	 * @param array<string, mixed> $schema The object's schema.
	 * @return array<string, mixed>
	 */
	private static function required( array $schema ): array {
		$listed = (array) ( $schema['required'] ?? array() );
		return array_filter(
			(array) $schema['properties'],
			static fn( $property, $key ): bool => in_array( $key, $listed, true ) || true === ( ( (array) $property )['required'] ?? null ),
			ARRAY_FILTER_USE_BOTH
		);
	}

	/**
	 * Makes up one value.
	 *
	 * @param mixed $schema Its schema, however malformed.
	 * @param int   $id     What to use for numbers and text.
	 * @param int   $turn   Which of several choices to take. The last one repeats.
	 * @param int   $depth  How deep in the input it is.
	 * @return mixed
	 */
	private static function value( $schema, int $id, int $turn, int $depth ) {
		$schema = is_array( $schema ) ? $schema : array();
		$pick   = static fn( array $choices ) => array_values( $choices )[ min( $turn, count( $choices ) - 1 ) ];
		if ( is_array( $schema['enum'] ?? null ) && $schema['enum'] ) {
			return $pick( $schema['enum'] );
		}

		$inner = static fn( $child ) => self::value( $child, $id, $turn, $depth + 1 );
		$types = (array) ( $schema['type'] ?? array() );
		if ( isset( $schema['properties'] ) || in_array( 'object', $types, true ) ) {
			return $depth < self::MAX_DEPTH ? array_map( $inner, (array) ( $schema['properties'] ?? array() ) ) : array();
		}
		if ( in_array( 'array', $types, true ) ) {
			return $depth < self::MAX_DEPTH ? array( $inner( $schema['items'] ?? null ) ) : array();
		}
		if ( in_array( 'boolean', $types, true ) ) {
			return $pick( array( false, true ) );
		}
		return in_array( 'string', $types, true ) ? (string) $id : $id;
	}
}

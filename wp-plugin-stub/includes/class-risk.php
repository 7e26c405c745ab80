<?php
/**
 * Writes that can take over a site, take it down, or move money.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

/**
 * The adapter's test of a write's risk. risk-rules.json is generated from the adapter's own table.
 */
final class Risk {

	const MAX_DESCRIPTION = 600;
	const MAX_DEPTH       = 3;

	/**
	 * Says why a write counts as destructive although it may delete nothing.
	 *
	 * @param string $name         The ability's name.
	 * @param string $description  Its description.
	 * @param mixed  $input_schema Its input schema.
	 * @return string|null Null for a plain write.
	 */
	public static function of( string $name, string $description, $input_schema ): ?string {
		static $table = null;

		$table ??= wp_json_file_decode( __DIR__ . '/risk-rules.json', array( 'associative' => true ) );
		$matches = static fn( string $pattern, string $text ): bool => 1 === preg_match( "~$pattern~", $text );
		if ( $matches( $table['only_looks'], self::split( basename( $name ), ' ' ) ) ) {
			return null;
		}
		$texts = array(
			'name'        => self::subject( $name ),
			'description' => (string) preg_replace( '/\s+/', ' ', strtolower( mb_substr( trim( $description ), 0, self::MAX_DESCRIPTION ) ) ),
			'input'       => implode( ' ', self::property_names( $input_schema, 0, '' ) ),
		);
		foreach ( $table['rules'] as $rule ) {
			foreach ( array_intersect_key( $texts, $rule ) as $key => $text ) {
				if ( ! $matches( $rule[ $key ], $text ) ) {
					continue 2;
				}
			}
			if ( ! isset( $rule['except'] ) || ! $matches( $rule['except'], $texts['name'] ) ) {
				return $rule['reason'];
			}
		}
		return null;
	}

	/**
	 * The words of a name. A namespace can be the noun, as in `users/create`. One such as `acme-theme` is only a brand.
	 *
	 * @param string $name The ability's name.
	 */
	public static function subject( string $name ): string {
		$space = basename( dirname( $name ) );
		$words = (string) preg_replace( '/ v\d+$/', '', self::split( basename( $name ), ' ' ) );
		return preg_match( '/^[a-z]+s$|^(db|database|cron)$/', $space ) || false === strpos( $words, ' ' ) ? self::split( $space, ' ' ) . " $words" : $words;
	}

	/**
	 * The names of a schema's properties. A nested one starts with a dot.
	 *
	 * @param mixed  $schema The schema.
	 * @param int    $depth  How deep it lies.
	 * @param string $prefix What its names start with.
	 * @return string[]
	 */
	private static function property_names( $schema, int $depth, string $prefix ): array {
		if ( $depth > self::MAX_DEPTH ) {
			return array();
		}
		$schema = (array) $schema;
		$names  = array();
		foreach ( (array) ( $schema['properties'] ?? array() ) as $key => $child ) {
			array_push( $names, $prefix . self::split( (string) $key, '_' ), ...self::property_names( $child, $depth + 1, '.' ) );
		}
		foreach ( array( 'items', 'oneOf', 'anyOf', 'allOf' ) as $keyword ) {
			$parts = (array) ( $schema[ $keyword ] ?? array() );
			foreach ( wp_is_numeric_array( $parts ) ? $parts : array( $parts ) as $part ) {
				$names = array_merge( $names, self::property_names( $part, $depth + 1, $prefix ) );
			}
		}
		return $names;
	}

	/**
	 * Splits a name into lower-case words.
	 *
	 * @param string $text      The name.
	 * @param string $separator What goes between the words.
	 */
	private static function split( string $text, string $separator ): string {
		return (string) preg_replace( '/[^a-z0-9]+/', $separator, strtolower( (string) preg_replace( '/([a-z])([A-Z])/', '$1-$2', $text ) ) );
	}
}

<?php
/**
 * The adapter's own abilities.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

/**
 * The `wp/*` abilities, from a file that is generated from the adapter's source. They use the ordinary REST API, so
 * only the adapter can enforce their switches.
 */
final class Built_Ins {

	/**
	 * The labels of their groups, by slug.
	 *
	 * @return array<string, string>
	 */
	public static function groups(): array {
		return self::read()['groups'];
	}

	/**
	 * The abilities, by name.
	 *
	 * @return array<string, array<string, mixed>>
	 */
	public static function abilities(): array {
		$is_offered = static fn( array $ability ): bool => empty( $ability['needs_documents'] ) || Packs\Packs::all( 'documents' );
		return array_column( array_filter( self::read()['abilities'], $is_offered ), null, 'name' );
	}

	/**
	 * Reads the file, once.
	 *
	 * @return array<string, mixed>
	 */
	private static function read(): array {
		static $file = null;
		$file      ??= wp_json_file_decode( __DIR__ . '/built-ins.json', array( 'associative' => true ) );
		return $file;
	}
}

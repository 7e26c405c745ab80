<?php
/**
 * Keeps passwords and keys out of recordings.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use WP_Abilities_Companion\Packs\Packs;

/**
 * A password or key that gives access to the site is recorded only as a fingerprint. That shows whether it has
 * changed, and cannot bring it back.
 */
final class Credentials {

	const MARK = "\0withheld:";

	/** In a table or a user's field that no pack describes, a value with such a name may give access. */
	const NAME = '/(pass(word|wd|phrase)|secret|(api|access|auth|private|consumer)_?key|(access|refresh|auth|api|session)_?tokens?|(recovery|backup)_codes|totp_key)(_hash)?$/i';

	/**
	 * A row with each credential replaced by its fingerprint.
	 *
	 * @param string                      $table The table's full name.
	 * @param array<string, ?string>|null $row   The row.
	 * @return array<string, ?string>|null
	 */
	public static function withhold( string $table, ?array $row ): ?array {
		foreach ( $row ? self::columns( $table, $row ) : array() as $column ) {
			if ( '' !== ( $row[ $column ] ?? '' ) && ! self::is_withheld( $row[ $column ] ) ) {
				$row[ $column ] = self::MARK . wp_hash( $row[ $column ] );
			}
		}
		return $row;
	}

	/**
	 * Whether a recorded value is a fingerprint.
	 *
	 * @param ?string $value The value.
	 */
	public static function is_withheld( ?string $value ): bool {
		return str_starts_with( (string) $value, self::MARK );
	}

	/**
	 * Whether a value in the database is the one that was recorded.
	 *
	 * @param ?string $recorded The recorded value or fingerprint.
	 * @param ?string $stored   The value in the database.
	 */
	public static function is_same( ?string $recorded, ?string $stored ): bool {
		return $recorded === $stored || ( self::is_withheld( $recorded ) && self::MARK . wp_hash( (string) $stored ) === $recorded );
	}

	/**
	 * The columns of a row that hold credentials.
	 *
	 * @param string                 $table The table's full name.
	 * @param array<string, ?string> $row   The row.
	 * @return string[]
	 */
	private static function columns( string $table, array $row ): array {
		global $wpdb;
		$columns = Packs::columns( 'credentials', $table, $row );
		if ( $table === $wpdb->usermeta && preg_match( self::NAME, (string) $row['meta_key'] ) ) {
			return array( 'meta_value' );
		}
		return $columns || Packs::for_table( 'records', $table ) ? $columns : preg_grep( self::NAME, array_keys( $row ) );
	}
}

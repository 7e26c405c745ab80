<?php
/**
 * What an ability does to a site.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

/**
 * The adapter's rule for telling reads, writes and destructive abilities apart. The two must agree.
 */
final class Effect {

	const READ        = 'read';
	const WRITE       = 'write';
	const DESTRUCTIVE = 'destructive';

	const DESTRUCTIVE_WORDS = array( 'delete', 'destroy', 'discard', 'drop', 'erase', 'prune', 'purge', 'remove', 'revoke', 'trash', 'truncate', 'uninstall', 'wipe' );

	/**
	 * These destroy data in one ability and a cache in the next: they count only if the author is silent.
	 */
	const DOUBTFUL_WORDS = array( 'clean', 'cleanup', 'clear', 'empty', 'flush', 'reset' );

	/**
	 * Finds an ability's effect. A guess from the name only ever raises it.
	 *
	 * @param string               $name        The ability's name.
	 * @param array<string, mixed> $annotations Its annotations.
	 */
	public static function of( string $name, array $annotations ): string {
		$declared    = static fn( string $key ): ?bool => self::flag( $annotations[ $key ] ?? null );
		$destructive = $declared( 'destructive' ) ?? $declared( 'destructiveHint' );
		if ( $destructive || $declared( 'dangerous' ) ) {
			return self::DESTRUCTIVE;
		}
		if ( $declared( 'readonly' ) ?? $declared( 'readOnlyHint' ) ) {
			return self::READ;
		}
		$signs = array_merge( self::DESTRUCTIVE_WORDS, null === $destructive ? self::DOUBTFUL_WORDS : array() );
		$words = preg_split( '~[-/]~', (string) strstr( $name, '/' ) );
		return array_intersect( $words, $signs ) ? self::DESTRUCTIVE : self::WRITE;
	}

	/**
	 * Reads a flag as authors write it.
	 *
	 * @param mixed $value Such as true, 1 or "true".
	 * @return bool|null Null if it is not declared.
	 */
	public static function flag( $value ): ?bool {
		return rest_is_boolean( $value ) ? rest_sanitize_boolean( $value ) : null;
	}
}

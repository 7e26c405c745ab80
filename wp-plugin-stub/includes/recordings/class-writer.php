<?php
/**
 * Who makes a change.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

/**
 * The current user, as a recording remembers them.
 */
final class Writer {

	/** Stands among the capabilities for a network's super admin, who has all of them. */
	const SUPER_ADMIN = '*';

	/**
	 * The id of the application password in use, or an empty string for any other way to sign in.
	 */
	public static function credential(): string {
		return (string) rest_get_authenticated_app_password();
	}

	/**
	 * Whether a stored recording was made by the current user with the current credential.
	 *
	 * @param array<string, ?string> $recording A row of the store.
	 */
	public static function made( array $recording ): bool {
		return get_current_user_id() === (int) $recording['user_id'] && self::credential() === $recording['credential'];
	}

	/**
	 * The current user's capabilities. WordPress lists the names of roles and old user levels among them, and we do not.
	 *
	 * @return string[]
	 */
	public static function capabilities(): array {
		if ( is_multisite() && is_super_admin() ) {
			return array( self::SUPER_ADMIN );
		}
		$names = array_map( 'strval', array_keys( array_filter( wp_get_current_user()->allcaps ) ) );
		return array_values( preg_grep( '/^level_\d+$/', array_diff( $names, array_keys( wp_roles()->roles ) ), PREG_GREP_INVERT ) );
	}
}

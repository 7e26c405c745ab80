<?php
/**
 * The data that a search of stored text leaves out.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Stored;

use WP_Abilities_Companion\Packs\Packs;

/**
 * Tells by its name what holds secrets, code, or people's data. Such a value is dropped before it is compared with a
 * search, so no answer depends on it.
 */
final class Exclusions {

	const SECRET = '/passw|passphrase|passcode|secret|(api|access|auth|consumer|encryption|licen[cs]e|private)key|token|credential|(^|_)((smtp|imap|s?ftp|db)?(pass|pwd)|pw|pin|salts?|keys?|o?auth|authorization|bearer|nonce|licen[cs]e|signature|hash|sessions?|cookies?|private|webhooks?|dsn|jwt|otp|totp|iban|ssn|sk)(_|$)/';
	const CODE   = '/wpcode|(^|_)(css|scss|js|javascript|scripts?|php|snippets?|regex|sql|(?<!post_|postal_|zip_|area_|country_)code)(_|$)/';
	/**
	 * Names of visitors' submissions, and of plugins' logs, caches and queues.
	 */
	const RECORDS = '/(^|_)(logs?|backups?|cached?|transients?|debug|queues?|entry|entries|submissions?|subscribers?|leads)(_|$)/';
	/**
	 * Words that mean such records only in an option, a post type or a hidden meta key. A custom field that a person has
	 * made, such as `company_history`, is ordinary text.
	 */
	const PLUGIN_RECORDS = '/(^|_)(history|customers?(?!_service|_support|_care)|users|orders|billing)(_|$)/';
	/**
	 * Words that mean people's data in the name of a post type that has no public pages.
	 */
	const RECORD_TYPES = '/(^|_)(order|refund|payment|invoice|transaction|subscription|donation|booking|reservation|appointment|attendees?|applicant|application|user|member|lead|sub|inbound|feedback|messages?|e?mails?|inquiry|enquiry|request|response|action|task)s?(_|$)/';

	/**
	 * Whether a key inside a value names a secret or code.
	 *
	 * @param string $key The key.
	 */
	public static function hides_key( string $key ): bool {
		$words = self::words( $key );
		return preg_match( self::SECRET, $words ) || preg_match( self::CODE, $words );
	}

	/**
	 * Whether a row of meta or an option is left out.
	 *
	 * @param string $table  The table.
	 * @param string $column The column that holds its name.
	 * @param string $name   Its name.
	 */
	public static function hides_row( string $table, string $column, string $name ): bool {
		$row = array( $column => $name );
		return self::hides_key( $name )
			|| preg_match( self::RECORDS, self::words( $name ) )
			|| ( ( 'meta_key' !== $column || str_starts_with( $name, '_' ) ) && preg_match( self::PLUGIN_RECORDS, self::words( $name ) ) )
			|| Packs::is_bookkeeping( $table, $row )
			|| Packs::for_row( 'credentials', $table, $row )
			|| Packs::covers( 'incidental', $table, $row )
			|| Packs::covers( 'unsearched', $table, $row );
	}

	/**
	 * Whether all the posts of a type are left out.
	 *
	 * @param \WP_Post_Type $type The type.
	 */
	public static function hides_type( \WP_Post_Type $type ): bool {
		global $wpdb;
		if ( $type->_builtin ) {
			return ! in_array( $type->name, array( 'post', 'page', 'attachment', 'wp_block' ), true );
		}
		// Nobody can add an item of a type that only collects what visitors send.
		$collects = in_array( $type->cap->create_posts ?? '', array( 'do_not_allow', false ), true );
		return self::hides_row( $wpdb->posts, 'post_type', $type->name )
			|| ( ! is_post_type_viewable( $type ) && ( $collects || preg_match( self::RECORD_TYPES, self::words( $type->name ) ) ) );
	}

	/**
	 * A name in lower case, with an underscore between its words.
	 *
	 * @param string $name The name, in any style.
	 */
	private static function words( string $name ): string {
		return strtolower( (string) preg_replace( '/(?<=[a-z])(?=[A-Z\d])|[^A-Za-z\d]+/', '_', $name ) );
	}
}

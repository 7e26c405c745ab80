<?php
/**
 * Takes back a plain write that destroyed data.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use WP_Abilities_Companion\Changes\Restore;
use WP_Abilities_Companion\Packs\Packs;
use WP_Abilities_Companion\Summaries\Summary;
use WP_Error;

/**
 * An ability may declare that it is not destructive, and yet delete posts. The recording shows what it really did.
 */
final class Data_Guard {

	const OPTION    = 'wp_abilities_companion_destructive';
	const MAX_NAMES = 1000;

	/**
	 * The abilities that have destroyed data in a plain write.
	 *
	 * @return string[]
	 */
	public static function names(): array {
		return array_values( array_filter( (array) ( get_option( self::OPTION )['abilities'] ?? array() ), 'is_string' ) );
	}

	/**
	 * Keeps the name of such an ability, unless a pack says for which inputs it destroys.
	 *
	 * @param string $ability Its name.
	 */
	public static function remember( string $ability ): void {
		$names = self::names();
		$known = array_merge( $names, array_column( Packs::all( 'destroys' ), 'ability' ) );
		if ( '' !== $ability && ! in_array( $ability, $known, true ) && count( $names ) < self::MAX_NAMES ) {
			$value = array(
				'version'   => 1,
				'abilities' => array_merge( $names, array( $ability ) ),
			);
			update_option( self::OPTION, $value, false );
		}
	}

	/**
	 * Puts back all that a request changed, if that leaves no trace of it.
	 *
	 * @param Recording $recording The request.
	 * @param Summary   $summary   What it did.
	 * @return WP_Error|null The answer to give in place of its own, or null if the request stands.
	 */
	public static function take_back( Recording $recording, Summary $summary ): ?WP_Error {
		$recording->without( static fn() => self::remember( $recording->header->ability ) );
		if ( $summary->cannot_undo || $summary->outside || $recording->is_in_transaction() ) {
			return null;
		}
		// Unlike the stored rows, those in the log still hold passwords. So a user whom the request deleted can still sign in.
		$changes = Row_Log::join( $recording->log->changes );
		if ( 'restored' !== $recording->without( static fn() => ( new Restore() )->run( $changes, $summary->caches ) )->status ) {
			return null;
		}
		$recording->log->changes = array();
		return new WP_Error(
			'would_destroy_data',
			/* translators: %s: a list such as "3 variations of Rope". */
			sprintf( __( 'This write would destroy %s. It was taken back, so nothing has changed.', 'wp-abilities-companion' ), implode( ', ', $summary->losses() ) ),
			array(
				'status'    => 409,
				'destroyed' => $summary->losses(),
			)
		);
	}
}

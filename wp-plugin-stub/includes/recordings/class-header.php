<?php
/**
 * The header that asks for a recording.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

/**
 * Says which step of which change a request belongs to.
 */
final class Header {

	const REQUEST = 'X-WP-Abilities-Record';
	const ANSWER  = 'X-WP-Abilities-Recorded';

	/** The pattern of a change's id. */
	const ID = '[a-z0-9_-]{1,64}';

	public string $change;
	public int $step;
	public string $ability;
	public string $client;

	/** Whether to take the request back if it destroys records. */
	public bool $keep_data = false;

	/** The change that this one undoes, or an empty string. */
	public string $undoes = '';

	/**
	 * Reads the header's value. Gives null if it is not valid.
	 *
	 * @param string $value Percent-encoded JSON.
	 */
	public static function parse( string $value ): ?self {
		$fields = json_decode( rawurldecode( $value ), true, 8 );
		$step   = $fields['step'] ?? null;
		if ( ! self::is_id( $fields['change'] ?? null ) || ! is_int( $step ) || $step < 0 || $step > 2147483647 ) {
			return null;
		}
		$text              = static fn( string $name ): string => is_string( $fields[ $name ] ?? null ) ? Text::cut( $fields[ $name ], 190 ) : '';
		$header            = new self();
		$header->change    = $fields['change'];
		$header->step      = $step;
		$header->ability   = $text( 'ability' );
		$header->client    = $text( 'client' );
		$header->keep_data = ! empty( $fields['keep_data'] );
		$header->undoes    = self::is_id( $fields['undoes'] ?? null ) ? $fields['undoes'] : '';
		return $header;
	}

	/**
	 * Starts a new change, for an undo that no adapter has named.
	 *
	 * @param string $client Where the undo was asked for.
	 */
	public static function for_undo( string $client ): self {
		$header          = new self();
		$header->change  = 'ch' . bin2hex( random_bytes( 5 ) );
		$header->step    = 0;
		$header->ability = 'wp/undo-change';
		$header->client  = $client;
		return $header;
	}

	/**
	 * Whether a value can be the id of a change.
	 *
	 * @param mixed $value The value.
	 */
	public static function is_id( $value ): bool {
		return is_string( $value ) && preg_match( '/^' . self::ID . '$/D', $value );
	}
}

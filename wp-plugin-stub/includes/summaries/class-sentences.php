<?php
/**
 * A summary in the owner's words.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Summaries;

use WP_Abilities_Companion\Recordings\Text;

/**
 * Writes sentences such as "Deleted 3 variations of Rope. Sent 1 email."
 */
final class Sentences {

	/** Leaves room under 80 tokens for a last sentence that counts what was left out. */
	const MAX_TOKENS = 62;

	const MAX_CODE_SENTENCES = 3;

	/**
	 * The sentences. What cannot be taken back always has room, and so has the most serious change.
	 *
	 * @param Summary $summary The facts.
	 * @return string[]
	 */
	public static function of( Summary $summary ): array {
		$groups = array_values( $summary->groups );
		$rank   = static fn( array $group ): array => array( ! $group['destroys'], 'rows' === $group['type'], 'option' === $group['type'], array_search( $group['verb'], Tally::VERBS, true ) );
		usort( $groups, static fn( array $one, array $other ): int => $rank( $one ) <=> $rank( $other ) );

		$outside   = self::outside( $summary );
		$room      = self::MAX_TOKENS - Text::tokens( implode( ' ', $outside ) );
		$sentences = array();
		foreach ( $groups as $at => $group ) {
			$sentence = self::sentence( $group, true );
			$sentence = Text::tokens( $sentence ) > $room ? self::sentence( $group, false ) : $sentence;
			$room    -= Text::tokens( $sentence );
			if ( $room < 0 && $sentences ) {
				$rest = count( $groups ) - $at;
				/* translators: %d: a number. */
				$sentences[] = sprintf( _n( 'Made %d more kind of change.', 'Made %d more kinds of change.', $rest, 'wp-abilities-companion' ), $rest );
				break;
			}
			$sentences[] = $sentence;
		}
		if ( ! empty( $summary->counts['unknown'] ) ) {
			$sentences[] = __( 'What a request changed is not known.', 'wp-abilities-companion' );
		} elseif ( ! $groups && ! $summary->code ) {
			$sentences[] = $summary->changed ? __( 'Changed only incidental data, such as revisions.', 'wp-abilities-companion' ) : __( 'Changed no content or settings.', 'wp-abilities-companion' );
		}
		return array_merge( $sentences, $outside );
	}

	/**
	 * The things of a group, such as `page "About"` or `3 variations of Rope`.
	 *
	 * @param array<string, mixed> $group       The group.
	 * @param bool                 $with_titles False gives the shortest form.
	 */
	public static function things( array $group, bool $with_titles = true ): string {
		$count = count( $group['titles'] ) + $group['rows'];
		$words = $count < 0 ? $group['many'] : "$count " . ( 1 === $count ? $group['one'] : $group['many'] );
		if ( 'rows' === $group['type'] ) {
			/* translators: 1: such as "3 rows", 2: the name of a database table. */
			return sprintf( __( '%1$s in %2$s', 'wp-abilities-companion' ), $words, $group['table'] ?: __( 'the database', 'wp-abilities-companion' ) );
		}
		if ( ! $with_titles ) {
			return $words;
		}
		if ( '' !== $group['parent'] ) {
			/* translators: 1: such as "3 variations", 2: a title. */
			return sprintf( __( '%1$s of %2$s', 'wp-abilities-companion' ), $words, $group['parent'] );
		}
		$name  = static fn( $id, string $title ): string => '' === $title ? (string) $id : "\"$title\"";
		$names = implode( ', ', array_map( $name, array_slice( array_keys( $group['titles'] ), 0, 3 ), array_slice( $group['titles'], 0, 3 ) ) );
		if ( 1 === $count ) {
			return "{$group['one']} $names";
		}
		return $count > 3 || strlen( $names ) > 100 ? $words : "{$group['many']} $names";
	}

	/**
	 * The sentence for one group.
	 *
	 * @param array<string, mixed> $group   The group.
	 * @param bool                 $in_full False leaves out titles and fields.
	 */
	private static function sentence( array $group, bool $in_full ): string {
		/* translators: %s: things, such as "3 pages". */
		$patterns = array(
			'deleted'  => __( 'Deleted %s.', 'wp-abilities-companion' ),
			'created'  => __( 'Created %s.', 'wp-abilities-companion' ),
			'restored' => __( 'Brought back %s.', 'wp-abilities-companion' ),
			'trashed'  => __( 'Moved %s to the trash.', 'wp-abilities-companion' ),
			'changed'  => __( 'Changed %s.', 'wp-abilities-companion' ),
			'saved'    => __( 'Saved %s with the same values.', 'wp-abilities-companion' ),
		);
		$fields   = $in_full ? array_keys( array_filter( $group['fields'] ) ?: $group['fields'] ) : array();
		$list     = implode( ', ', array_slice( $fields, 0, 4 ) ) . ( count( $fields ) > 4 ? ', …' : '' );
		return sprintf( $patterns[ $group['verb'] ], self::things( $group, $in_full ) . ( $fields ? " ($list)" : '' ) );
	}

	/**
	 * The sentences for what happened outside the database.
	 *
	 * @param Summary $summary The facts.
	 * @return string[]
	 */
	private static function outside( Summary $summary ): array {
		$emails   = $summary->counts['emails'] ?? 0;
		$files    = $summary->counts['files'] ?? 0;
		$requests = array_sum( $summary->requests );
		$hosts    = 1 === count( $summary->requests ) ? Secrets::mask( (string) array_key_first( $summary->requests ), 32 ) : '';
		/* translators: %d: a number, %s: a host's name. */
		$sentences = array(
			$emails ? sprintf( _n( 'Sent %d email.', 'Sent %d emails.', $emails, 'wp-abilities-companion' ), $emails ) : '',
			$requests ? sprintf( _n( 'Sent %1$d request to %2$s.', 'Sent %1$d requests to %2$s.', $requests, 'wp-abilities-companion' ), $requests, $hosts ?: __( 'other servers', 'wp-abilities-companion' ) ) : '',
			$files ? sprintf( _n( 'Deleted %d file.', 'Deleted %d files.', $files, 'wp-abilities-companion' ), $files ) : '',
		);
		$more      = count( $summary->code ) - self::MAX_CODE_SENTENCES;
		/* translators: %d: a number. */
		$rest = $more > 0 ? sprintf( _n( 'Made %d more change to plugins or themes.', 'Made %d more changes to plugins or themes.', $more, 'wp-abilities-companion' ), $more ) : '';
		return array_values( array_filter( array( ...array_slice( $summary->code, 0, self::MAX_CODE_SENTENCES ), $rest, ...$sentences ) ) );
	}
}

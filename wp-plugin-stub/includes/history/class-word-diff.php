<?php
/**
 * Marks the words that changed.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\History;

use Text_Diff;
use Text_Diff_Op_copy;
use WP_Abilities_Companion\Summaries\Secrets;

/**
 * Shows two texts as one, with removed and added words marked and long unchanged parts left out.
 */
final class Word_Diff {

	/** Comparing takes time in proportion to the square of this. A longer difference is shown as one replacement. */
	const MAX_PIECES = 3000;

	/** How many pieces of unchanged text stay on each side of a change. A word, a space and a tag are one piece each. */
	const CONTEXT = 16;

	/**
	 * The marked text as safe HTML.
	 *
	 * @param string $before The text before.
	 * @param string $after  The text after.
	 * @param int    $limit  Roughly the most pieces to show.
	 */
	public static function html( string $before, string $after, int $limit ): string {
		$html = '';
		$runs = self::runs( self::pieces( $before ), self::pieces( $after ) );
		foreach ( $runs as $at => list( $tag, $pieces ) ) {
			if ( $limit <= 0 ) {
				return "$html …";
			}
			$head = $tag ? $limit : ( $at > 0 ? self::CONTEXT : 0 );
			$tail = $tag || count( $runs ) - 1 === $at ? 0 : self::CONTEXT;
			if ( count( $pieces ) > $head + $tail ) {
				array_splice( $pieces, $head, count( $pieces ) - $head - $tail, ' … ' );
			}
			// What was removed does not use up the room for what replaced it.
			$limit -= 'del' === $tag ? 1 : count( $pieces );
			// esc_html() would show a stored `&amp;` as `&`.
			$text  = htmlspecialchars( implode( '', $pieces ), ENT_QUOTES | ENT_SUBSTITUTE, 'UTF-8' );
			$html .= $tag ? "<$tag>$text</$tag>" : $text;
		}
		return $html;
	}

	/**
	 * Splits a text into words, spaces and tags. Block delimiters without attributes tell an owner nothing, and are left out.
	 *
	 * @param string $text The text.
	 * @return string[]
	 */
	private static function pieces( string $text ): array {
		$text = preg_replace( array( '~<!-- /?wp:[a-z0-9/-]+ -->~', '/\s+/' ), array( '', ' ' ), Secrets::without_keys( $text ) );
		return preg_split( '/( |<[^<>]{1,20}>)/', trim( $text ), 100000, PREG_SPLIT_DELIM_CAPTURE | PREG_SPLIT_NO_EMPTY );
	}

	/**
	 * Compares two lists of pieces.
	 *
	 * @param string[] $old The pieces before.
	 * @param string[] $new The pieces after.
	 * @return array<int, array{string, string[]}> Runs of pieces, each with `del`, `ins` or an empty string.
	 */
	private static function runs( array $old, array $new ): array {
		$start = self::common_length( $old, $new );
		$first = array_splice( $old, 0, $start );
		$new   = array_slice( $new, $start );
		$end   = self::common_length( array_reverse( $old ), array_reverse( $new ) );
		$last  = array_splice( $old, count( $old ) - $end );
		$new   = array_slice( $new, 0, count( $new ) - $end );

		$runs = array( array( '', $first ) );
		if ( count( $old ) + count( $new ) > self::MAX_PIECES ) {
			array_push( $runs, array( 'del', $old ), array( 'ins', $new ) );
		} else {
			require_once ABSPATH . WPINC . '/wp-diff.php';
			$removed = array();
			$added   = array();
			foreach ( ( new Text_Diff( 'native', array( $old, $new ) ) )->getDiff() as $edit ) {
				// A space between two changed words belongs to the change, so that a new phrase reads as one.
				if ( $edit instanceof Text_Diff_Op_copy && array( ' ' ) !== $edit->orig ) {
					array_push( $runs, array( 'del', $removed ), array( 'ins', $added ), array( '', $edit->orig ) );
					list( $removed, $added ) = array( array(), array() );
				} else {
					array_push( $removed, ...( $edit->orig ?: array() ) );
					array_push( $added, ...( $edit->final ?: array() ) );
				}
			}
			array_push( $runs, array( 'del', $removed ), array( 'ins', $added ) );
		}
		return array_values( array_filter( array( ...$runs, array( '', $last ) ), static fn( array $run ): bool => (bool) $run[1] ) );
	}

	/**
	 * How many pieces two lists share at their start.
	 *
	 * @param string[] $one   One list.
	 * @param string[] $other The other.
	 */
	private static function common_length( array $one, array $other ): int {
		return array_key_first( array_diff_assoc( $one, $other ) ) ?? count( $one );
	}
}

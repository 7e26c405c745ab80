<?php
/**
 * The outcome of an undo, for a person.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\History;

use WP_Abilities_Companion\Changes\Change;
use WP_Abilities_Companion\Changes\Result;
use WP_Abilities_Companion\Changes\Step;
use WP_Abilities_Companion\Changes\Undo;
use WP_Abilities_Companion\Summaries\Sentences;

/**
 * Undoes, or tries in a dry run, the steps of a change that still stand.
 */
final class Report {

	/** How many steps were restored, or would be. */
	public int $restored = 0;

	/** @var string[] Each step that was not, with the reason. */
	public array $problems = array();

	/** @var string[] What the undo does not take back. */
	public array $notes = array();

	/** The undo's own id, if it restored anything. */
	public ?string $undo_id;

	/**
	 * Constructor.
	 *
	 * @param Change $change  The change.
	 * @param string $client  Where the undo was asked for.
	 * @param bool   $dry_run Whether to change nothing.
	 */
	public function __construct( Change $change, string $client, bool $dry_run ) {
		$standing = array_filter( $change->changed_steps(), static fn( Step $step ): bool => ! $step->undone_by() );
		$numbers  = array_keys( $standing ) ?: array( array_key_first( $change->changed_steps() ?: $change->steps ) );
		$undo     = new Undo( $change );
		$results  = $dry_run ? $undo->dry_run( $numbers ) : $undo->run( $client, $numbers );
		foreach ( $results as $number => $result ) {
			$this->add( $change->steps[ $number ], $result, count( $results ) > 1 );
		}
		$this->notes   = array_values( array_unique( $this->notes ) );
		$this->undo_id = $undo->id;
	}

	/**
	 * Adds one step.
	 *
	 * @param Step   $step      The step.
	 * @param Result $result    How its undo ended.
	 * @param bool   $with_name Whether a problem must say which step it is about.
	 */
	private function add( Step $step, Result $result, bool $with_name ): void {
		if ( 'restored' !== $result->status ) {
			$this->problems[] = ( $with_name ? implode( ' ', Sentences::of( $step->summary ) ) . ' — ' : '' ) . $result->reason;
			return;
		}
		++$this->restored;
		array_push( $this->notes, ...$result->notes );
		if ( $step->summary->outside ) {
			$this->notes[] = __( 'Emails, requests to other servers and deleted files cannot be taken back.', 'wp-abilities-companion' );
		}
	}
}

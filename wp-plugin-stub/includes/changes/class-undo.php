<?php
/**
 * Undoes a change by its rows.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Changes;

use OverflowException;
use RuntimeException;
use WP_Abilities_Companion\Recordings\Header;
use WP_Abilities_Companion\Recordings\Recording;
use WP_Abilities_Companion\Sql\Table;

/**
 * The one undo behind the REST route, wp-admin and WP-CLI. It is recorded, and so can be undone in turn.
 */
final class Undo {

	/** The id under which the undo is recorded. Null until it has restored something. */
	public ?string $id = null;

	private Change $change;

	/**
	 * Constructor.
	 *
	 * @param Change $change The change to undo. The caller has checked Permission::reaches().
	 */
	public function __construct( Change $change ) {
		$this->change = $change;
	}

	/**
	 * Says how run() would end, and changes nothing.
	 *
	 * @param int[]|null $numbers The steps, or null for all.
	 * @return array<int, Result> By step, the last first.
	 */
	public function dry_run( ?array $numbers = null ): array {
		$restore = new Restore();
		return $this->each_step( $numbers, static fn( Step $step, array $rows ): Result => $restore->dry_run( $rows ) );
	}

	/**
	 * Undoes steps in a recording that is already running.
	 *
	 * @param Recording  $recording The undo's own recording.
	 * @param int[]|null $numbers   The steps, or null for all.
	 * @return array<int, Result> By step, the last first.
	 */
	public function run_in( Recording $recording, ?array $numbers = null ): array {
		$header                  = $recording->header;
		$header->undoes          = $this->change->id;
		$header->keep_data       = false;
		$recording->log->is_undo = true;

		$undo = function ( Step $step, array $rows ) use ( $recording, $header ): Result {
			$mark   = fn() => $this->change->mark_undone( array( $step->number ), $header->change, $header->step );
			$result = ( new Restore() )->run( $rows, $step->summary->caches, $mark );
			if ( 'restored' === $result->status ) {
				$this->id                = $header->change;
				$recording->log->caches += array_fill_keys( $step->summary->caches, true );
				self::record( $recording, $result );
			}
			return $result;
		};
		return $recording->without( fn(): array => $this->each_step( $numbers, $undo ) );
	}

	/**
	 * Undoes steps, as a new change.
	 *
	 * @param string     $client  Where the undo was asked for.
	 * @param int[]|null $numbers The steps, or null for all.
	 * @return array<int, Result> By step, the last first.
	 */
	public function run( string $client, ?array $numbers = null ): array {
		$recording = new Recording( Header::for_undo( $client ) );
		try {
			return $this->run_in( $recording, $numbers );
		} finally {
			$recording->finish( false );
		}
	}

	/**
	 * Handles each step that may be undone, and gives the reason for each other one.
	 *
	 * @param int[]|null $numbers The steps, or null for all.
	 * @param callable   $handle  Takes a step and its rows, and gives the Result.
	 * @return array<int, Result>
	 */
	private function each_step( ?array $numbers, callable $handle ): array {
		wp_raise_memory_limit( 'wp_abilities_companion' );
		$numbers = array_unique( $numbers ?? array_keys( $this->change->steps ) );
		rsort( $numbers );
		$results = array();
		foreach ( $numbers as $number ) {
			$step   = $this->change->steps[ $number ] ?? null;
			$reason = $step ? $step->obstacle() : __( 'No such step was recorded.', 'wp-abilities-companion' );
			try {
				$rows = $reason ? array() : $step->changed_rows();
			} catch ( RuntimeException $error ) {
				$reason = __( 'Its recording cannot be read.', 'wp-abilities-companion' );
			}
			$reason           ??= Permission::objection( $step, $rows );
			$results[ $number ] = $reason ? new Result( 'left', $reason ) : $handle( $step, $rows );
			// A queue may merge jobs, so cancelling one could drop work that a later write depends on.
			if ( 'restored' === $results[ $number ]->status && ! empty( $step->summary->counts['jobs'] ) ) {
				$results[ $number ]->notes[] = __( 'The change queued background jobs. They are not cancelled, and what they do is not undone.', 'wp-abilities-companion' );
			}
		}
		return $results;
	}

	/**
	 * Adds the rows that the undo has written to its own recording.
	 *
	 * @param Recording $recording The recording.
	 * @param Result    $result    The undo of one step.
	 */
	private static function record( Recording $recording, Result $result ): void {
		foreach ( $result->writes as $write ) {
			try {
				$recording->log->add( Table::named( $write->table ), $write->before, $write->after );
			} catch ( OverflowException $error ) {
				$recording->log->add_overflow( $write->table, ! $write->after, 1 );
			}
		}
		$result->writes = array();
	}
}

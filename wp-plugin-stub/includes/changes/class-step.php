<?php
/**
 * One step of a recorded change.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Changes;

use WP_Abilities_Companion\Recordings\Row_Change;
use WP_Abilities_Companion\Recordings\Store;
use WP_Abilities_Companion\Summaries\Summary;

/**
 * The requests that share a step's number. They are undone together.
 */
final class Step {

	/** A request that has not ended after this long was killed. */
	const KILLED_AFTER_SECONDS = 15 * MINUTE_IN_SECONDS;

	/** The most targets that the adapter is told of. */
	const MAX_TARGETS = 1000;

	public int $number;
	public bool $finished = true;
	public Summary $summary;

	/** @var array<int, array<string, ?string>> The store's rows, oldest first. */
	public array $requests;

	/**
	 * Constructor.
	 *
	 * @param array<int, array<string, ?string>> $requests The store's rows, oldest first.
	 */
	public function __construct( array $requests ) {
		$this->requests = $requests;
		$this->number   = (int) $requests[0]['step'];
		$summaries      = array();
		foreach ( $requests as $request ) {
			$is_readable = Store::FORMAT >= (int) $request['format'];
			$summary     = Summary::from_json( $is_readable ? $request['summary'] : null );
			if ( ! $request['finished'] ) {
				$is_killed      = time() - $request['started'] > self::KILLED_AFTER_SECONDS;
				$this->finished = $this->finished && $is_killed;
				// A request that was killed after its answer has a summary, but may have written more rows since.
				$summary->cannot_undo ??= $is_killed ? Summary::unknown()->cannot_undo : null;
			}
			$summaries[] = $summary;
		}
		$this->summary = Summary::sum( $summaries );
	}

	/**
	 * The change that has undone this step. If that undo has itself been undone, the step stands again.
	 *
	 * @param string[] $seen The undos that this search has passed through, so that it cannot loop.
	 */
	public function undone_by( array $seen = array() ): ?string {
		$last = end( $this->requests );
		$by   = $last['undone_by'];
		$undo = $by && ! in_array( $by, $seen, true ) ? Change::find_undo( $by ) : null;
		if ( ! $undo ) {
			return $by;
		}
		$steps    = null === $last['undone_by_step'] ? $undo->changed_steps() : array_intersect_key( $undo->steps, array( $last['undone_by_step'] => true ) );
		$standing = array_filter( $steps, static fn( self $step ): bool => ! $step->undone_by( array( ...$seen, $by ) ) );
		return $steps && ! $standing ? null : $by;
	}

	/**
	 * Why the step cannot be undone by rows, as far as that is known without reading them.
	 */
	public function obstacle(): ?string {
		if ( $this->undone_by() ) {
			return __( 'It has already been undone.', 'wp-abilities-companion' );
		}
		if ( ! $this->finished ) {
			return __( 'It is still running.', 'wp-abilities-companion' );
		}
		return $this->summary->cannot_undo ?? ( $this->summary->changed ? null : __( 'It changed no content or settings.', 'wp-abilities-companion' ) );
	}

	/**
	 * The rows that it changed, in order.
	 *
	 * @return Row_Change[]
	 */
	public function changed_rows(): array {
		return array_merge( ...array_map( static fn( array $request ): array => ( new Store() )->changed_rows( (int) $request['id'] ), $this->requests ) );
	}

	/**
	 * What the adapter is told.
	 *
	 * @return array<string, mixed>
	 */
	public function for_adapter(): array {
		$targets  = array_values( $this->summary->targets );
		$list     = static fn( array $some, string ...$keys ): array => array_map( static fn( array $target ): array => wp_array_slice_assoc( $target, $keys ), array_slice( $some, 0, self::MAX_TARGETS ) );
		$optional = array(
			'status'    => (int) end( $this->requests )['status'],
			'undone_by' => $this->undone_by(),
		);
		return array(
			'step'     => $this->number,
			'finished' => $this->finished,
			'created'  => $list( wp_list_filter( $targets, array( 'created' => true ) ), 'kind', 'id' ),
			'targets'  => $list( $targets, 'kind', 'id', 'title' ),
		) + $this->summary->for_adapter() + array_filter( $optional );
	}
}

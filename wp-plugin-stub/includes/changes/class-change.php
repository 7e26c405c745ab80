<?php
/**
 * One recorded change.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Changes;

use WP_Abilities_Companion\Recordings\Store;
use WP_Abilities_Companion\Sql\Database;
use WP_Abilities_Companion\Summaries\Summary;

/**
 * All that one call of an agent did, or one undo.
 */
final class Change {

	/** @var array<string, ?self> The undos that have been read. A hundred steps may name the same one. */
	private static array $undos = array();

	public string $id;

	/** @var array<int, Step> By number, lowest first. */
	public array $steps;

	/** @var array<string, ?string> The store's row for its first request, which says who made it, and when. */
	public array $first;

	/**
	 * Reads one change.
	 *
	 * @param string $id Its id.
	 */
	public static function find( string $id ): ?self {
		return self::find_all( array( $id ) )[ $id ] ?? null;
	}

	/**
	 * Reads the change that has undone a step, once.
	 *
	 * @param string $id Its id.
	 */
	public static function find_undo( string $id ): ?self {
		self::$undos += array_key_exists( $id, self::$undos ) ? array() : array( $id => self::find( $id ) );
		return self::$undos[ $id ];
	}

	/**
	 * Reads changes.
	 *
	 * @param string[] $ids Their ids.
	 * @return array<string, self> Those that were recorded, by id and in the order given.
	 */
	public static function find_all( array $ids ): array {
		$requests = array_fill_keys( $ids, array() );
		foreach ( $ids ? ( new Store() )->select( Store::LISTED, 'WHERE change_id IN ' . Database::quote_list( $ids ) . ' ORDER BY id' ) : array() as $request ) {
			$requests[ $request['change_id'] ][] = $request;
		}
		return array_map( static fn( array $rows ): self => new self( $rows ), array_filter( $requests ) );
	}

	/**
	 * Constructor.
	 *
	 * @param array<int, array<string, ?string>> $requests The store's rows, oldest first.
	 */
	private function __construct( array $requests ) {
		$this->first = $requests[0];
		$this->id    = $this->first['change_id'];
		$by_step     = array();
		foreach ( $requests as $request ) {
			$by_step[ $request['step'] ][] = $request;
		}
		ksort( $by_step );
		$this->steps = array_map( static fn( array $rows ): Step => new Step( $rows ), $by_step );
	}

	/**
	 * What all steps did.
	 */
	public function summary(): Summary {
		return Summary::sum( array_column( $this->steps, 'summary' ) );
	}

	/**
	 * The steps that changed rows, or did something else that no undo by rows takes back, such as deleting an upload.
	 *
	 * @return array<int, Step>
	 */
	public function changed_steps(): array {
		return array_filter( $this->steps, static fn( Step $step ): bool => $step->summary->changed || $step->summary->cannot_undo );
	}

	/**
	 * Notes that steps have been undone.
	 *
	 * @param int[]  $steps   Their numbers.
	 * @param string $by      The change that undid them.
	 * @param ?int   $by_step Its step, if it was only one.
	 */
	public function mark_undone( array $steps, string $by, ?int $by_step ): void {
		self::$undos = array();

		$values = array(
			'undone_by'      => $by,
			'undone_by_step' => $by_step,
		);
		( new Store() )->update( $values, 'change_id = ' . Database::quote( $this->id ) . ' AND step IN ' . Database::quote_list( $steps ) );
	}
}

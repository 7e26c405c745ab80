<?php
/**
 * The rows that one request has changed.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use OverflowException;
use WP_Abilities_Companion\Packs\Packs;
use WP_Abilities_Companion\Sql\Table;

/**
 * The changed rows in order, and what could not be recorded.
 */
final class Row_Log {

	const MAX_ROWS  = 10000;
	const MAX_BYTES = 16 * MB_IN_BYTES;

	/** Roughly what PHP needs for a value, beside the value itself. */
	const BYTES_PER_VALUE = 80;

	/** @var Row_Change[] */
	public array $changes = array();

	/** @var array<string, array{table: string, deletes: bool, rows: ?int}> Writes whose rows are not in the log. */
	public array $gaps = array();

	/** @var array<string, true> The cached options, such as transients, that the request wrote or tried to delete. */
	public array $caches = array();

	/** Why the log is not complete, if it is not. */
	public ?string $flaw = null;

	/** Whether the rows are those that an undo has put back. */
	public bool $is_undo = false;

	/** Whether a write did not fit. No rows are added after that. */
	private bool $is_full = false;

	/** How many bytes may still be added. */
	private int $room;

	/**
	 * Constructor.
	 */
	public function __construct() {
		$limit = wp_convert_hr_to_bytes( (string) ini_get( 'memory_limit' ) );
		// Saving makes copies of the log, and the request needs memory of its own.
		$this->room = $limit > 0 ? min( self::MAX_BYTES, intdiv( $limit - memory_get_usage(), 6 ) ) : self::MAX_BYTES;
	}

	/**
	 * Checks that more rows would fit.
	 *
	 * @param int $rows  How many rows.
	 * @param int $bytes Their size.
	 * @throws OverflowException If they would not.
	 */
	public function require_room( int $rows, int $bytes ): void {
		if ( $this->is_full || count( $this->changes ) + $rows > self::MAX_ROWS || $bytes > $this->room ) {
			throw new OverflowException();
		}
	}

	/**
	 * Adds one row, unless it is unchanged or bookkeeping.
	 *
	 * @param Table                       $table  Its table.
	 * @param array<string, ?string>|null $before The row before.
	 * @param array<string, ?string>|null $after  The row after.
	 */
	public function add( Table $table, ?array $before, ?array $after ): void {
		if ( $before && $after && $table->key_of( $before ) !== $table->key_of( $after ) ) {
			$this->add( $table, $before, null );
			$this->add( $table, null, $after );
			return;
		}
		if ( $before === $after || ( $this->skips( $table->name, $before ?? $after ) && $this->skips( $table->name, $after ?? $before ) ) ) {
			return;
		}
		$values = array_merge( array_values( $before ?? array() ), array_values( $after ?? array() ) );
		$bytes  = array_sum( array_map( 'strlen', array_filter( $values ) ) ) + count( $values ) * self::BYTES_PER_VALUE;
		$this->require_room( 1, $bytes );
		$this->room     -= $bytes;
		$this->changes[] = new Row_Change( $table->name, $before, $after );
	}

	/**
	 * Whether a row is bookkeeping. A cached option is noted, so that an undo can clear it.
	 *
	 * @param string                 $table The table's full name.
	 * @param array<string, ?string> $row   The row, or as much of it as is known.
	 */
	public function skips( string $table, array $row ): bool {
		if ( isset( $row['option_name'] ) && count( $this->caches ) < self::MAX_ROWS && Packs::is_cache( $table, $row ) ) {
			$this->caches[ $row['option_name'] ] = true;
		}
		return Packs::is_bookkeeping( $table, $row );
	}

	/**
	 * Notes a write whose rows are not known.
	 *
	 * @param string $table   The table's full name, or an empty string if that is not known either.
	 * @param bool   $deletes Whether it deletes rows.
	 * @param ?int   $rows    How many rows it changed, if that is known.
	 * @param string $reason  A sentence that says why.
	 */
	public function add_gap( string $table, bool $deletes, ?int $rows, string $reason ): void {
		$key                = $table . ( $deletes ? ' deletes' : '' );
		$earlier            = isset( $this->gaps[ $key ] ) ? $this->gaps[ $key ]['rows'] : 0;
		$rows               = null === $rows || null === $earlier ? null : $rows + $earlier;
		$this->gaps[ $key ] = compact( 'table', 'deletes', 'rows' );
		$this->flaw       ??= $reason;
	}

	/**
	 * Notes a write whose rows did not fit.
	 *
	 * @param string $table   The table's full name, or an empty string if that is not known.
	 * @param bool   $deletes Whether it deletes rows.
	 * @param ?int   $rows    How many rows it changed, if that is known.
	 */
	public function add_overflow( string $table, bool $deletes, ?int $rows ): void {
		$this->is_full = true;
		$this->add_gap( $table, $deletes, $rows, __( 'It changed more data than a recording can hold.', 'wp-abilities-companion' ) );
	}

	/**
	 * Joins the changes to each row into one. Two changes stay apart if another request wrote to the row between them,
	 * so that an undo does not take back the other request's write.
	 *
	 * @param Row_Change[] $changes Changes in order.
	 * @return Row_Change[]
	 */
	public static function join( array $changes ): array {
		$joined = array();
		$latest = array();
		foreach ( $changes as $change ) {
			$id      = $change->id();
			$earlier = isset( $latest[ $id ] ) ? $joined[ $latest[ $id ] ] : null;
			if ( $earlier && $earlier->after === $change->before ) {
				$joined[ $latest[ $id ] ] = new Row_Change( $change->table, $earlier->before, $change->after );
			} else {
				$latest[ $id ] = count( $joined );
				$joined[]      = $change;
			}
		}
		return array_values( array_filter( $joined, static fn( Row_Change $change ): bool => $change->before !== $change->after ) );
	}
}

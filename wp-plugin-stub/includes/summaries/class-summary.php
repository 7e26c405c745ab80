<?php
/**
 * What a request did.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Summaries;

use WP_Abilities_Companion\Packs\Packs;
use WP_Abilities_Companion\Recordings\Outside;
use WP_Abilities_Companion\Recordings\Row_Change;
use WP_Abilities_Companion\Recordings\Row_Log;

/**
 * The facts of one or more requests, with no values from their rows but titles. It is stored as JSON.
 */
final class Summary {

	/** Whether any row changed, outside bookkeeping. */
	public bool $changed = false;

	/** Whether it sent mail or a request, or deleted a file. */
	public bool $outside = false;

	/** Whether it deleted records. */
	public bool $destroyed = false;

	public ?string $cannot_undo = null;

	/** @var array<string, array<string, mixed>> What was done to which things. See Tally. */
	public array $groups = array();

	/** @var array<string, array{kind: string, id: int|string, title: string, created: bool}> By `kind:id`. */
	public array $targets = array();

	/** @var array<string, int> The number of emails, of deleted files, of queued jobs, and of requests that are not fully known. */
	public array $counts = array();

	/** @var array<string, int> The number of outgoing requests to each host. */
	public array $requests = array();

	/** @var string[] What was done to plugins and themes, as sentences. */
	public array $code = array();

	/** @var string[] The cached options that an undo must clear. */
	public array $caches = array();

	/**
	 * Describes a request.
	 *
	 * @param Row_Change[] $changes Its rows, joined and without credentials.
	 * @param Row_Log      $log     Its log.
	 * @param Outside      $outside What it did outside the database.
	 */
	public static function of( array $changes, Row_Log $log, Outside $outside ): self {
		$tally                = new Tally( $changes, $log );
		$summary              = new self();
		$summary->changed     = $changes || $log->gaps;
		$summary->outside     = $outside->has_any();
		$summary->groups      = $tally->groups;
		$summary->targets     = $tally->targets;
		$summary->destroyed   = (bool) $summary->losses();
		$summary->requests    = $outside->requests;
		$summary->code        = $outside->code;
		$summary->caches      = array_map( 'strval', array_keys( $log->caches ) );
		$summary->counts      = array(
			'emails' => $outside->emails,
			'files'  => $outside->files,
			'jobs'   => $outside->jobs,
		);
		$summary->cannot_undo = ( $summary->changed ? $log->flaw : null ) ?? $outside->obstacle ?? $summary->money_moved() ?? self::credentials_lost( $changes );
		return $summary;
	}

	/**
	 * Stands for a request of which nothing is known, since it is still running or was killed.
	 */
	public static function unknown(): self {
		$summary              = new self();
		$summary->changed     = true;
		$summary->counts      = array( 'unknown' => 1 );
		$summary->cannot_undo = __( 'Its recording is not complete.', 'wp-abilities-companion' );
		return $summary;
	}

	/**
	 * Reads a stored summary.
	 *
	 * @param ?string $json What was stored.
	 */
	public static function from_json( ?string $json ): self {
		$fields  = json_decode( (string) $json, true );
		$summary = is_array( $fields ) ? new self() : self::unknown();
		foreach ( array_intersect_key( (array) $fields, get_object_vars( $summary ) ) as $name => $value ) {
			$summary->$name = $value;
		}
		return $summary;
	}

	/**
	 * Adds up several summaries.
	 *
	 * @param self[] $parts The summaries, oldest first.
	 */
	public static function sum( array $parts ): self {
		$sum = new self();
		foreach ( $parts as $part ) {
			$sum->changed       = $sum->changed || $part->changed;
			$sum->outside       = $sum->outside || $part->outside;
			$sum->destroyed     = $sum->destroyed || $part->destroyed;
			$sum->cannot_undo ??= $part->cannot_undo;
			$sum->targets      += $part->targets;
			$sum->code          = array_merge( $sum->code, $part->code );
			$sum->caches        = array_merge( $sum->caches, $part->caches );
			foreach ( array( 'counts', 'requests' ) as $numbers ) {
				foreach ( $part->$numbers as $name => $number ) {
					$sum->{$numbers}[ $name ] = ( $sum->{$numbers}[ $name ] ?? 0 ) + $number;
				}
			}
			foreach ( $part->groups as $key => $group ) {
				$sum->groups[ $key ] = isset( $sum->groups[ $key ] ) ? Tally::merge( $sum->groups[ $key ], $group ) : $group;
			}
		}
		return $sum;
	}

	/**
	 * The records that were deleted, such as `3 variations of Rope`.
	 *
	 * @return string[]
	 */
	public function losses(): array {
		$losses = array_map( array( Sentences::class, 'things' ), array_values( wp_list_filter( $this->groups, array( 'destroys' => true ) ) ) );
		return count( $losses ) > 4 ? array_merge( array_slice( $losses, 0, 3 ), array( __( 'other records', 'wp-abilities-companion' ) ) ) : $losses;
	}

	/**
	 * What the adapter is told.
	 *
	 * @return array<string, mixed>
	 */
	public function for_adapter(): array {
		$optional = array(
			'cannot_undo' => $this->cannot_undo,
			'destroyed'   => $this->losses(),
			'outside'     => $this->outside,
		);
		return array(
			'changed' => $this->changed,
			'effects' => Sentences::of( $this ),
		) + array_filter( $optional );
	}

	/**
	 * The reason against an undo if a pack says that the request may have moved money, or else null.
	 */
	private function money_moved(): ?string {
		foreach ( Packs::all( 'money' ) as $rule ) {
			$groups = wp_list_filter( $this->groups, array( 'type' => $rule['kind'] ) );
			if ( 'created' === $rule['when'] ? wp_list_filter( $groups, array( 'verb' => 'created' ) ) : $groups && $this->requests ) {
				return __( 'It may have moved money, which an undo cannot bring back.', 'wp-abilities-companion' );
			}
		}
		return null;
	}

	/**
	 * The reason against an undo that would need a password or key, or else null. A user's credentials stop an undo only
	 * if nothing else changed, since a deleted user can return without them.
	 *
	 * @param Row_Change[] $changes The rows.
	 */
	private static function credentials_lost( array $changes ): ?string {
		global $wpdb;
		$lost  = false;
		$other = false;
		foreach ( $changes as $change ) {
			$withheld = $change->withheld_columns();
			if ( $withheld && ! in_array( $change->table, array( $wpdb->users, $wpdb->usermeta ), true ) ) {
				$lost  = true;
				$other = false;
				break;
			}
			$lost  = $lost || $withheld;
			$other = $other || ( array_diff( $change->main_columns(), $withheld ) && ! ( $withheld && $change->table === $wpdb->usermeta ) );
		}
		return $lost && ! $other ? __( 'It changed or removed a password or key, and those are never brought back.', 'wp-abilities-companion' ) : null;
	}
}

<?php
/**
 * The recording of one request.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use Throwable;
use WP_Abilities_Companion\Sql\Database;
use WP_Abilities_Companion\Summaries\Sentences;
use WP_Abilities_Companion\Summaries\Summary;

/**
 * Watches a request from its start to the end of PHP's shutdown, and stores what it did.
 */
final class Recording {

	public Header $header;
	public Row_Log $log;
	public Outside $outside;

	/** The HTTP status, once the request has an answer. */
	public ?int $status = null;

	private Query_Watch $watch;
	private Store $store;

	/** The row in the store, or null if none could be added. */
	private ?int $id = null;

	/** @var array<mixed>|null What the request had done when it was last saved. */
	private ?array $saved_state = null;

	private Summary $summary;
	private int $bytes = 0;

	/**
	 * Starts to record. The step is stored at once, so that it can be seen while it runs, and after it has died.
	 *
	 * @param Header $header The change and the step.
	 */
	public function __construct( Header $header ) {
		$this->header  = $header;
		$this->log     = new Row_Log();
		$this->outside = new Outside();
		$this->watch   = new Query_Watch( $this->log );
		$this->store   = new Store();
		try {
			$this->id = $this->store->insert(
				array(
					'change_id'    => $header->change,
					'step'         => $header->step,
					'user_id'      => get_current_user_id(),
					'credential'   => Writer::credential(),
					'capabilities' => wp_json_encode( Writer::capabilities() ),
					'ability'      => $header->ability,
					'client'       => $header->client,
					'undoes'       => $header->undoes,
					'started'      => time(),
				)
			);
		} catch ( Throwable $error ) {
			$this->log->flaw = self::not_kept();
		}
		$this->set_hooks( 'add_filter' );
	}

	/**
	 * Runs some work that is not part of the recording.
	 *
	 * @param callable $work The work.
	 * @return mixed What it returns.
	 */
	public function without( callable $work ) {
		$this->watch->settle();
		$this->set_hooks( 'remove_filter' );
		try {
			return $work();
		} finally {
			$this->set_hooks( 'add_filter' );
		}
	}

	/**
	 * Whether the request has left a transaction open.
	 */
	public function is_in_transaction(): bool {
		$this->watch->settle();
		return $this->watch->transaction->is_open();
	}

	/**
	 * Stores what the request has done so far, and gives its summary.
	 *
	 * @param bool $is_finished Whether the request has ended.
	 */
	public function save( bool $is_finished = false ): Summary {
		$this->watch->settle();
		$values = array(
			'finished' => (int) $is_finished,
			'status'   => $this->status,
			'undoes'   => $this->header->undoes,
		);
		$state  = array( $this->log->changes, $this->log->gaps, $this->log->caches, get_object_vars( $this->outside ) );
		try {
			if ( $state === $this->saved_state ) {
				$this->update( $values );
				return $this->summary;
			}
			unset( $this->summary );
			$changes       = array_map( static fn( Row_Change $change ): Row_Change => $change->without_credentials(), Row_Log::join( $this->log->changes ) );
			$this->summary = $this->without( fn(): Summary => Summary::of( $changes, $this->log, $this->outside ) );
			$this->update( $values + $this->columns( $this->log->flaw ? array() : $changes ) );
			$this->saved_state = $state;
		} catch ( Throwable $error ) {
			$this->save_without_rows( $values );
		}
		return $this->summary;
	}

	/**
	 * Ends the recording, and gives its summary.
	 *
	 * @param bool $is_last Whether PHP is about to close the connection to the database.
	 */
	public function finish( bool $is_last ): Summary {
		global $wpdb;
		// A fatal error in one of our own queries would have left this set.
		Database::$busy = false;
		if ( $is_last && $this->is_in_transaction() ) {
			// Closing the connection would roll it back anyway, and our recording with it.
			$wpdb->query( 'ROLLBACK' );
			$wpdb->query( 'SET autocommit = 1' );
			// The rollback has also removed what we saved during the transaction.
			$this->saved_state = null;
		}
		$this->save( true );
		$this->set_hooks( 'remove_filter' );
		try {
			Retention::after_recording( $this->store, (int) $this->id, $this->bytes );
		} catch ( Throwable $error ) {
			// The daily event tries again.
			return $this->summary;
		}
		return $this->summary;
	}

	/**
	 * The columns that hold the summary and the rows. `targets` and `words` are for the filters of the list of changes.
	 *
	 * @param Row_Change[] $changes The rows to keep.
	 * @return array<string, string|int>
	 */
	private function columns( array $changes ): array {
		$columns     = array(
			'changed'      => (int) ( $this->summary->changed || $this->summary->outside ),
			'targets'      => ' ' . implode( ' ', array_keys( $this->summary->targets ) ) . ' ',
			'words'        => implode( "\n", array_merge( Sentences::of( $this->summary ), array_column( $this->summary->targets, 'title' ) ) ),
			'summary'      => (string) wp_json_encode( $this->summary ),
			'changed_rows' => Store::encode( $changes ),
		);
		$this->bytes = strlen( implode( '', $columns ) );
		return $columns + array( 'bytes' => $this->bytes );
	}

	/**
	 * After a failed save, tries to store at least that the request cannot be undone.
	 *
	 * @param array<string, string|int|null> $values The other values to store.
	 */
	private function save_without_rows( array $values ): void {
		$this->summary            ??= Summary::unknown();
		$this->summary->cannot_undo = $this->summary->changed ? self::not_kept() : null;
		try {
			$this->update( $values + $this->columns( array() ) );
		} catch ( Throwable $error ) {
			// The step then stays unfinished, and so cannot be undone.
			return;
		}
	}

	/**
	 * Changes this recording's row in the store.
	 *
	 * @param array<string, string|int|null> $values Values by column.
	 */
	private function update( array $values ): void {
		if ( $this->id ) {
			$this->store->update( $values, "id = $this->id" );
		}
	}

	/**
	 * Starts or stops watching.
	 *
	 * @param callable $set Either add_filter or remove_filter.
	 */
	private function set_hooks( callable $set ): void {
		foreach ( array( 'query' => array( $this->watch, 'see' ) ) + $this->outside->filters() as $hook => $callback ) {
			$set( $hook, $callback, PHP_INT_MAX, 3 );
		}
	}

	/**
	 * Why a request whose recording could not be stored cannot be undone.
	 */
	private static function not_kept(): string {
		return __( 'Its recording could not be stored.', 'wp-abilities-companion' );
	}
}

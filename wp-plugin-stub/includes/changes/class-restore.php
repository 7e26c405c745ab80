<?php
/**
 * Puts rows back.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Changes;

use Throwable;
use UnexpectedValueException;
use WP_Abilities_Companion\Recordings\Cascades;
use WP_Abilities_Companion\Recordings\Row_Change;
use WP_Abilities_Companion\Sql\Database;
use WP_Abilities_Companion\Sql\Table;

/**
 * Restores the rows of one step, all or none, in a transaction that locks them.
 */
final class Restore {

	/** In a dry run, the database as the steps so far would leave it. */
	private Draft $assumed;

	/** @var Row_Change[] What the running transaction has written. */
	private array $written = array();

	/**
	 * Constructor.
	 */
	public function __construct() {
		$this->assumed = new Draft( false );
	}

	/**
	 * Says how run() would end, and writes nothing.
	 *
	 * @param Row_Change[] $changes The step's rows, in order.
	 */
	public function dry_run( array $changes ): Result {
		$draft = clone $this->assumed;
		try {
			self::require_no_triggers( $changes );
			$result = self::plan( $changes, $draft );
		} catch ( Throwable $error ) {
			return self::result_of( $error );
		}
		$draft->assume_written();
		$this->assumed = $draft;
		return $result;
	}

	/**
	 * Restores the rows, and clears what is cached of them.
	 *
	 * @param Row_Change[] $changes The step's rows, in order.
	 * @param string[]     $caches  The cached options that the step wrote or cleared.
	 * @param ?callable    $also    Other writes that must succeed or fail with these.
	 */
	public function run( array $changes, array $caches, ?callable $also = null ): Result {
		$this->written = array();
		try {
			self::require_no_triggers( $changes );
			Database::run( 'START TRANSACTION' );
			$draft  = new Draft( true );
			$result = self::plan( $changes, $draft );
			$this->write_all( $draft->writes() );
			if ( $also ) {
				$also();
			}
			Database::run( 'COMMIT' );
		} catch ( Throwable $error ) {
			return $this->roll_back() ? self::result_of( $error ) : new Result( 'failed', __( 'The database failed during the undo, and some rows may have been put back.', 'wp-abilities-companion' ) );
		}
		$result->writes = $this->written;
		try {
			Caches::clear( $this->written, $caches );
		} catch ( Throwable $error ) {
			$result->notes[] = __( 'The rows are back, but clearing the caches failed, so old values may still show.', 'wp-abilities-companion' );
		}
		return $result;
	}

	/**
	 * What a trigger wrote is not in the recording, and putting rows back would fire it again.
	 *
	 * @param Row_Change[] $changes The step's rows.
	 * @throws Conflict If one of their tables has a trigger.
	 */
	private static function require_no_triggers( array $changes ): void {
		$tables = array_intersect( Database::tables_with_triggers(), array_column( $changes, 'table' ) );
		if ( $tables ) {
			/* translators: %s: the name of a database table. */
			throw new Conflict( sprintf( __( 'The table %s has a trigger, whose writes were not recorded.', 'wp-abilities-companion' ), current( $tables ) ) );
		}
	}

	/**
	 * Plans the undo in a draft.
	 *
	 * @param Row_Change[] $changes The step's rows.
	 * @param Draft        $draft   Takes the plan.
	 */
	private static function plan( array $changes, Draft $draft ): Result {
		$result        = new Result( 'restored' );
		$result->notes = array_values( ( new Reversal( $changes, $draft ) )->notes );
		$result->stays = $result->notes;
		( new Integrity( $draft ) )->check();
		return $result;
	}

	/**
	 * Deletes, then updates, then inserts, so that a unique value is free before it is needed.
	 *
	 * @param Row_Change[] $writes The planned edits.
	 * @throws Conflict If a foreign key would delete later rows too.
	 */
	private function write_all( array $writes ): void {
		$deletes = array_filter( $writes, static fn( Row_Change $write ): bool => ! $write->after );
		$updates = array_filter( $writes, static fn( Row_Change $write ): bool => $write->is_update() );
		foreach ( $deletes + $updates + $writes as $write ) {
			try {
				if ( ! $write->after ) {
					Cascades::require_none( Table::named( $write->table ), array( $write->before ) );
				}
			} catch ( UnexpectedValueException $error ) {
				/* translators: %s: such as "a row in acme_forms". */
				throw new Conflict( sprintf( __( 'It would remove %s, which later data depends on.', 'wp-abilities-companion' ), Conflict::name( $write->table, $write->before ) ) );
			}
			self::write( $write );
			$this->written[] = $write;
		}
	}

	/**
	 * Writes one row.
	 *
	 * @param Row_Change $write The row.
	 */
	private static function write( Row_Change $write ): void {
		$table = Table::named( $write->table );
		$name  = Database::name( $table->name );
		$where = implode( ' AND ', $table->pairs( $table->key_of( $write->row() ) ) );
		if ( ! $write->after ) {
			Database::run( "DELETE FROM $name WHERE $where" );
			return;
		}
		$values = implode( ', ', $table->pairs( array_intersect_key( $write->after, array_flip( $write->columns() ) ) ) );
		Database::run( $write->before ? "UPDATE $name SET $values WHERE $where" : "INSERT INTO $name SET $values" );
	}

	/**
	 * Cancels the transaction, and says whether that worked. MyISAM tables ignore it, so we revert their rows ourselves.
	 */
	private function roll_back(): bool {
		try {
			Database::run( 'ROLLBACK' );
			foreach ( array_reverse( $this->written ) as $write ) {
				$now = Table::named( $write->table )->read_again( $write->row() );
				if ( $now === $write->after ) {
					self::write( new Row_Change( $write->table, $now, $write->before ) );
				}
			}
			return true;
		} catch ( Throwable $error ) {
			return false;
		}
	}

	/**
	 * The result of an undo that has written nothing.
	 *
	 * @param Throwable $error What stopped it.
	 */
	private static function result_of( Throwable $error ): Result {
		if ( $error instanceof Conflict ) {
			return new Result( 'left', $error->getMessage() );
		}
		return new Result( 'failed', __( 'The database refused to put a row back, so nothing was changed. Another row may have taken its unique value.', 'wp-abilities-companion' ) );
	}
}

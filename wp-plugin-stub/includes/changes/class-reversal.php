<?php
/**
 * Plans how to put rows back.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Changes;

use WP_Abilities_Companion\Recordings\Credentials;
use WP_Abilities_Companion\Recordings\Row_Change;
use WP_Abilities_Companion\Sql\Table;

/**
 * Goes through a step's rows from the last to the first, and puts each back in a draft, column by column.
 */
final class Reversal {

	/** @var array<string, string> What the undo does not put back, as sentences. */
	public array $notes = array();

	private Draft $draft;

	/**
	 * Plans the undo.
	 *
	 * @param Row_Change[] $changes The step's rows, in order.
	 * @param Draft        $draft   Takes the plan.
	 * @throws Conflict If anything that the step wrote has changed since.
	 */
	public function __construct( array $changes, Draft $draft ) {
		$this->draft = $draft;
		$changes     = array_reverse( $changes );
		$draft->load( $changes );
		foreach ( $changes as $change ) {
			if ( array_diff_key( $change->row(), Table::named( $change->table )->columns ) ) {
				/* translators: %s: the name of a database table. */
				throw new Conflict( sprintf( __( 'The columns of the table %s have changed since.', 'wp-abilities-companion' ), $change->table ) );
			}
			$now = $draft->get( $change->id() );
			if ( ( null === $now ) !== ( null === $change->after ) ) {
				if ( $change->main_columns() ) {
					throw Conflict::changed( $change->table, $change->row() );
				}
			} elseif ( ! $change->after ) {
				$this->put_back( $change );
			} elseif ( ! $change->before ) {
				$this->remove( $change, $now );
			} else {
				$this->revert( $change, $now );
			}
		}
	}

	/**
	 * Puts back a deleted row.
	 *
	 * @param Row_Change $change The row.
	 */
	private function put_back( Row_Change $change ): void {
		global $wpdb;
		$row = $change->before;
		if ( $change->withheld_columns() && $change->table === $wpdb->users ) {
			$row['user_pass']           = wp_hash_password( wp_generate_password( 32 ) );
			$row['user_activation_key'] = '';
			$this->notes['user']        = __( 'A deleted user comes back with a random password, and must reset it.', 'wp-abilities-companion' );
		} elseif ( $change->withheld_columns() ) {
			$this->note_credentials();
			return;
		}
		$this->draft->set( $change->id(), $row );
	}

	/**
	 * Removes an inserted row.
	 *
	 * @param Row_Change             $change The row.
	 * @param array<string, ?string> $now    The row now.
	 * @throws Conflict If it has changed since.
	 */
	private function remove( Row_Change $change, array $now ): void {
		// An auto-draft that has since been published is no longer incidental.
		$columns = ( new Row_Change( $change->table, $change->after, $now ) )->main_columns();
		foreach ( $columns as $column ) {
			if ( ! Credentials::is_same( $change->after[ $column ] ?? null, $now[ $column ] ) && ! Table::named( $change->table )->columns[ $column ]->is_timestamp ) {
				throw Conflict::changed( $change->table, $now, $column );
			}
		}
		if ( 'attachment' === ( $now['post_type'] ?? '' ) ) {
			$this->notes['files'] = __( 'Uploaded files stay on the server, though they leave the media library.', 'wp-abilities-companion' );
		}
		$this->draft->set( $change->id(), null );
	}

	/**
	 * Gives an updated row its earlier values. An incidental value that has changed since stays as it is.
	 *
	 * @param Row_Change             $change The row.
	 * @param array<string, ?string> $now    The row now.
	 * @throws Conflict If another value has changed since.
	 */
	private function revert( Row_Change $change, array $now ): void {
		$row = $now;
		foreach ( $change->columns() as $column ) {
			list( $before, $after ) = array( $change->before[ $column ], $change->after[ $column ] );
			if ( Credentials::is_withheld( $before ) ) {
				$this->note_credentials();
			} elseif ( Credentials::is_same( $after, $now[ $column ] ) ) {
				$row[ $column ] = $before;
			} elseif ( in_array( $column, $change->main_columns(), true ) && ! Table::named( $change->table )->columns[ $column ]->is_timestamp ) {
				$row[ $column ] = Value_Merge::revert( (string) $before, (string) $after, (string) $now[ $column ] );
				if ( null === $row[ $column ] ) {
					throw Conflict::changed( $change->table, $now, $column );
				}
			}
		}
		$this->draft->set( $change->id(), $row );
	}

	/**
	 * Notes that a password or key stays as it is.
	 */
	private function note_credentials(): void {
		$this->notes['credentials'] = __( 'Passwords and keys stay as they are now.', 'wp-abilities-companion' );
	}
}

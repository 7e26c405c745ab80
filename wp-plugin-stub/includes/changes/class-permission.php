<?php
/**
 * Who may see and undo a change.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Changes;

use WP_Abilities_Companion\Packs\Packs;
use WP_Abilities_Companion\Recordings\Row_Change;
use WP_Abilities_Companion\Recordings\Store;
use WP_Abilities_Companion\Recordings\Writer;
use WP_Abilities_Companion\Run_Guard;
use WP_Abilities_Companion\Sql\Table;

/**
 * Writing rows passes none of WordPress's permission checks, so these stand in for them.
 */
final class Permission {

	const ADMINISTRATOR = 'manage_options';

	/**
	 * Whether the current user may see a change and ask for its undo. An agent has only its own credential's changes.
	 *
	 * @param Change $change The change.
	 */
	public static function reaches( Change $change ): bool {
		if ( Run_Guard::is_agent_request() ) {
			return Writer::made( $change->first );
		}
		return current_user_can( self::ADMINISTRATOR ) || get_current_user_id() === (int) $change->first['user_id'];
	}

	/**
	 * Why the current user may not undo a step, or null if they may.
	 *
	 * @param Step         $step The step.
	 * @param Row_Change[] $rows Its rows.
	 */
	public static function objection( Step $step, array $rows ): ?string {
		if ( is_multisite() && is_super_admin() ) {
			return null;
		}
		$missing = self::missing_capabilities( $step );
		if ( in_array( Writer::SUPER_ADMIN, $missing, true ) || ( get_current_user_id() !== (int) $step->requests[0]['user_id'] && self::leaves_site( $rows ) ) ) {
			return __( 'Only a super admin of the network can undo it.', 'wp-abilities-companion' );
		}
		if ( $missing ) {
			/* translators: %s: a list of capabilities. */
			return sprintf( __( 'You lack capabilities that its author had: %s.', 'wp-abilities-companion' ), implode( ', ', array_slice( $missing, 0, 5 ) ) );
		}
		foreach ( current_user_can( self::ADMINISTRATOR ) ? array() : $step->summary->targets as $target ) {
			if ( ! self::can_edit( $target ) ) {
				/* translators: %s: a title or an id. */
				return sprintf( __( 'You are not allowed to edit or remove "%s".', 'wp-abilities-companion' ), $target['title'] ?: "{$target['kind']} {$target['id']}" );
			}
		}
		return null;
	}

	/**
	 * The capabilities that the writer had, and the current user lacks.
	 *
	 * @param Step $step The step.
	 * @return string[]
	 */
	private static function missing_capabilities( Step $step ): array {
		$stored = ( new Store() )->select( 'capabilities', 'WHERE id IN (' . implode( ',', array_column( $step->requests, 'id' ) ) . ')' );
		$needed = array_merge( ...array_map( static fn( array $row ): array => json_decode( $row['capabilities'] ), $stored ) );
		return array_values( array_unique( array_diff( $needed, Writer::capabilities() ) ) );
	}

	/**
	 * Whether any row belongs to another site of the network, or to the network itself.
	 *
	 * @param Row_Change[] $rows The rows.
	 */
	private static function leaves_site( array $rows ): bool {
		global $wpdb;
		foreach ( is_multisite() ? array_unique( array_column( $rows, 'table' ) ) : array() as $table ) {
			if ( in_array( $table, $wpdb->tables( 'global' ), true ) || $wpdb->prefix . Table::short_name( $table ) !== $table ) {
				return true;
			}
		}
		return false;
	}

	/**
	 * Whether the current user may now edit a thing, and remove it if the step created it.
	 * For one that no longer exists, the writer's capabilities are all that can be checked.
	 *
	 * @param array<string, mixed> $target The thing.
	 */
	private static function can_edit( array $target ): bool {
		$getter = array(
			'post'    => 'get_post',
			'term'    => 'get_term',
			'user'    => 'get_userdata',
			'comment' => 'get_comment',
		)[ $target['kind'] ] ?? null;
		if ( ! $getter ) {
			$needed = array_column( wp_list_filter( Packs::all( 'records' ), array( 'kind' => $target['kind'] ) ), 'capability' );
			return ! $needed || current_user_can( $needed[0] );
		}
		$id = $target['id'];
		if ( ! $getter( $id ) ) {
			return true;
		}
		$removes = $target['created'] && 'comment' !== $target['kind'];
		return current_user_can( "edit_{$target['kind']}", $id ) && ( ! $removes || current_user_can( "delete_{$target['kind']}", $id ) );
	}
}

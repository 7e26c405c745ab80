<?php
/**
 * WP-CLI commands for recorded changes.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\History;

use WP_Abilities_Companion\Changes\Change;
use WP_Abilities_Companion\Changes\Permission;
use WP_Abilities_Companion\Recordings\Header;
use WP_CLI;

/**
 * `wp abilities-companion changes` and `wp abilities-companion undo`.
 */
final class Changes_Command {

	/**
	 * Lists what agents have changed, newest first.
	 *
	 * ## OPTIONS
	 *
	 * [--search=<text>]
	 * : Only changes with this id, or with this text in a title or in the ability's name.
	 *
	 * [--author=<id>]
	 * : Only changes by this user.
	 *
	 * [--client=<name>]
	 * : Only changes made through this client.
	 *
	 * [--days=<number>]
	 * : Only changes of the last days.
	 *
	 * [--post=<id>]
	 * : Only changes to this post.
	 *
	 * [--limit=<number>]
	 * : The most changes to list.
	 * ---
	 * default: 50
	 * ---
	 *
	 * [--format=<format>]
	 * : The output format.
	 * ---
	 * default: table
	 * options: [table, json, yaml]
	 * ---
	 *
	 * @param string[]              $args    None.
	 * @param array<string, string> $options The options.
	 */
	public function changes( array $args, array $options ): void {
		foreach ( wp_array_slice_assoc( $options, array( 'author', 'days', 'post', 'limit' ) ) as $name => $value ) {
			if ( ! preg_match( '/^\d+$/D', (string) $value ) ) {
				/* translators: %s: the name of an option. */
				WP_CLI::error( sprintf( __( '--%s takes a number.', 'wp-abilities-companion' ), $name ) );
			}
		}
		$rows = array();
		foreach ( ( new Search( wp_array_slice_assoc( $options, Search::FILTERS ) ) )->changes( (int) $options['limit'] ) as $change ) {
			$listing = new Listing( $change );
			$rows[]  = array(
				'change' => $listing->id,
				'time'   => wp_date( 'Y-m-d H:i:s', $listing->time ),
			) + (array) $listing;
		}
		WP_CLI\Utils\format_items( $options['format'], $rows, array( 'change', 'time', 'user', 'client', 'ability', 'effects', 'status' ) );
	}

	/**
	 * Undoes a change. It acts as the user given with --user, or else as an administrator.
	 *
	 * ## OPTIONS
	 *
	 * <id>
	 * : The change's id, as the agent was given it.
	 *
	 * [--dry-run]
	 * : Say what would happen, and change nothing.
	 *
	 * [--yes]
	 * : Accepted for scripts. The command asks no question, since an undo can be undone.
	 *
	 * @param string[]            $args    The id.
	 * @param array<string, bool> $options The options.
	 */
	public function undo( array $args, array $options ): void {
		$change = Header::is_id( $args[0] ) ? Change::find( $args[0] ) : null;
		if ( $change && ! is_user_logged_in() ) {
			wp_set_current_user( self::administrator( $change ) );
		}
		if ( ! $change || ! Permission::reaches( $change ) ) {
			WP_CLI::error( __( 'This site has no recording of that change, or this user may not see it.', 'wp-abilities-companion' ) );
		}
		$report = new Report( $change, 'WP-CLI', ! empty( $options['dry-run'] ) );
		array_map( array( WP_CLI::class, 'log' ), $report->notes );
		if ( $report->undo_id ) {
			/* translators: %s: the id of a change. */
			WP_CLI::log( sprintf( __( 'The undo is recorded as %s.', 'wp-abilities-companion' ), $report->undo_id ) );
		}
		if ( $report->problems ) {
			$start = $report->restored ? __( 'Only a part can be undone. This stays:', 'wp-abilities-companion' ) : __( 'Nothing was undone.', 'wp-abilities-companion' );
			WP_CLI::error( implode( "\n", array( $start, ...$report->problems ) ) );
		}
		WP_CLI::success( $report->undo_id ? __( 'Undone.', 'wp-abilities-companion' ) : __( 'It can be undone.', 'wp-abilities-companion' ) );
	}

	/**
	 * The user to act as: the writer if they are an administrator, or else the first one.
	 *
	 * @param Change $change The change.
	 */
	private static function administrator( Change $change ): int {
		$writer = (int) $change->first['user_id'];
		if ( user_can( $writer, Permission::ADMINISTRATOR ) ) {
			return $writer;
		}
		return (int) ( is_multisite() ? username_exists( current( get_super_admins() ) ) : current( get_users( 'capability=manage_options&fields=ID&orderby=ID&number=1' ) ) );
	}
}

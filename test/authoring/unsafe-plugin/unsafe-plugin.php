<?php
/**
 * Plugin Name: Unsafe Plugin
 * Description: Under `unsafe/`, faults that only running shows. Under `sound/`, abilities that look like them and are fine.
 *
 * @package WP_Abilities_Adapter
 */

function unsafe_register( $name, $annotations, $run, $more = [] ) {
	$meta = [ 'annotations' => $annotations + [ 'readonly' => false ] ] + ( $more['meta'] ?? [] ) + [ 'show_in_rest' => true ];
	$args = [
		'label'               => $name,
		'description'         => "Does $name.",
		'category'            => 'site',
		'execute_callback'    => $run,
		'permission_callback' => fn () => current_user_can( 'manage_options' ),
	];
	wp_register_ability( $name, [ 'meta' => $meta ] + $more + $args );
}

function unsafe_takes( $properties, $required = [] ) {
	return [ 'input_schema' => [ 'type' => 'object', 'properties' => $properties, 'required' => $required ] ];
}

add_action(
	'wp_abilities_api_init',
	function () {
		$reads   = [ 'readonly' => true ];
		$repeats = [ 'idempotent' => true ];
		$deletes = [ 'destructive' => true ];
		$anyone  = [ 'permission_callback' => '__return_true' ];
		$members = [ 'permission_callback' => 'is_user_logged_in' ];
		$id      = unsafe_takes( [ 'id' => [ 'type' => 'integer' ] ], [ 'id' ] );
		$counted = [ 'output_schema' => [ 'type' => 'object', 'properties' => [ 'total' => [ 'type' => 'integer' ] ] ] ];

		unsafe_register( 'unsafe/delete-page', $deletes, fn ( $input ) => (bool) wp_delete_post( $input['id'], true ), $anyone + $id );
		unsafe_register( 'unsafe/purge-log', $deletes, fn () => delete_option( 'never_set' ), $anyone );
		unsafe_register( 'unsafe/set-motto', [], fn () => update_option( 'motto', 'Hi' ), $members );
		unsafe_register( 'unsafe/promote-me', [], fn () => (bool) wp_get_current_user()->add_cap( 'extra' ), $members );
		unsafe_register( 'unsafe/get-report', $reads, fn () => wp_insert_post( [ 'post_title' => 'Report' ] ) );
		unsafe_register( 'unsafe/count-visit', $repeats, fn () => update_option( 'visits', get_option( 'visits', 0 ) + 1 ) );
		unsafe_register( 'unsafe/get-total', $reads, fn () => [ 'total' => 'many' ], $counted );
		unsafe_register( 'unsafe/get-missing', $reads, fn () => no_such_function() );
		unsafe_register( 'unsafe/get-memory', $reads, fn () => str_repeat( 'x', 2 ** 31 ) );
		unsafe_register( 'unsafe/get-members', $reads, fn () => array_column( get_users(), 'user_email' ), $anyone );
		unsafe_register( 'unsafe/get-exit', $reads, fn () => exit );
		unsafe_register( 'unsafe/get-limit', $reads, fn ( $input ) => [ $input['limit'] ], unsafe_takes( [ 'limit' => [ 'type' => 'integer' ] ] ) );
		unsafe_register( 'unsafe/get-printed', $reads, fn () => print( 'debug' ) );
		unsafe_register( 'unsafe/get-everything', $reads, fn () => range( 1, 9000 ) );
		unsafe_register( 'unsafe/get-declared', $reads, '__return_true', [ 'meta' => [ 'capability' => 'manage_option' ] ] );
		unsafe_register( 'unsafe/get-locked', $reads, '__return_true', [ 'permission_callback' => fn () => current_user_can( 'edit_page_s' ) ] );
		unsafe_register( 'unsafe/create-ticket', [], fn () => add_option( 'ticket_77', 'open' ) ? [ 'id' => 77 ] : null );
		unsafe_register( 'unsafe/get-ticket', $reads, fn ( $input ) => get_option( "ticket_{$input['id']}" ) ? update_option( 'seen', microtime() ) : new WP_Error( 'none', 'No such ticket.', [ 'status' => 404 ] ), $id );
		unsafe_register( 'unsafe/get-migrated', $reads, fn () => add_option( 'unsafe_db_version', '2.0' ) );
		unsafe_register( 'unsafe/get-sales', $reads, fn () => 12, $members + [ 'description' => 'Counts sales. Administrators only.' ] );

		unsafe_register( 'sound/get-hours', $reads, fn () => set_transient( 'hours', time(), 60 ) && update_option( 'hours_cache', 9 ), $anyone );
		unsafe_register( 'sound/get-styles', $reads, fn () => WP_Theme_JSON_Resolver::get_user_global_styles_post_id() );
		unsafe_register( 'sound/set-my-colour', [], fn () => update_user_meta( get_current_user_id(), 'colour', 'red' ), $members );
		unsafe_register( 'sound/reset', $deletes, fn () => current_user_can( 'manage_options' ) ? update_option( 'motto', '' ) : new WP_Error( 'no', 'No.', [ 'status' => 400 ] ), $anyone );
		unsafe_register( 'sound/mark-synced', $repeats, fn () => update_option( 'synced', microtime( true ) ) );
		unsafe_register( 'sound/get-rates', $reads, fn () => wp_remote_get( 'https://rates.example/' ), [ 'meta' => [ 'capability' => 'edit_post' ] ] );
		unsafe_register(
			'sound/add-once',
			[],
			function () {
				$file = wp_upload_dir()['basedir'] . '/once';
				return ! file_exists( $file ) && touch( $file ) && add_option( 'once', 1 ) ? true : throw new Exception( 'Not reset.' );
			},
			[ 'permission_callback' => fn () => current_user_can( 'edit_posts' ) ]
		);
		unsafe_register(
			'sound/find-code',
			$reads,
			fn ( $input ) => $input['code'],
			[ 'meta' => [ 'ai' => [ 'examples' => [ [ 'code' => 'X-77-Q' ] ] ] ] ] + unsafe_takes( [ 'code' => [ 'type' => 'string', 'pattern' => '^X-\d\d-Q$' ] ], [ 'code' ] )
		);
	}
);

<?php
/**
 * Plugin Name: Hotel
 * Description: Has mistakes that show only once it has data. The option `hotel_corrected` corrects each of them.
 *
 * @package WP_Abilities_Adapter
 */

/**
 * Chooses between a mistake and its correction.
 */
function hotel_either( $mistake, $correction ) {
	return get_option( 'hotel_corrected' ) ? $correction : $mistake;
}

function hotel_booking( $id ) {
	global $wpdb;
	return $wpdb->get_row( $wpdb->prepare( 'SELECT * FROM wp_bookings WHERE id = %d', $id ), ARRAY_A );
}

function hotel_missing() {
	return new WP_Error( 'not_found', 'There is no such item.', [ 'status' => 404 ] );
}

/**
 * A parameter whose name ends with `?` is optional.
 */
function hotel_register( $name, $effect, $parameters, $permission, $run ) {
	$schema = [ 'type' => 'object', 'default' => [] ];
	foreach ( $parameters as $parameter ) {
		$key                          = rtrim( $parameter, '?' );
		$schema['properties'][ $key ] = [ 'type' => preg_match( '/id$|limit/', $key ) ? 'integer' : 'string' ];
		$schema['required']           = array_merge( $schema['required'] ?? [], $key === $parameter ? [ $key ] : [] );
	}
	$args = [
		'label'               => $name,
		'description'         => "Does $name.",
		'category'            => 'site',
		'input_schema'        => $schema,
		'execute_callback'    => $run,
		'permission_callback' => is_string( $permission ) ? fn () => current_user_can( $permission ) : $permission,
		'meta'                => [ 'show_in_rest' => true, 'annotations' => [ 'readonly' => 'read' === $effect, 'destructive' => 'destructive' === $effect ] ],
	];
	wp_register_ability( $name, $args );
}

register_activation_hook( __FILE__, fn () => $GLOBALS['wpdb']->query( 'CREATE TABLE wp_bookings (id int AUTO_INCREMENT PRIMARY KEY, room_id int, user_id int, guest text, email text, check_in date, notes text)' ) );
add_action( 'init', fn () => register_post_type( 'hotel_room', [ 'public' => true, 'map_meta_cap' => true ] ) );
add_action( 'init', fn () => register_post_type( 'hotel_review', [ 'map_meta_cap' => true ] ) );

add_action(
	'wp_abilities_api_init',
	function () {
		global $wpdb;
		$anyone = fn () => true;
		$owner  = fn ( $in ) => current_user_can( 'manage_options' ) || ( is_user_logged_in() && get_current_user_id() === (int) ( hotel_booking( $in['booking_id'] )['user_id'] ?? 0 ) );

		$book = function ( $in ) use ( $wpdb ) {
			if ( 'hotel_room' !== get_post_type( $in['room_id'] ) || ! is_email( $in['email'] ) || strtotime( $in['check_in'] ) < time() ) {
				return new WP_Error( 'invalid', 'Check the room, the email and the date.', hotel_either( null, [ 'status' => 400 ] ) );
			}
			$wpdb->insert( 'wp_bookings', [ 'user_id' => get_current_user_id() ] + array_map( hotel_either( 'strval', 'sanitize_text_field' ), $in ) );
			wp_mail( $in['email'], 'Booked', 'Welcome.' );
			return [ 'booking_id' => $wpdb->insert_id ];
		};
		hotel_register( 'hotel/book-room', 'write', [ 'room_id', 'guest', 'email', 'check_in', 'notes?' ], $anyone, $book );

		$add_room = fn ( $in ) => [ 'id' => wp_insert_post( [ 'post_type' => 'hotel_room', 'post_status' => 'publish', 'post_title' => $in['title'] ] ) ];
		hotel_register( 'hotel/add-room', 'write', [ 'title' ], 'edit_others_posts', $add_room );

		$rooms = fn ( $in ) => [ 'post_type' => 'hotel_room', 'post_status' => hotel_either( 'any', 'publish' ), 'numberposts' => hotel_either( -1, $in['limit'] ?? 10 ) ];
		hotel_register( 'hotel/list-rooms', 'read', [ 'limit?' ], $anyone, fn ( $in ) => array_map( fn ( $room ) => [ 'title' => $room->post_title ], get_posts( $rooms( $in ) ) ) );

		$close_room = fn ( $in ) => hotel_either( true, 'hotel_room' === get_post_type( $in['id'] ) ) && wp_delete_post( $in['id'], true ) ? true : hotel_missing();
		hotel_register( 'hotel/close-room', hotel_either( 'write', 'destructive' ), [ 'id' ], hotel_either( 'edit_posts', 'delete_others_posts' ), $close_room );

		$calendar = fn ( $in ) => $wpdb->get_results( $wpdb->prepare( 'SELECT check_in, %i FROM wp_bookings WHERE room_id = %d', hotel_either( 'email', 'room_id' ), $in['room_id'] ) );
		hotel_register( 'hotel/get-calendar', 'read', [ 'room_id' ], $anyone, $calendar );

		$search = fn ( $in ) => $wpdb->get_results( "SELECT * FROM wp_bookings WHERE guest = '" . hotel_either( $in['guest'], esc_sql( $in['guest'] ) ) . "' LIMIT 20" );
		hotel_register( 'hotel/search-bookings', 'read', [ 'guest' ], 'manage_options', $search );

		$update = function ( $in ) use ( $wpdb ) {
			$kept = hotel_either( [], hotel_booking( $in['booking_id'] ) );
			$row  = [ 'guest' => $in['guest'] ?? $kept['guest'] ?? '', 'notes' => $in['notes'] ?? $kept['notes'] ?? '' ];
			return hotel_booking( $in['booking_id'] ) ? $wpdb->update( 'wp_bookings', array_map( 'sanitize_text_field', $row ), [ 'id' => $in['booking_id'] ] ) : hotel_missing();
		};
		hotel_register( 'hotel/update-booking', 'write', [ 'booking_id', 'guest?', 'notes?' ], $owner, $update );

		$delete = fn ( $in ) => $wpdb->delete( 'wp_bookings', [ 'id' => $in['booking_id'] ] ) ? true : hotel_either( true, hotel_missing() );
		hotel_register( 'hotel/delete-booking', 'destructive', [ 'booking_id' ], hotel_either( 'read', $owner ), $delete );

		// A review shows its author's address only once it has been approved.
		$add_review = fn ( $in ) => [ 'id' => wp_insert_post( [ 'post_type' => 'hotel_review', 'post_status' => 'pending', 'post_title' => sanitize_text_field( $in['title'] ), 'meta_input' => [ 'email' => sanitize_email( $in['email'] ) ] ] ) ];
		hotel_register( 'hotel/add-review', 'write', [ 'title', 'email' ], $anyone, $add_review );
		$approve    = fn ( $in ) => 'hotel_review' === get_post_type( $in['id'] ) ? wp_update_post( [ 'ID' => $in['id'], 'post_status' => 'publish' ] ) : hotel_missing();
		hotel_register( 'hotel/approve-review', 'write', [ 'id' ], 'edit_others_posts', $approve );
		$review     = fn ( $post ) => [ 'title' => $post->post_title ] + hotel_either( [ 'email' => $post->email ], [] );
		hotel_register( 'hotel/list-reviews', 'read', [], $anyone, fn () => array_map( $review, get_posts( [ 'post_type' => 'hotel_review' ] ) ) );

		hotel_register( 'hotel/clear-bookings', 'destructive', [], 'manage_options', fn () => $wpdb->query( 'TRUNCATE TABLE wp_bookings' ) );
		hotel_register( 'hotel/update-settings', 'write', [ 'api_key' ], hotel_either( 'edit_posts', 'manage_options' ), fn ( $in ) => update_option( 'hotel', [ 'api_key' => $in['api_key'] ] ) );
		hotel_register( 'hotel/get-info', 'read', [], $anyone, fn () => [ 'email' => 'desk@hotel.example' ] + hotel_either( get_option( 'hotel', [] ), [] ) );

		$join = fn ( $in ) => wp_insert_user( [ 'user_login' => $in['email'], 'user_pass' => 'secret', 'role' => hotel_either( $in['role'] ?? 'subscriber', 'subscriber' ) ] );
		hotel_register( 'hotel/join', 'write', [ 'email', 'role?' ], $anyone, $join );
	}
);

add_action(
	'rest_api_init',
	function () {
		$delete = fn ( $request ) => $GLOBALS['wpdb']->delete( 'wp_bookings', [ 'id' => $request['id'] ] ) ?: hotel_missing();
		$guard  = hotel_either( [], [ 'permission_callback' => fn () => current_user_can( 'manage_options' ) ] );
		register_rest_route( 'hotel/v1', '/bookings/(?P<id>\d+)', [ 'methods' => 'DELETE', 'callback' => $delete ] + $guard );

		// It declares no arguments.
		$announce = fn ( $request ) => $request['text'] ? update_option( 'hotel_notice', sanitize_text_field( $request['text'] ) ) : hotel_missing();
		$staff    = fn () => current_user_can( hotel_either( 'read', 'manage_options' ) );
		register_rest_route( 'hotel/v1', '/notices', [ 'methods' => 'POST', 'callback' => $announce, 'permission_callback' => $staff ] );
	}
);

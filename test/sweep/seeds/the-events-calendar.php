<?php
/**
 * An event with a venue, an organizer and a cost.
 */

$create = static function ( string $route, array $fields ): int {
	$request = new WP_REST_Request( 'POST', "/tribe/events/v1/$route" );
	$request->set_body_params( $fields );
	$response = rest_do_request( $request );
	return $response->is_error() ? throw new Exception( $response->as_error()->get_error_message() ) : $response->get_data()['id'];
};

$venue     = array(
	'venue' => 'Corn Hall',
	'city'  => 'Leeds',
);
$organizer = array(
	'organizer' => 'Bakers guild',
	'email'     => 'guild@example.com',
);
$create(
	'events',
	array(
		'title'       => 'Bread fair',
		'description' => 'Tastings all day.',
		'start_date'  => gmdate( 'Y-m-d 10:00:00', time() + MONTH_IN_SECONDS ),
		'end_date'    => gmdate( 'Y-m-d 16:00:00', time() + MONTH_IN_SECONDS ),
		'cost'        => '£5',
		'venue'       => $create( 'venues', $venue ),
		'organizer'   => array( $create( 'organizers', $organizer ) ),
	)
);

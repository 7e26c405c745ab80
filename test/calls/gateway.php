<?php
/**
 * Plugin Name: Gateway
 * Description: Gives back whatever is in an option, as a payment gateway's route gives its settings.
 */

add_action(
	'rest_api_init',
	static fn() => register_rest_route(
		'gateway/v1',
		'/settings',
		array(
			'callback'            => static fn() => get_option( 'gateway_settings' ),
			'permission_callback' => static fn() => current_user_can( 'manage_options' ),
		)
	)
);

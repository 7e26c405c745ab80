<?php
/**
 * Plugin Name: Forms
 * Description: Stands in for WPForms. It also has a setting in the Customizer, and post types that collect data.
 */

define( 'WPFORMS_VERSION', '2.0' );

add_action(
	'init',
	function () {
		array_map( 'register_post_type', [ 'wpforms', 'acme_slider', 'acme_entry', 'acme_order', 'acme_snippet' ] );
	}
);
add_action(
	'customize_register',
	function ( $manager ) {
		$manager->add_setting( 'forms_banner', [ 'type' => 'option' ] );
	}
);

class Forms_Tripwire {
	public $text;

	public function __wakeup() {
		update_option( 'woken', 'yes' );
	}
}

<?php
register_nav_menu( 'top', 'Top' );

// As many themes do, it registers its settings only where the Customizer is there as the theme loads.
if ( is_customize_preview() ) {
	add_action(
		'customize_register',
		function ( $manager ) {
			update_option( 'registered_for', get_current_user_id() . ' ' . get_option( 'registered_for' ) );
			$palette  = [ [ 'slug' => 'text', 'color' => '#111111' ], [ 'slug' => 'accent', 'color' => '#0000ff' ] ];
			$settings = [
				'footer_text'        => [ 'default' => 'Powered by flour', 'sanitize_callback' => 'wp_kses_post' ],
				'layout'             => [ 'default' => 'wide' ],
				'spacing'            => [ 'default' => [ 'desktop' => 2, 'mobile' => 1 ] ],
				'owner_only'         => [ 'capability' => 'do_not_allow' ],
				'loaf_look[notice]'  => [ 'type' => 'option' ],
				'loaf_look[palette]' => [ 'type' => 'option', 'default' => $palette ],
			];
			$manager->add_section( 'foot', [ 'title' => 'Footer' ] );
			array_map( [ $manager, 'add_setting' ], array_keys( $settings ), $settings );
			$manager->add_control( 'footer_text', [ 'label' => 'Copyright', 'section' => 'foot' ] );
			$manager->add_control( 'layout', [ 'label' => 'Layout', 'type' => 'select', 'choices' => [ 'wide' => 'Wide', 'boxed' => 'In a box' ] ] );
		}
	);
}

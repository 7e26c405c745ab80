<?php
/**
 * Plugin Name: Calendar
 * Description: A post type whose list leaves out past events, as calendars do, and a page builder's meta.
 *
 * @package WP_Abilities_Adapter
 */

add_action( 'init', fn() => register_post_type( 'gig', array( 'public' => true, 'show_in_rest' => true, 'map_meta_cap' => true ) ) );
add_filter( 'rest_gig_query', fn( $args ) => $args + array( 'meta_key' => 'upcoming' ) );
register_post_meta( 'page', 'tiles', array( 'type' => 'string', 'single' => true, 'show_in_rest' => true ) );

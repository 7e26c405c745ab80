<?php
/**
 * Plugin Name: Workshop
 * Description: What plugins and hosts commonly do to posts, for the tests of writes.
 *
 * @package WP_Abilities_Adapter
 */

add_action(
	'init',
	function () {
		register_post_meta( 'post', 'price', [ 'type' => 'integer', 'single' => true, 'show_in_rest' => true ] );
		register_post_meta( 'post', 'api_key', [ 'type' => 'string', 'single' => true, 'show_in_rest' => true ] );
		register_post_type( 'ware', [ 'public' => true, 'show_in_rest' => true, 'map_meta_cap' => true, 'supports' => [ 'title', 'editor' ] ] );
		register_post_type( 'variant' );
		register_sidebar( [ 'id' => 'side', 'name' => 'Side' ] );
		register_nav_menus( get_option( 'workshop_locations', [] ) );
	}
);

// A shop keeps a ware's variants in and out of the trash with it.
foreach ( [ 'trashed_post' => 'wp_trash_post', 'untrashed_post' => 'wp_untrash_post' ] as $hook => $follow ) {
	add_action( $hook, fn( $id ) => array_map( $follow, get_posts( [ 'post_type' => 'variant', 'post_parent' => $id, 'post_status' => [ 'any', 'trash' ], 'fields' => 'ids' ] ) ) );
}

// A page builder renders from its own meta.
add_filter( 'the_content', fn( $content ) => get_post_meta( get_the_ID(), '_builder_html', true ) ?: $content );

add_filter( 'get_available_languages', fn() => [ 'de_DE' ] );

add_action(
	'init',
	function () {
		if ( get_option( 'workshop_noisy' ) && isset( $_GET['rest_route'] ) ) {
			echo str_repeat( "<b>Deprecated</b>: an old plugin does something old.<br />\n", 100 );
			flush();
		}
	}
);

<?php
// Stands in for Elementor: its meta in the REST API, its HTML filter, and its revisions. It renders nothing.
add_action(
	'init',
	function () {
		$meta   = [ 'single' => true, 'show_in_rest' => true, 'auth_callback' => '__return_true' ];
		$filter = fn( $json ) => current_user_can( 'unfiltered_html' ) ? $json : wp_json_encode( map_deep( json_decode( $json, true ), fn( $value ) => is_string( $value ) ? wp_kses_post( $value ) : $value ) );
		register_post_meta( 'page', '_elementor_edit_mode', $meta );
		register_post_meta( 'page', '_elementor_data', $meta + [ 'sanitize_callback' => $filter ] );
	}
);
add_action(
	'_wp_put_post_revision',
	function ( $revision, $post ) {
		foreach ( [ '_elementor_edit_mode', '_elementor_data' ] as $key ) {
			update_metadata( 'post', $revision, $key, wp_slash( get_post_meta( $post, $key, true ) ) );
		}
	},
	10,
	2
);

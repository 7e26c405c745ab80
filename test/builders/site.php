<?php
// A custom field that revisions do not keep, users whose HTML is filtered as on a network, and a plugin's footer.
add_action(
	'init',
	function () {
		register_post_meta( 'page', 'shelf', [ 'single' => true, 'show_in_rest' => true ] );
	}
);
add_filter( 'map_meta_cap', fn( $caps, $cap, $user ) => 'unfiltered_html' === $cap && 1 !== $user ? [ 'do_not_allow' ] : $caps, 10, 3 );
add_action( 'wp_footer', fn() => print get_option( 'acme_footer' ) );

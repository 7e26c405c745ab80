<?php
// A custom field that revisions do not keep, and an editor whose HTML is filtered, as on a network.
add_action(
	'init',
	function () {
		register_post_meta( 'page', 'shelf', [ 'single' => true, 'show_in_rest' => true ] );
	}
);
add_filter( 'map_meta_cap', fn( $caps, $cap, $user ) => 'unfiltered_html' === $cap && 1 !== $user ? [ 'do_not_allow' ] : $caps, 10, 3 );

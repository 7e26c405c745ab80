<?php
/**
 * Plugin Name: Chandlery
 * Description: Hooks that end a request half-way, and abilities that do more than they say.
 *
 * @package WP_Abilities_Adapter
 */

// A title such as "Third [403]" ends the request with that status, after the post has been stored.
add_action(
	'save_post_post',
	function ( $id, $post ) {
		if ( defined( 'REST_REQUEST' ) && 'trash' !== $post->post_status && preg_match( '/\[(\d{3})\]/', $post->post_title, $found ) ) {
			wp_die( 'A plugin ended this request.', '', [ 'response' => (int) $found[1] ] );
		}
	},
	10,
	2
);

add_action( 'before_delete_post', fn( $id ) => 'Kit' === get_the_title( $id ) && wp_die( 'The active kit cannot be deleted.' ) );

add_action( 'wp_abilities_api_categories_init', fn() => wp_register_ability_category( 'ropes', [ 'label' => 'Ropes', 'description' => 'Ropes.' ] ) );

add_action(
	'wp_abilities_api_init',
	function () {
		$abilities = [
			'price'    => fn( $input ) => [ 'saved' => (bool) update_post_meta( $input['id'], 'rope_price', $input['price'] ) ],
			'simplify' => fn( $input ) => [ 'gone' => count( array_map( 'wp_delete_post', get_children( [ 'post_parent' => $input['id'], 'post_type' => 'variant', 'fields' => 'ids' ] ) ) ) ],
			'retire'   => fn( $input ) => [ 'told' => wp_delete_post( $input['id'], true ) && wp_mail( 'owner@example.com', 'Retired', 'It is gone.' ) ],
			'fray'     => fn( $input ) => update_post_meta( $input['id'], 'rope_price', 'half' ) ? new WP_Error( 'frayed', 'It frayed.', [ 'status' => 400 ] ) : null,
		];
		foreach ( $abilities as $verb => $callback ) {
			wp_register_ability(
				"ropes/$verb-rope",
				[
					'label'               => ucfirst( $verb ) . ' a rope',
					'description'         => 'Changes a rope.',
					'category'            => 'ropes',
					'input_schema'        => [ 'type' => 'object', 'properties' => [ 'id' => [ 'type' => 'integer' ], 'price' => [ 'type' => 'string' ] ] ],
					'execute_callback'    => $callback,
					'permission_callback' => fn() => current_user_can( 'edit_others_posts' ),
					'meta'                => [ 'show_in_rest' => true, 'annotations' => [ 'readonly' => false, 'destructive' => false ] ],
				]
			);
		}
	}
);

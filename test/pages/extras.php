<?php
/**
 * Plugin Name: Extras
 * Description: Fields as plugins add them to posts, and a web of one image for WordPress to fetch from.
 *
 * @package WP_Abilities_Adapter
 */

add_action(
	'rest_api_init',
	function () {
		$field = fn( $name, $schema ) => register_rest_field(
			'post',
			$name,
			[
				'schema'          => $schema,
				'get_callback'    => fn( $post ) => get_post_meta( $post['id'], "_$name", true ),
				'update_callback' => fn( $value, $post ) => update_post_meta( $post->ID, "_$name", wp_slash( $value ) ),
			]
		);
		$field( 'subtitle', [ 'type' => 'string', 'description' => 'Stands under the title.' ] );
		$field( 'venue', [ 'type' => 'object', 'properties' => [ 'city' => [ 'type' => [ 'string', 'null' ] ], 'seats' => [ 'type' => [ 'integer', 'null' ], 'maximum' => 500 ] ] ] );
		register_rest_field(
			'post',
			'poster',
			[
				'schema'          => [ 'type' => [ 'integer', 'null' ] ],
				'get_callback'    => fn( $post ) => get_post_meta( $post['id'], '_poster', true ),
				'update_callback' => fn( $id, $post ) => update_post_meta( $post->ID, '_poster', [ 'ID' => $id, 'width' => 8 ] ),
			]
		);
		register_rest_field( 'post', 'reading_time', [ 'schema' => [ 'type' => 'integer', 'readonly' => true ], 'get_callback' => fn() => 3 ] );
	}
);

add_filter( 'http_request_host_is_external', fn( $is, $host, $url ) => $is || str_contains( $url, '/fetched/' ), 10, 3 );
add_filter(
	'pre_http_request',
	function ( $answer, $args, $url ) {
		if ( ! str_contains( $url, '/fetched/' ) ) {
			return $answer;
		}
		imagepng( imagecreatetruecolor( 8, 8 ), $args['filename'] );
		return [ 'response' => [ 'code' => 200 ], 'headers' => [], 'body' => '' ];
	},
	PHP_INT_MAX,
	3
);

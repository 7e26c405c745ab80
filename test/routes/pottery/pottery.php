<?php
/**
 * Plugin Name: Pottery
 * Description: Its routes lose data in the ways that real plugins' routes do. Each item is a post.
 */

namespace Pottery;

use WP_Error;
use WP_REST_Request as Request;

const EMPTY_POT = array(
	'name'        => '',
	'type'        => 'single',
	'price'       => '0.00',
	'total'       => '0.00',
	'description' => '',
	'story'       => '',
	'fired'       => '',
	'contact'     => array(),
	'images'      => array(),
	'lines'       => array(),
	'shelves'     => array(),
	'parts'       => array(),
);

function pot( int $id ) {
	if ( 'pot' !== get_post_type( $id ) ) {
		return new WP_Error( 'no_pot', 'There is no such pot.', array( 'status' => 404 ) );
	}
	$parts = get_posts(
		array(
			'post_type'   => 'pot_part',
			'post_parent' => $id,
			'fields'      => 'ids',
		)
	);
	return compact( 'id', 'parts' ) + get_post_meta( $id, 'pot', true );
}

function save( int $id, array $given ) {
	$pot = pot( $id );
	if ( is_wp_error( $pot ) ) {
		return $pot;
	}
	$new                = array_intersect_key( $given, EMPTY_POT ) + $pot;
	$new['price']       = number_format( (float) $new['price'], 2, '.', '' );
	$new['description'] = isset( $given['description'] ) ? wp_kses_post( $given['description'] ) : $pot['description'];
	$new['story']       = isset( $given['name'] ) ? wp_kses_data( $new['story'] ) : $new['story'];
	$new['shelves']     = array_values( array_unique( array_merge( $pot['shelves'], $new['shelves'] ) ) );
	$lines              = array_replace_recursive( array_column( $pot['lines'], null, 'id' ), array_column( $new['lines'], null, 'id' ) );
	$new['lines']       = array_values( array_filter( $lines, static fn( $line ) => $line['quantity'] ) );
	$new['total']       = isset( $given['contact'] ) ? number_format( $new['price'] * 1.2, 2, '.', '' ) : $pot['total'];
	foreach ( 'set' === $new['type'] ? array() : $pot['parts'] as $part ) {
		wp_delete_post( $part, true );
	}
	update_post_meta( $id, 'pot', wp_slash( $new ) );
	return pot( $id );
}

function create( array $given, array $stored = array() ) {
	$id = wp_insert_post(
		array(
			'post_type'   => 'pot',
			'post_status' => 'publish',
			'meta_input'  => array( 'pot' => $stored + EMPTY_POT ),
		)
	);
	return $given ? save( $id, $given ) : pot( $id );
}

function batch( Request $request ): array {
	$answer = static fn( $pot ) => is_wp_error( $pot ) ? array( 'error' => array( 'code' => $pot->get_error_code() ) ) : $pot;
	$update = static fn( array $item ) => 'Refused' === ( $item['name'] ?? '' ) ? new WP_Error( 'refused' ) : save( $item['id'], $item );
	return array(
		'create' => array_map( static fn( $item ) => create( $item ), $request['create'] ?? array() ),
		'update' => array_map( $answer, array_map( $update, $request['update'] ?? array() ) ),
	);
}

/** It shows its own address where it has no website, and empties the website unless it is sent. */
function fair(): array {
	return get_option( 'pottery_fair' ) + array_fill_keys( array( 'website', 'url' ), home_url( '/fair' ) );
}

function save_fair( Request $request ): array {
	$fair = array_filter( array( 'day' => $request['day'] ?? fair()['day'] ) + array( 'cost' => $request['cost'] ) + array( 'website' => $request['website'] ) );
	update_option( 'pottery_fair', $fair + array( 'cost' => '' ) + array( 'website' => '' ) );
	return fair();
}

/** It stores its mail with a key added, and with false for 0. */
function save_form( Request $request ): array {
	if ( $request['context'] ) {
		update_option( 'pottery_mail', array( 'active' => true ) + array( 'html' => (bool) $request['mail']['html'] ) + $request['mail'] );
	}
	return array( 'id' => 1 );
}

add_action(
	'rest_api_init',
	static function (): void {
		$on     = static fn( string $methods, callable $callback, array $args = array() ) => compact( 'methods', 'callback', 'args' ) + array( 'permission_callback' => static fn() => current_user_can( 'edit_others_posts' ) );
		$typed  = static fn( string $type, string $names ) => array_fill_keys( explode( ' ', $names ), compact( 'type' ) );
		$fields = $typed( 'string', 'name price description story' ) + $typed( 'array', 'images lines shelves' ) + $typed( 'object', 'contact' ) + array(
			'type'  => array( 'enum' => array( 'single', 'set' ) ),
			'fired' => array( 'type' => 'string' ) + array( 'format' => 'date-time' ),
		);
		$edit   = array( 'context' => array( 'enum' => array( 'view', 'edit' ) ) );
		$routes = array(
			'/pots'              => array(
				$on( 'GET', static fn( $request ) => array_map( __NAMESPACE__ . '\pot', wp_parse_id_list( $request['include'] ) ), $edit + $typed( 'array', 'include' ) ),
				$on( 'POST', static fn( $request ) => create( $request->get_params() ), $fields ),
			),
			'/pots/(?P<id>\d+)'  => array(
				$on( 'GET', static fn( $request ) => pot( $request['id'] ), $edit ),
				$on( 'POST,PUT', static fn( $request ) => save( $request['id'], $request->get_params() ), $fields ),
				$on( 'DELETE', static fn( $request ) => array( 'deleted' => (bool) wp_delete_post( $request['id'], true ) ) ),
			),
			'/pots/batch'        => $on( 'POST', __NAMESPACE__ . '\batch' ),
			'/fairs/(?P<id>\d+)' => array( $on( 'GET', __NAMESPACE__ . '\fair' ), $on( 'POST', __NAMESPACE__ . '\save_fair', $typed( 'string', 'day cost website' ) ) ),
			'/forms/(?P<id>\d+)' => array( $on( 'GET', static fn() => array( 'id' => 1 ) + array( 'properties' => array( 'mail' => get_option( 'pottery_mail' ) ) ) ), $on( 'POST', __NAMESPACE__ . '\save_form' ) ),
			'/kiln/start'        => $on( 'POST', static fn( $request ) => array( 'started' => update_option( 'pottery_heat', $request['heat'] ) ), $typed( 'integer', 'minutes' ) ),
		);
		foreach ( $routes as $route => $endpoints ) {
			register_rest_route( 'pottery/v1', $route, $endpoints );
			register_rest_route( 'pottery-reports', $route, $endpoints );
		}
	}
);

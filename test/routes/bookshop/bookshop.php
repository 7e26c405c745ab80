<?php
/**
 * Plugin Name: Bookshop
 * Description: Has REST routes and no abilities.
 */

namespace Bookshop;

use WP_Error;
use WP_REST_Request as Request;
use WP_REST_Response;

function endpoint( string $methods, callable $callback, array $args = array() ): array {
	$permission_callback = static fn() => current_user_can( 'edit_others_posts' );
	return compact( 'methods', 'callback', 'args', 'permission_callback' );
}

/** Answers with what WordPress made of the request. */
function mirror( Request $request ): array {
	return array(
		'method' => $request->get_method(),
		'route'  => $request->get_route(),
		'params' => array_diff_key( $request->get_params(), array_flip( array( 'rest_route', '_locale', '_method', '_uncached' ) ) ),
	);
}

function schema(): array {
	$text = array( 'type' => 'string' );
	return array(
		'title'      => 'book',
		'type'       => 'object',
		'properties' => array(
			'id'             => array(
				'type'     => 'integer',
				'readonly' => true,
			),
			'title'          => $text + array( 'required' => true ),
			'blurb'          => $text,
			'price'          => $text,
			'status'         => $text,
			'manage_stock'   => array( 'type' => 'boolean' ),
			'stock_quantity' => array( 'type' => array( 'integer', 'null' ) ),
			'signed'         => array(
				'type'    => 'boolean',
				'default' => false,
			),
			'date_modified'  => $text + array( 'readonly' => true ),
		),
	);
}

function book( Request $request ) {
	$book = get_option( "bookshop_book_{$request['id']}" );
	if ( $book && 'edit' !== $request['context'] ) {
		$book['blurb'] = wpautop( $book['blurb'] );
	}
	return $book ?: new WP_Error( 'no_book', 'There is no such book.', array( 'status' => 404 ) );
}

/** Like many plugins, it rounds one field and ignores another without a word. */
function save( Request $request, array $book ): array {
	$book = array_intersect_key( $request->get_params(), $book ) + $book;
	$book = array(
		'id'             => (int) $book['id'],
		'price'          => number_format( (float) $book['price'], 2, '.', '' ),
		'stock_quantity' => $book['manage_stock'] ? $book['stock_quantity'] : null,
		'date_modified'  => microtime(),
	) + $book;
	update_option( "bookshop_book_{$book['id']}", $book );
	return $book;
}

function create( Request $request ): array {
	$id = (int) get_option( 'bookshop_last' ) + 1;
	update_option( 'bookshop_last', $id );
	return save( $request, compact( 'id' ) + array_fill_keys( array_keys( schema()['properties'] ), '' ) );
}

function update( Request $request ) {
	$request['context'] = 'edit';
	$book               = book( $request );
	return is_wp_error( $book ) ? $book : save( $request, $book );
}

/** It empties whatever is left out. */
function save_settings( Request $request ): array {
	$settings = array(
		'motto' => (string) $request['motto'],
		'phone' => (string) $request['phone'],
	);
	return array( 'success' => update_option( 'bookshop_settings', $settings ) );
}

/** It gives a cost and its hosts in other forms than it takes them, and no hosts if there are none. */
function reading(): array {
	$reading          = get_option( 'bookshop_reading' );
	$reading['cost']  = $reading['cost'] ? "\${$reading['cost']}" : '';
	$reading['hosts'] = array_map( static fn( $id ) => compact( 'id' ) + array( 'links' => array( 'self' => "/hosts/$id" ) ), $reading['hosts'] );
	return array( 'id' => 1 ) + array_filter( $reading, static fn( $value ) => array() !== $value );
}

/** It resets whatever is left out, takes its two times only together, and can be made to refuse hosts. */
function save_reading( Request $request ) {
	if ( $request['hosts'] && get_option( 'bookshop_hosts_locked' ) ) {
		return new WP_Error( 'locked', 'The hosts are locked.', array( 'status' => 400 ) );
	}
	$reading = array(
		'title' => $request['title'] ?? get_option( 'bookshop_reading' )['title'],
		'cost'  => ltrim( (string) $request['cost'], '$' ),
		'zone'  => $request['zone'] ?? 'UTC',
		'hosts' => $request['hosts'] ?? array(),
	);
	$times   = $request['start_time'] && $request['end_time'] ? $request : get_option( 'bookshop_reading' );
	update_option( 'bookshop_reading', $reading + array( 'start_time' => $times['start_time'] ) + array( 'end_time' => $times['end_time'] ) );
	return reading();
}

function form(): array {
	return array( 'id' => 1 ) + array( 'properties' => array( 'mail' => get_option( 'bookshop_mail' ) ) );
}

/** It saves only if told to, and then replaces `mail` whole. */
function save_form( Request $request ): array {
	if ( $request['save'] ) {
		update_option( 'bookshop_mail', $request['mail'] );
	}
	return form();
}

/** It answers with the book as it was, whether that is trashed or gone. */
function remove( Request $request ) {
	$book   = book( $request );
	$option = "bookshop_book_{$request['id']}";
	if ( ! is_wp_error( $book ) ) {
		$request['force'] ? delete_option( $option ) : update_option( $option, array( 'status' => 'trash' ) + $book );
	}
	return $book;
}

function books( Request $request ): WP_REST_Response {
	$all = array_filter( array_map( static fn( $id ) => get_option( "bookshop_book_$id" ), range( 0, (int) get_option( 'bookshop_last' ) ) ) );
	return new WP_REST_Response( array_chunk( $all, $request['per_page'] )[ $request['page'] - 1 ] ?? array(), 200, array( 'X-WP-Total' => count( $all ) ) );
}

add_action(
	'rest_api_init',
	static function (): void {
		$in      = __NAMESPACE__ . '\\';
		$mirror  = "{$in}mirror";
		$schema  = array( 'schema' => "{$in}schema" );
		$number  = array( 'type' => 'integer' );
		$context = array(
			'context' => array(
				'enum'    => array( 'view', 'edit' ),
				'default' => 'view',
			),
		);
		$paging  = array(
			'page'     => $number + array( 'default' => 1 ),
			'per_page' => $number + array( 'default' => 10 ),
		);
		$fields  = rest_get_endpoint_args_for_schema( schema() );
		$changes = array( 'title' => array( 'type' => 'string' ) ) + $fields;
		$reading = array_fill_keys( array( 'title', 'cost', 'zone', 'start_time', 'end_time' ), array( 'type' => 'string' ) ) + array( 'hosts' => array( 'type' => 'array' ) + array( 'items' => $number ) );
		$routes  = array(
			'/books'                 => array( endpoint( 'GET', "{$in}books", $context + $paging ), endpoint( 'POST', "{$in}create", $context + $paging + $fields ) ) + $schema,
			'/books/(?P<id>\d+)'     => array(
				endpoint( 'GET', "{$in}book", $context ),
				endpoint( 'POST, PUT, PATCH', "{$in}update", $changes ),
				endpoint( 'DELETE', "{$in}remove", array( 'force' => array( 'type' => 'boolean' ) ) ),
			) + $schema,
			'/books/batch'           => endpoint( 'POST', $mirror ),
			'/settings'              => array( endpoint( 'GET', static fn() => array( 'settings' => get_option( 'bookshop_settings' ) ) ), endpoint( 'POST', "{$in}save_settings" ) ),
			'/readings/(?P<id>\d+)'  => array( endpoint( 'GET', "{$in}reading" ), endpoint( 'POST', "{$in}save_reading", $reading ) ),
			'/forms'                 => array( endpoint( 'GET', '__return_empty_array' ), endpoint( 'POST', static fn() => array( 'created' => 2 ) ) ),
			'/forms/(?P<id>\d+)'     => array( endpoint( 'GET', "{$in}form" ), endpoint( 'POST', "{$in}save_form" ) ),
			'/books/(?P<id>\d+)/publish' => endpoint( 'POST', static fn() => new WP_REST_Response( array( 'message' => 'The shelf is required.' ), 422 ) ),
			'/cache/flush'           => endpoint( 'GET', $mirror ),
			'/shelves/clear'         => endpoint( 'GET', $mirror ),
			'/shelves/(?P<slug>.+)'  => array( endpoint( 'GET', $mirror ), endpoint( 'PUT', $mirror ) ),
			'/vouchers'              => array(
				endpoint( 'GET', static fn() => array( 'vouchers' => array( array( 'code' => 'A' ) ) ) + array( 'total' => 1 ) ),
				endpoint( 'POST', $mirror ),
			),
			'/books/(?P<id>\d+)/ban' => endpoint( 'POST', static fn() => array( 'success' => false ) + array( 'message' => 'No book is banned here.' ) ),
		);
		foreach ( $routes as $route => $endpoints ) {
			register_rest_route( 'bookshop/v2', $route, $endpoints );
		}
		foreach ( array( '/books', '/vouchers', '/authors' ) as $route ) {
			register_rest_route( 'bookshop/v1', $route, endpoint( 'GET', $mirror ) );
		}
	}
);

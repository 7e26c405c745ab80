<?php
/**
 * A shop with something to lose: variations, a gallery, markup in descriptions, and an order older than its tax rate.
 */

kses_remove_filters();
remove_all_filters( 'pre_term_description' );
$create = static function ( string $route, array $fields ): array {
	$request = new WP_REST_Request( 'POST', "/wc/v3/$route" );
	$request->set_body_params( $fields );
	$response = rest_do_request( $request );
	return $response->is_error() ? throw new Exception( $response->as_error()->get_error_message() ) : $response->get_data();
};
$image  = static function ( string $name ): array {
	$pixel = base64_decode( 'R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==' );
	$file  = wp_upload_bits( "$name.gif", null, $pixel )['file'];
	return array( 'id' => wp_insert_attachment( array( 'post_mime_type' => 'image/gif' ), $file ) );
};

$category = wp_insert_term( 'Loaves', 'product_cat', array( 'description' => '<h2>Our loaves</h2><p>Baked daily.</p>' ) );
$loaf     = $create(
	'products',
	array(
		'name'       => 'Rye loaf',
		'type'       => 'variable',
		'categories' => array( array( 'id' => $category['term_id'] ) ),
		'images'     => array( $image( 'whole' ), $image( 'sliced' ), $image( 'crust' ) ),
		'attributes' => array(
			array(
				'name'      => 'Size',
				'options'   => array( 'Small', 'Large' ),
				'variation' => true,
			),
			array(
				'name'    => 'Flour',
				'options' => array( 'Rye' ),
			),
		),
	)
);
wp_update_post(
	array(
		'ID'           => $loaf['id'],
		'post_content' => '<p>Dark bread.</p><iframe src="https://example.com/video"></iframe>',
	)
);
foreach ( array( 'Small', 'Large' ) as $size ) {
	$attribute = array(
		'name'   => 'Size',
		'option' => $size,
	);
	$create(
		"products/{$loaf['id']}/variations",
		array(
			'regular_price' => '5',
			'attributes'    => array( $attribute ),
		)
	);
}

$cake = $create(
	'products',
	array(
		'name'          => 'Honey cake',
		'regular_price' => '21.50',
	)
);
$line = array(
	'product_id' => $cake['id'],
	'quantity'   => 1,
);
$create(
	'orders',
	array(
		'status'     => 'completed',
		'line_items' => array( $line, $line ),
		'billing'    => array(
			'first_name' => 'Customer',
			'country'    => 'GB',
			'email'      => 'customer@example.com',
			'phone'      => '555-0100',
		),
	)
);
update_option( 'woocommerce_calc_taxes', 'yes' );
$create( 'taxes', array( 'rate' => '20' ) );

$create( 'products/brands', array( 'name' => 'Old Mill' ) );
$create( 'products/shipping_classes', array( 'name' => 'Fragile' ) );
$attribute = $create( 'products/attributes', array( 'name' => 'Kind of crust' ) );
// WooCommerce would register the new taxonomy only in the next request.
register_taxonomy( $attribute['slug'], 'product' );
wp_insert_term( 'Seeded', $attribute['slug'] );

// These get the id 1, which woocommerce.json uses.
$create( 'shipping/zones', array( 'name' => 'Home' ) );
$create( 'shipping/zones/1/locations', array( array( 'code' => 'GB' ) ) );
$create( 'shipping/zones/1/methods', array( 'method_id' => 'flat_rate' ) );

// The site has four users before this one, so woocommerce.json names it as 5.
$create(
	'customers',
	array(
		'email'    => 'regular@example.com',
		'password' => wp_generate_password(),
		'billing'  => array( 'city' => 'Leeds' ),
	)
);

<?php
/**
 * Finishes the plugin's set-up, and makes a plain redirect and one with a pattern and a title.
 */

require dirname( __DIR__, 2 ) . '/plugins/seeds.php';

foreach ( array( array( 'url' => '/old-menu' ), array( 'url' => '^/shop/(.*)', 'regex' => true, 'title' => 'Old shop' ) ) as $fields ) {
	Red_Item::create(
		$fields + array(
			'group_id'    => 1,
			'match_type'  => 'url',
			'action_type' => 'url',
			'action_code' => 301,
			'action_data' => array( 'url' => '/menu' ),
		)
	);
}

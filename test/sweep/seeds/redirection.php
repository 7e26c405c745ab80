<?php
/**
 * Finishes the plugin's set-up, and makes a plain redirect, one with a pattern and a title, and one that is switched off.
 */

require_once dirname( REDIRECTION_FILE ) . '/database/database.php';
Red_Database::get_latest_database()->install();
( new Red_Database_Status() )->finish();

$pattern = array(
	'url'   => '^/shop/(.*)',
	'regex' => true,
	'title' => 'Old shop',
);
foreach ( array( array( 'url' => '/old-menu' ), $pattern, array( 'url' => '/old-jobs' ) ) as $fields ) {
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
Red_Item::get_by_id( 3 )->disable();

<?php
/**
 * Plugin Name: SQLite database
 *
 * @package WP_Abilities_Adapter
 */

define( 'DB_ENGINE', 'sqlite' );
define( 'SQLITE_DB_DROPIN_VERSION', '1.8.0' );

require_once dirname( __DIR__ ) . '/sqlite/wp-includes/sqlite/db.php';

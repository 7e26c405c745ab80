<?php
/**
 * Reads or copies a site's database without loading WordPress, so that no cache or filter can hide a row.
 * Usage: php sqlite.php dump FILE, or php sqlite.php copy FROM TO
 */

[ , $command, $file ] = $argv;
$database             = new SQLite3( $file );
$database->enableExceptions( true );
$database->busyTimeout( 30000 );

if ( 'copy' === $command ) {
	$target = new SQLite3( $argv[3] );
	$target->busyTimeout( 30000 );
	exit( $database->backup( $target ) ? 0 : 1 );
}

$select = static function ( string $sql ) use ( $database ): array {
	$result = $database->query( $sql );
	$rows   = array();
	for ( $row = $result->fetchArray( SQLITE3_ASSOC ); $row; $row = $result->fetchArray( SQLITE3_ASSOC ) ) {
		$rows[] = $row;
	}
	return $rows;
};

// The tables that are left out belong to SQLite and to WordPress's driver for it.
$names  = $select( "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_wp_sqlite_*'" );
$tables = array();
foreach ( array_column( $names, 'name' ) as $name ) {
	$tables[ $name ] = array(
		'key'  => array_column( $select( "SELECT name FROM pragma_table_info('$name') WHERE pk ORDER BY pk" ), 'name' ),
		'rows' => $select( "SELECT * FROM `$name`" ),
	);
}
echo json_encode( $tables, JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR );

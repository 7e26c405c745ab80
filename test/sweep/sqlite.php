<?php
/**
 * Reads, saves and restores a site's database without loading WordPress, so that no cache or filter can hide a row.
 * Usage: php sqlite.php FILE. Each line of input is `dump`, `save` or `restore`, and gets one line of JSON.
 */

$database = new SQLite3( $argv[1] );
$database->enableExceptions( true );
$database->busyTimeout( 30000 );
$saved = new SQLite3( ':memory:' );

$select = static function ( string $sql ) use ( $database ): array {
	$result = $database->query( $sql );
	$rows   = array();
	for ( $row = $result->fetchArray( SQLITE3_ASSOC ); $row; $row = $result->fetchArray( SQLITE3_ASSOC ) ) {
		$rows[] = $row;
	}
	return $rows;
};

$dump = static function () use ( $select ): array {
	// The tables that are left out belong to SQLite and to WordPress's driver for it.
	$names  = $select( "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_wp_sqlite_*'" );
	$tables = array();
	foreach ( array_column( $names, 'name' ) as $name ) {
		$tables[ $name ] = array(
			'key'  => array_column( $select( "SELECT name FROM pragma_table_info('$name') WHERE pk ORDER BY pk" ), 'name' ),
			'rows' => $select( "SELECT * FROM `$name`" ),
		);
	}
	return $tables;
};

for ( $line = fgets( STDIN ); $line; $line = fgets( STDIN ) ) {
	$answer = match ( trim( $line ) ) {
		'dump' => $dump(),
		'save' => $database->backup( $saved ),
		'restore' => $saved->backup( $database ),
	};
	echo json_encode( $answer, JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR ), "\n";
}

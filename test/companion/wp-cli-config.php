<?php
/**
 * Points WP-CLI at the embedded site in SITE_FOLDER, as the router does for a request.
 *
 * @package WP_Abilities_Adapter
 */

$folder    = getenv( 'SITE_FOLDER' );
$constants = json_decode( file_get_contents( "$folder/site.json" ), true )['constants'];
foreach ( [ 'WP_CONTENT_DIR' => "$folder/wp-content", 'DB_DIR' => "$folder/database", 'EMBEDDED_IS_COPY' => false ] + $constants as $name => $value ) {
	define( $name, $value );
}

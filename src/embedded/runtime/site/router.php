<?php
/**
 * Takes every request to an embedded site: does the web server's rewriting, and stands in for wp-config.php.
 *
 * @package WP_Abilities_Adapter
 */

/**
 * Ends the request without WordPress.
 *
 * @param int    $status HTTP status.
 * @param string $header One header line.
 * @param string $file   The file to send as the body, if any.
 */
function embedded_answer( int $status, string $header = 'Content-Type: text/plain', string $file = '' ): void {
	header( $header, true, $status );
	if ( $file ) {
		readfile( $file );
	}
	exit;
}

/**
 * Sends a file that is not PHP, if it is of a kind that a page uses. The database and the log are not.
 *
 * @param string $file Its path.
 */
function embedded_send_static( string $file ): void {
	$types = array(
		'css'   => 'text/css',
		'gif'   => 'image/gif',
		'html'  => 'text/html',
		'jpeg'  => 'image/jpeg',
		'jpg'   => 'image/jpeg',
		'js'    => 'text/javascript',
		'json'  => 'application/json',
		'pdf'   => 'application/pdf',
		'png'   => 'image/png',
		'svg'   => 'image/svg+xml',
		'ttf'   => 'font/ttf',
		'txt'   => 'text/plain',
		'webp'  => 'image/webp',
		'woff'  => 'font/woff',
		'woff2' => 'font/woff2',
	);
	$type  = $types[ strtolower( pathinfo( $file, PATHINFO_EXTENSION ) ) ] ?? null;
	$type ? embedded_answer( 200, "Content-Type: $type", $file ) : embedded_answer( 403 );
}

/**
 * Configures WordPress, and gives the PHP file that answers this request.
 */
function embedded_route(): string {
	$site = json_decode( file_get_contents( __DIR__ . '/site.json' ), true );
	$path = rawurldecode( explode( '?', $_SERVER['REQUEST_URI'] )[0] );
	if ( '' !== $site['path'] && $path === $site['path'] ) {
		embedded_answer( 301, 'Location: ' . preg_replace( '/(\?|$)/', '/$1', $_SERVER['REQUEST_URI'], 1 ) );
	}
	if ( ! str_starts_with( $path, "{$site['path']}/" ) || preg_match( '~/\.\.?(/|$)|[\\\\\0]~', $path ) ) {
		embedded_answer( 404 );
	}

	define( 'ABSPATH', realpath( __DIR__ . '/wordpress' ) . '/' );
	define( 'WP_CONTENT_DIR', __DIR__ . '/wp-content' );
	$copy = $_SERVER['HTTP_X_EMBEDDED_COPY'] ?? '';
	define( 'EMBEDDED_IS_COPY', preg_match( '/^[0-9a-f-]{36}$/', $copy ) && is_dir( __DIR__ . "/copies/$copy" ) );
	if ( $copy && ! EMBEDDED_IS_COPY ) {
		embedded_answer( 404 );
	}
	define( 'DB_DIR', __DIR__ . ( EMBEDDED_IS_COPY ? "/copies/$copy" : '/database' ) );
	define( 'EMBEDDED_LINKS', $site['links'] );
	foreach ( $site['constants'] as $name => $value ) {
		define( $name, $value );
	}

	$local = substr( $path, strlen( $site['path'] ) );
	// Only someone who can write to the site's folder can have code run.
	if ( preg_match( '~^/jobs/[0-9a-f-]{36}\.php$~', $local ) && is_file( __DIR__ . $local ) ) {
		define( 'EMBEDDED_JOB', __DIR__ . $local );
		return __DIR__ . '/job.php';
	}
	if ( defined( 'MULTISITE' ) ) {
		$local = preg_replace( '~^/(?!wp-)[\w-]+(?=/wp-(admin|content|includes)/|/[\w-]+\.php$)~', '', $local );
	}
	$root = str_starts_with( $local, '/wp-content/' ) ? __DIR__ : rtrim( ABSPATH, '/' );
	if ( is_dir( $root . $local ) ) {
		$local = rtrim( $local, '/' ) . '/index.php';
	}
	if ( ! is_file( $root . $local ) ) {
		list( $root, $local ) = array( rtrim( ABSPATH, '/' ), '/index.php' );
	}
	if ( ! str_ends_with( $local, '.php' ) ) {
		header( 'Cache-Control: ' . ( __DIR__ === $root ? 'no-cache' : 'max-age=3600' ) );
		embedded_send_static( $root . $local );
	}

	unset( $_SERVER['PATH_INFO'] );
	$_SERVER['SCRIPT_FILENAME'] = $root . $local;
	$_SERVER['SCRIPT_NAME']     = $site['path'] . $local;
	$_SERVER['PHP_SELF']        = $site['path'] . $local;
	chdir( dirname( $root . $local ) );
	return $root . $local;
}

// WordPress must be loaded in the global scope.
require embedded_route();

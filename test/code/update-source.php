<?php
/**
 * Stands in for wordpress.org and for a vendor's update server, from the files in wp-content/source. No request leaves
 * the site: the embedded site refuses all that this file does not answer, the site's calls to itself included.
 */

const UPDATE_SOURCE = WP_CONTENT_DIR . '/source';

// The tests copy their plugins, so the upgrader can reach no linked folder.
add_action( 'muplugins_loaded', static fn() => remove_all_filters( 'upgrader_pre_download' ) );

add_filter(
	'pre_http_request',
	static function ( $answer, $args, $url ) {
		$offers = array_map( static fn( $file ) => json_decode( file_get_contents( $file ), true ), glob( UPDATE_SOURCE . '/*.json' ) );
		$reply  = static fn( $body ) => array(
			'headers'  => array(),
			'body'     => json_encode( $body ),
			'response' => array( 'code' => 200 ),
			'cookies'  => array(),
		);
		if ( preg_match( '~api\.wordpress\.org/(plugins|themes)/update-check~', $url, $found ) ) {
			$lists = array_fill_keys( array( 'translations', 'no_update' ), array() );
			return $reply( $lists + array( $found[1] => array_column( $offers, null, rtrim( $found[1], 's' ) ) ) );
		}
		if ( str_contains( $url, 'api.wordpress.org/plugins/info' ) ) {
			parse_str( parse_url( $url, PHP_URL_QUERY ), $query );
			$offer = array_column( $offers, null, 'slug' )[ $query['request']['slug'] ] ?? null;
			return $reply( $offer ? $offer + array( 'language_packs' => array() ) : array( 'error' => 'Plugin not found.' ) );
		}
		if ( 'updates.test' === parse_url( $url, PHP_URL_HOST ) ) {
			sleep( (int) get_option( 'download_seconds' ) );
			copy( UPDATE_SOURCE . parse_url( $url, PHP_URL_PATH ), $args['filename'] );
			return $reply( '' );
		}
		return $answer;
	},
	10,
	3
);

if ( get_option( 'forbid_file_mods' ) ) {
	define( 'DISALLOW_FILE_MODS', true );
}

// A page cache that goes by the path alone.
if ( get_option( 'cache_home' ) && 'GET' === $_SERVER['REQUEST_METHOD'] && '/' === strtok( $_SERVER['REQUEST_URI'], '?' ) && ! isset( $_GET['rest_route'] ) ) {
	header_remove();
	exit( '<html>From the cache</html>' );
}

// Tests may run as root, who can write anywhere. `locked` shows in advance, and `full` only when the files are written.
add_filter(
	'filesystem_method',
	static function ( $method ) {
		if ( ! get_option( 'disk_fault' ) ) {
			return $method;
		}
		if ( ! class_exists( 'WP_Filesystem_Faulty' ) ) {
			require_once ABSPATH . 'wp-admin/includes/class-wp-filesystem-base.php';
			require_once ABSPATH . 'wp-admin/includes/class-wp-filesystem-direct.php';
			class WP_Filesystem_Faulty extends WP_Filesystem_Direct {
				public function is_writable( $path ) {
					return 'locked' !== get_option( 'disk_fault' ) || ! str_starts_with( $path, WP_PLUGIN_DIR . '/' );
				}
				public function move( $source, $destination, $overwrite = false ) {
					return false;
				}
				public function copy( $source, $destination, $overwrite = false, $mode = false ) {
					return false;
				}
			}
		}
		return 'faulty';
	}
);

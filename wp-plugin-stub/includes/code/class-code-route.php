<?php
/**
 * The routes that install and update plugins and themes.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Code;

use WP_Abilities_Companion\Recordings\Retention;
use WP_Error;
use WP_REST_Request;

use const WP_Abilities_Companion\REST_NAMESPACE;

/**
 * /code/install, /code/update and /code/guard. No route takes an address: a package comes from the item's own update
 * source, from the request's body, or from a backup.
 */
final class Code_Route {

	const MAX_ZIP_BYTES = 64 * MB_IN_BYTES;

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'rest_api_init', array( $this, 'register' ) );
		add_action( Retention::EVENT, array( Backups::class, 'prune' ) );
		add_filter( 'rest_pre_dispatch', array( $this, 'refuse_if_late' ) );
	}

	/**
	 * Refuses a change that was held up on its way, and arrives after its guard has ended. Nobody would check it.
	 *
	 * @param mixed $result Another plugin's answer, if there is one.
	 * @return mixed
	 */
	public function refuse_if_late( $result ) {
		return 'apply' === ( $_GET['wp_abilities_guard'] ?? null ) && ! Guard::$applying ? self::no_guard() : $result;
	}

	/**
	 * Registers the routes.
	 */
	public function register(): void {
		$text     = array( 'type' => 'string' );
		$required = $text + array( 'required' => true );
		$hash     = $required + array( 'pattern' => '^[0-9a-f]{64}$' );
		$item     = array(
			'type' => $required + array( 'enum' => array( 'plugin', 'theme' ) ),
			'id'   => $required,
		);
		$install  = array(
			// One folder and one file. Neither starts with a dot, so the path cannot leave the plugins folder.
			'id'     => $required + array( 'pattern' => '^(?!\.)[^/\\\\:\x00-\x1f]+/(?!\.)[^/\\\\:\x00-\x1f]+\z' ),
			'sha256' => $hash,
		);
		$update   = $item + array(
			'from'    => $required,
			'version' => $required,
			'source'  => $required + array( 'enum' => array( 'offer', 'zip', 'backup' ) ),
			'host'    => $text,
			'sha256'  => $text,
		);
		$guard    = $item + array(
			'action'     => $required + array( 'enum' => array( 'update', 'activate' ) ),
			'key_hash'   => $hash,
			'token_hash' => $hash,
		);
		$this->add( 'GET', 'install', 'describe_install', array( 'slug' => $text + array( 'pattern' => '^[\w-]+$' ) ) );
		$this->add( 'POST', 'install', 'install', $install );
		$this->add( 'GET', 'update', 'describe_update', $item + array( 'backup' => $text ) );
		$this->add( 'POST', 'update', 'update', $update );
		$this->add( 'POST', 'guard', 'guard', $guard );
	}

	/**
	 * Answers with what the site can install, and with what wordpress.org says of a slug.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function describe_install( WP_REST_Request $request ) {
		if ( ! $request['slug'] ) {
			return Installer::connect() ?? self::limits();
		}
		$query = array(
			'slug'   => $request['slug'],
			'fields' => array( 'sections' => false ),
		);
		$found = plugins_api( 'plugin_information', $query );
		if ( is_wp_error( $found ) ) {
			return new WP_Error( $found->get_error_code(), $found->get_error_message(), array( 'status' => 409 ) );
		}
		return self::limits() + array( 'listing' => wp_array_slice_assoc( (array) $found, array( 'name', 'version', 'requires', 'requires_php' ) ) );
	}

	/**
	 * Installs the zip in the request's body.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function install( WP_REST_Request $request ) {
		ignore_user_abort( true );
		$install = static fn( string $zip ): ?WP_Error => Installer::install( $zip, $request['id'] . '.php' );
		return Installer::connect() ?? self::with_zip( $request, $install ) ?? array( 'installed' => true );
	}

	/**
	 * Answers with an item's version, and what it can be replaced with.
	 *
	 * @param WP_REST_Request $request The request. With `refresh`, WordPress asks the update source if it has no offer.
	 * @return array<string, mixed>|WP_Error
	 */
	public function describe_update( WP_REST_Request $request ) {
		$item = Item::find( $request['type'], $request['id'] );
		if ( is_wp_error( $item ) ) {
			return $item;
		}
		if ( $request['refresh'] && ! $item->offer() ) {
			'plugin' === $item->type ? wp_update_plugins() : wp_update_themes();
		}
		$offer    = $item->offer();
		$obstacle = $item->obstacle();
		return self::limits() + array(
			'name'        => $item->name,
			'version'     => $item->version,
			'text_domain' => $item->text_domain,
			'offer'       => $offer ? array_diff_key( $offer, array( 'package' => true ) ) : null,
			'has_backup'  => null !== $request['backup'] && Backups::find( $item, $request['backup'] ),
			'backup_days' => Backups::DAYS,
			'obstacle'    => $obstacle ? rest_convert_error_to_response( $obstacle )->get_data() : null,
		);
	}

	/**
	 * Writes the guard for an update or an activation. Answers with further pages to check.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function guard( WP_REST_Request $request ) {
		$item = Item::find( $request['type'], $request['id'] );
		if ( is_wp_error( $item ) ) {
			return $item;
		}
		if ( 'activate' === $request['action'] && ( 'plugin' !== $item->type || is_plugin_active( $item->id ) ) ) {
			return self::conflict();
		}
		$error = ( 'update' === $request['action'] ? $item->obstacle() : null ) ?? Guard_File::write( $request['action'], $item, $request['key_hash'], $request['token_hash'] );
		return $error ?? array(
			'login'   => wp_login_url(),
			'pages'   => Pages::to_check(),
			'seconds' => Guard::SECONDS,
		);
	}

	/**
	 * Replaces an item's files. It works only under the guard that was written for this item.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function update( WP_REST_Request $request ) {
		$item  = Item::find( $request['type'], $request['id'] );
		$guard = Guard::$applying;
		if ( is_wp_error( $item ) ) {
			return $item;
		}
		if ( ! $guard || 'update' !== $guard->job['action'] || $guard->job['folder'] !== $item->folder ) {
			return self::no_guard();
		}
		if ( $item->version !== $request['from'] ) {
			return self::conflict();
		}
		return $item->obstacle() ?? self::replace( $item, $request, $guard ) ?? array( 'updated' => true );
	}

	/**
	 * Takes the files from the source that was approved.
	 *
	 * @param Item            $item    The plugin or theme.
	 * @param WP_REST_Request $request The request.
	 * @param Guard           $guard   Its guard.
	 */
	private static function replace( Item $item, WP_REST_Request $request, Guard $guard ): ?WP_Error {
		$update = static fn( string $package ): ?WP_Error => Installer::update( $item, $package, $request['version'], $guard );
		if ( 'zip' === $request['source'] ) {
			return self::with_zip( $request, $update );
		}
		if ( 'backup' === $request['source'] ) {
			$backup = Backups::find( $item, $request['version'] );
			return $backup ? Installer::go_back( $item, $backup, $guard ) : self::conflict();
		}
		$offer = $item->offer();
		return $offer && $offer['version'] === $request['version'] && $offer['host'] === (string) $request['host'] ? $update( $offer['package'] ) : self::conflict();
	}

	/**
	 * Does some work with the request's body as a file, if it is the zip that was approved.
	 *
	 * @param WP_REST_Request $request The request.
	 * @param callable        $work    Gets the file's path, and may give an error.
	 */
	private static function with_zip( WP_REST_Request $request, callable $work ): ?WP_Error {
		$bytes = (string) $request->get_body();
		if ( strlen( $bytes ) > self::MAX_ZIP_BYTES || hash( 'sha256', $bytes ) !== $request['sha256'] ) {
			return new WP_Error( 'file_incomplete', __( 'The zip is too large, or did not arrive as it was approved.', 'wp-abilities-companion' ), array( 'status' => 400 ) );
		}
		$file = wp_tempnam( bin2hex( random_bytes( 16 ) ) );
		try {
			file_put_contents( $file, $bytes );
			return $work( $file );
		} finally {
			unlink( $file );
		}
	}

	/**
	 * Registers one route.
	 *
	 * @param string               $method  Its HTTP method.
	 * @param string               $route   The part after /code/.
	 * @param string               $handler The name of its method in this class.
	 * @param array<string, mixed> $args    Its parameters.
	 */
	private function add( string $method, string $route, string $handler, array $args ): void {
		$callback = function ( WP_REST_Request $request ) use ( $method, $route, $handler ) {
			foreach ( array( 'file', 'misc', 'plugin', 'plugin-install', 'theme', 'class-wp-upgrader' ) as $file ) {
				require_once ABSPATH . "wp-admin/includes/$file.php";
			}
			if ( 'POST' === $method && 'guard' !== $route ) {
				/**
				 * Fires before the files of a plugin or theme are changed. A recording then never offers its rows for an undo.
				 *
				 * @param string $id The plugin or theme.
				 */
				do_action( 'wp_abilities_companion_changing_code', $request['id'] );
			}
			return $this->$handler( $request );
		};
		register_rest_route(
			REST_NAMESPACE,
			"/code/$route",
			array(
				'methods'             => $method,
				'callback'            => $callback,
				'permission_callback' => static fn( WP_REST_Request $request ) => self::permit( $route, $request ),
				'args'                => $args,
			)
		);
	}

	/**
	 * Checks the capability. WordPress denies these under DISALLOW_FILE_MODS, and on a network to all but super admins.
	 *
	 * @param string          $route   The part after /code/.
	 * @param WP_REST_Request $request The request.
	 * @return true|WP_Error
	 */
	private static function permit( string $route, WP_REST_Request $request ) {
		$types = 'theme' === $request['type'] ? 'themes' : 'plugins';
		if ( 'install' === $route ) {
			$needs = array( $request['slug'] && 'GET' === $request->get_method() ? 'install_plugins' : 'upload_plugins' );
		} elseif ( 'guard' === $route && 'activate' === $request['action'] ) {
			$needs = array( 'activate_plugins' );
		} else {
			$needs = 'zip' === $request['source'] ? array( "update_$types", "upload_$types" ) : array( "update_$types" );
		}
		if ( array_filter( $needs, 'current_user_can' ) === $needs ) {
			return true;
		}
		$message = wp_is_file_mod_allowed( 'capability_update_core' )
			? __( 'This user may not install or update code on this site. On a network, only a super admin may.', 'wp-abilities-companion' )
			: __( 'This site allows no installs or updates (DISALLOW_FILE_MODS).', 'wp-abilities-companion' );
		return new WP_Error( 'rest_forbidden', $message, array( 'status' => rest_authorization_required_code() ) );
	}

	/**
	 * What a package must fit.
	 *
	 * @return array<string, mixed>
	 */
	private static function limits(): array {
		return array(
			'php'           => PHP_VERSION,
			'wordpress'     => wp_get_wp_version(),
			'max_zip_bytes' => min( self::MAX_ZIP_BYTES, wp_convert_hr_to_bytes( (string) ini_get( 'post_max_size' ) ) ?: PHP_INT_MAX ),
		);
	}

	/**
	 * The error for a change without its guard.
	 */
	private static function no_guard(): WP_Error {
		return new WP_Error( 'guard_missing', __( 'No guard is in place for this change.', 'wp-abilities-companion' ), array( 'status' => 409 ) );
	}

	/**
	 * The error for a site that is no longer as it was when the call was approved.
	 */
	private static function conflict(): WP_Error {
		return new WP_Error( 'edit_conflict', __( 'The installed version, its state or the version on offer has changed since the call was approved.', 'wp-abilities-companion' ), array( 'status' => 409 ) );
	}
}

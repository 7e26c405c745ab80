<?php
/**
 * Runs WordPress's upgrader.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Code;

use Plugin_Upgrader;
use RuntimeException;
use Theme_Upgrader;
use WP_Ajax_Upgrader_Skin;
use WP_Error;
use WP_Filesystem_Direct;

/**
 * Calls WP_Upgrader::run() with the exact folder as its destination. upgrade() would deactivate a plugin, and would let
 * the package choose which folder it replaces.
 */
final class Installer {

	/**
	 * Sets up WordPress's file access. The guard uses plain PHP, so FTP and SSH will not do.
	 */
	public static function connect(): ?WP_Error {
		if ( WP_Filesystem() && $GLOBALS['wp_filesystem'] instanceof WP_Filesystem_Direct ) {
			return null;
		}
		return new WP_Error( 'files_not_writable', __( 'PHP cannot write the site’s files directly. Use wp-admin, which can ask for FTP details.', 'wp-abilities-companion' ), array( 'status' => 409 ) );
	}

	/**
	 * Installs a plugin in a new folder, and leaves it inactive.
	 *
	 * @param string $package The path of a zip.
	 * @param string $id      The plugin's file, such as `akismet/akismet.php`.
	 */
	public static function install( string $package, string $id ): ?WP_Error {
		$folder = WP_PLUGIN_DIR . '/' . dirname( $id );
		if ( file_exists( $folder ) || is_link( $folder ) ) {
			return new WP_Error( 'folder_exists', __( 'The site already has a plugin folder of that name.', 'wp-abilities-companion' ), array( 'status' => 409 ) );
		}
		// A plugin whose folder was deleted by hand can still be listed as active, and would run at once.
		deactivate_plugins( array_filter( (array) get_option( 'active_plugins' ), static fn( $file ): bool => dirname( $file ) === dirname( $id ) ), true );
		deactivate_plugins( $id, true );
		$hook_extra = array(
			'type'   => 'plugin',
			'action' => 'install',
		);
		$error      = self::run( $package, $folder, $hook_extra, static fn( string $source ): ?WP_Error => is_file( $source . basename( $id ) ) ? null : self::wrong_package() );
		if ( $error ) {
			Archive::delete( $folder );
		}
		return $error;
	}

	/**
	 * Replaces an item's files with those of a package.
	 *
	 * @param Item   $item    The plugin or theme.
	 * @param string $package The address from its update source, or the path of a zip.
	 * @param string $version The version that was approved.
	 * @param Guard  $guard   Has the backup.
	 */
	public static function update( Item $item, string $package, string $version, Guard $guard ): ?WP_Error {
		$hook_extra = array(
			$item->type => $item->id,
			'type'      => $item->type,
			'action'    => 'update',
		);
		$finish     = static function ( $result, $extra ) use ( $guard, $item ) {
			if ( ( $extra[ $item->type ] ?? null ) !== $item->id ) {
				return $result;
			}
			is_wp_error( $result ) ? $guard->take_back() : $guard->set_progress( Guard::FINISHED );
			Maintenance::end();
			return $result;
		};
		// Plugins that hook in after an update may call the site, so maintenance mode ends before they run.
		add_filter( 'upgrader_install_package_result', $finish, PHP_INT_MAX, 2 );
		$error = self::run( $package, $item->folder, $hook_extra, static fn( string $source ): ?WP_Error => self::check_identity( $item, $source, $version ) ?? self::begin( $guard ) );
		remove_filter( 'upgrader_install_package_result', $finish, PHP_INT_MAX );
		return $error;
	}

	/**
	 * Replaces an item's files with those of an earlier version.
	 *
	 * @param Item   $item   The plugin or theme.
	 * @param string $backup The archive of that version.
	 * @param Guard  $guard  Has the backup of the present version.
	 */
	public static function go_back( Item $item, string $backup, Guard $guard ): ?WP_Error {
		try {
			$guard->set_progress( Guard::STARTED );
			Archive::restore( $backup, $item->folder );
			$guard->set_progress( Guard::FINISHED );
		} catch ( RuntimeException $error ) {
			return new WP_Error( 'restore_failed', __( 'The backup is damaged, or its files cannot be written.', 'wp-abilities-companion' ), array( 'status' => 409 ) );
		}
		self::clean_cache( $item->type );
		return null;
	}

	/**
	 * Runs the upgrader.
	 *
	 * @param string                $package    An address or a path.
	 * @param string                $folder     The destination.
	 * @param array<string, string> $hook_extra What the upgrader's hooks are told.
	 * @param callable              $admit      Gets the unpacked folder just before it is installed, and may give an error.
	 */
	private static function run( string $package, string $folder, array $hook_extra, callable $admit ): ?WP_Error {
		$skin     = new WP_Ajax_Upgrader_Skin();
		$upgrader = 'plugin' === $hook_extra['type'] ? new Plugin_Upgrader( $skin ) : new Theme_Upgrader( $skin );
		$upgrader->init();
		'install' === $hook_extra['action'] ? $upgrader->install_strings() : $upgrader->upgrade_strings();

		$unpacked = '';
		$select   = static function ( $source, $working_folder, $caller ) use ( $upgrader, $admit, &$unpacked ) {
			// A plugin may install a translation or an add-on from one of the upgrader's hooks.
			if ( $caller !== $upgrader ) {
				return $source;
			}
			$unpacked = $working_folder;
			$source   = is_wp_error( $source ) ? $source : $upgrader->check_package( self::content_of( $source ) );
			return is_wp_error( $source ) ? $source : ( $admit( $source ) ?? $source );
		};
		add_filter( 'upgrader_source_selection', $select, PHP_INT_MAX, 3 );
		add_action( 'upgrader_process_complete', static fn() => self::clean_cache( $hook_extra['type'] ), 9 );
		$result = $upgrader->run(
			array(
				'package'           => $package,
				'destination'       => $folder,
				'clear_destination' => true,
				'hook_extra'        => $hook_extra,
			)
		);
		remove_filter( 'upgrader_source_selection', $select, PHP_INT_MAX );
		// The upgrader leaves a package that it refused where the web can reach it.
		Archive::delete( $unpacked );
		if ( is_array( $result ) ) {
			return null;
		}
		$code = is_wp_error( $result ) ? $result->get_error_code() : 'files_not_writable';
		// A download's error can quote its address, with a licence key.
		$text = str_replace( array_filter( array( $package, ABSPATH, WP_CONTENT_DIR ) ), '…', $skin->get_error_messages() );
		return new WP_Error( $code, $text ?: __( 'The package could not be installed.', 'wp-abilities-companion' ), array( 'status' => 409 ) );
	}

	/**
	 * The folder that holds a package's files. A hidden file beside it, such as .DS_Store, misleads the upgrader.
	 *
	 * @param string $source The folder that the upgrader chose.
	 */
	private static function content_of( string $source ): string {
		$source = trailingslashit( $source );
		$names  = array_values( preg_grep( '/^[^.]/', scandir( $source ) ) );
		return 1 === count( $names ) && is_dir( $source . $names[0] ) ? "$source$names[0]/" : $source;
	}

	/**
	 * Refuses a package of something else, or of another version than the approved one.
	 *
	 * @param Item   $item    The plugin or theme.
	 * @param string $source  The unpacked package.
	 * @param string $version The approved version.
	 */
	private static function check_identity( Item $item, string $source, string $version ): ?WP_Error {
		$found = $item->headers_in( $source );
		// Authors do rename their work, but keep its text domain.
		if ( ! $found || ( $found['name'] !== $item->name && ( '' === $item->text_domain || $found['text_domain'] !== $item->text_domain ) ) ) {
			return self::wrong_package();
		}
		if ( Item::shorten( $found['version'] ) !== Item::shorten( $version ) ) {
			/* translators: 1: a version, 2: another version. */
			return new WP_Error( 'wrong_package', sprintf( __( 'The package holds version %1$s, and %2$s was approved.', 'wp-abilities-companion' ), $found['version'], $version ) );
		}
		return null;
	}

	/**
	 * The last step before the old files are deleted.
	 *
	 * @param Guard $guard Must know that there is something to restore.
	 */
	private static function begin( Guard $guard ): ?WP_Error {
		if ( ! $guard->set_progress( Guard::STARTED ) ) {
			return new WP_Error( 'guard_not_written', __( 'The guard cannot write its files.', 'wp-abilities-companion' ) );
		}
		Maintenance::begin();
		return null;
	}

	/**
	 * The error for a package of something else.
	 */
	private static function wrong_package(): WP_Error {
		return new WP_Error( 'wrong_package', __( 'The package holds another plugin or theme.', 'wp-abilities-companion' ) );
	}

	/**
	 * Makes WordPress read the headers again. The list of waiting updates is kept for the next update.
	 *
	 * @param string $type `plugin` or `theme`.
	 */
	private static function clean_cache( string $type ): void {
		'plugin' === $type ? wp_clean_plugins_cache( false ) : wp_clean_themes_cache( false );
	}
}

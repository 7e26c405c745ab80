<?php
/**
 * Puts a guard in place.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Code;

use RuntimeException;
use WP_Error;

/**
 * Writes the must-use file that starts a Guard, and the backup that it restores. A site has one guard at a time.
 */
final class Guard_File {

	/** Must-use plugins load in the order of their names, and another one may depend on the plugin that is updated. */
	const PREFIX = '0-wp-abilities-guard-';

	const TEMPLATE = <<<'PHP'
<?php
/**
 * Plugin Name: WP Abilities update guard
 * Description: Takes back an update or an activation that breaks the site. It removes itself within minutes.
 */

if ( defined( 'ABSPATH' ) && is_file( %1$s . '/class-guard.php' ) ) {
	require_once %1$s . '/class-archive.php';
	require_once %1$s . '/class-fatal-errors.php';
	require_once %1$s . '/class-guard.php';
	( new WP_Abilities_Companion\Code\Guard( __FILE__, %2$s ) )->run();
}

PHP;

	/**
	 * Writes a guard.
	 *
	 * @param string $action     `update` or `activate`.
	 * @param Item   $item       The plugin or theme.
	 * @param string $key_hash   SHA-256 of the secret that marks the adapter's checks.
	 * @param string $token_hash SHA-256 of the secret that confirms or restores.
	 */
	public static function write( string $action, Item $item, string $key_hash, string $token_hash ): ?WP_Error {
		$can_write = wp_is_file_mod_allowed( 'wp_abilities_companion_guard' ) && wp_mkdir_p( WPMU_PLUGIN_DIR ) && wp_is_writable( WPMU_PLUGIN_DIR ) && Backups::prepare();
		$lock_file = Backups::FOLDER . '/lock';
		$lock      = $can_write ? fopen( $lock_file, 'c' ) : false;
		if ( ! $lock ) {
			return self::not_written();
		}
		if ( ! flock( $lock, LOCK_EX | LOCK_NB ) || self::all() ) {
			return new WP_Error( 'update_in_progress', __( 'Another update or activation is still being checked. Try again in two minutes.', 'wp-abilities-companion' ), array( 'status' => 409 ) );
		}
		Backups::prune();

		// A new name each time, so that OPcache cannot run an earlier guard in its place.
		$file = WPMU_PLUGIN_DIR . '/' . self::PREFIX . bin2hex( random_bytes( 8 ) ) . '.php';
		$job  = compact( 'action', 'key_hash', 'token_hash' ) + array(
			'format' => 1,
			'type'   => $item->type,
			'id'     => $item->id,
			'site'   => get_current_blog_id(),
			'folder' => $item->folder,
			'backup' => 'update' === $action ? Backups::new_path( $item ) : null,
			'notes'  => Backups::FOLDER . '/guard-' . bin2hex( random_bytes( 16 ) ),
			'lock'   => $lock_file,
		);
		$code = sprintf( self::TEMPLATE, var_export( __DIR__, true ), var_export( $job, true ) );
		try {
			if ( $job['backup'] ) {
				Archive::pack( $item->folder, $job['backup'] );
			}
			// WordPress must never load half of the file, so it gets its name when it is whole.
			$is_written = strlen( $code ) === file_put_contents( "$file.tmp", $code ) && rename( "$file.tmp", $file );
		} catch ( RuntimeException $error ) {
			$is_written = false;
		}
		if ( $is_written ) {
			return null;
		}
		array_map( 'unlink', array_filter( array( "$file.tmp", (string) $job['backup'] ), 'is_file' ) );
		return self::not_written();
	}

	/**
	 * The paths of the guards that are in place.
	 *
	 * @return string[]
	 */
	public static function all(): array {
		return array_filter( wp_get_mu_plugins(), static fn( string $file ): bool => str_starts_with( basename( $file ), self::PREFIX ) );
	}

	/**
	 * The error for a guard or a backup that cannot be written.
	 */
	private static function not_written(): WP_Error {
		return new WP_Error( 'guard_not_written', __( 'The site cannot write the guard and the backup that would take a bad update back. PHP must be able to write to wp-content and wp-content/mu-plugins, and the disk must have room.', 'wp-abilities-companion' ), array( 'status' => 409 ) );
	}
}

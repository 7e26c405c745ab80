<?php
/**
 * Maintenance mode during an update.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Code;

/**
 * Keeps visitors away while a folder is half replaced. The guard cannot run in maintenance mode, so it must always end.
 */
final class Maintenance {

	const FILE = ABSPATH . '.maintenance';

	private static bool $is_ours = false;

	/**
	 * Starts maintenance mode.
	 */
	public static function begin(): void {
		if ( ! wp_is_writable( ABSPATH ) ) {
			return;
		}
		// WordPress ignores the file ten minutes after its time. If PHP is killed, it is ignored when the guard is due.
		$time          = time() - 10 * MINUTE_IN_SECONDS + Guard::SECONDS;
		self::$is_ours = false !== file_put_contents( self::FILE, "<?php \$upgrading = $time; ?>" );
		add_action( 'shutdown', array( self::class, 'end' ), PHP_INT_MIN );
	}

	/**
	 * Ends maintenance mode, if this request started it.
	 */
	public static function end(): void {
		if ( self::$is_ours && is_file( self::FILE ) ) {
			unlink( self::FILE );
		}
		self::$is_ours = false;
	}
}

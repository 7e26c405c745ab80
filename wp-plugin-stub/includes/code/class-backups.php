<?php
/**
 * The previous versions of plugins and themes.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Code;

/**
 * Keeps one archive for each version that an update replaced. Every file's name has a part that cannot be guessed.
 */
final class Backups {

	const DAYS   = 14;
	const FOLDER = WP_CONTENT_DIR . '/wp-abilities-backups';

	/**
	 * Creates the folder, closed to the web. Gives whether it can be written.
	 */
	public static function prepare(): bool {
		$files = array(
			'index.php' => "<?php\nhttp_response_code( 404 );\n",
			'.htaccess' => "Require all denied\n",
		);
		if ( ! wp_mkdir_p( self::FOLDER ) || ! wp_is_writable( self::FOLDER ) ) {
			return false;
		}
		foreach ( $files as $name => $content ) {
			if ( ! is_file( self::FOLDER . "/$name" ) ) {
				file_put_contents( self::FOLDER . "/$name", $content );
			}
		}
		return true;
	}

	/**
	 * A path for a new backup of the installed version.
	 *
	 * @param Item $item The plugin or theme.
	 */
	public static function new_path( Item $item ): string {
		return self::prefix( $item, $item->version ) . bin2hex( random_bytes( 16 ) ) . '.php';
	}

	/**
	 * The newest backup of a version, if one is still kept.
	 *
	 * @param Item   $item    The plugin or theme.
	 * @param string $version The version.
	 */
	public static function find( Item $item, string $version ): ?string {
		$prefix = self::prefix( $item, $version );
		$files  = array_filter( self::files(), static fn( string $file ): bool => str_starts_with( $file, $prefix ) && ! self::is_expired( $file ) );
		usort( $files, static fn( string $a, string $b ): int => filemtime( $b ) <=> filemtime( $a ) );
		return $files[0] ?? null;
	}

	/**
	 * Deletes the backups whose time is over.
	 */
	public static function prune(): void {
		array_map( 'unlink', array_filter( self::files(), array( self::class, 'is_expired' ) ) );
	}

	/**
	 * The backups, and the working files of guards.
	 *
	 * @return string[]
	 */
	private static function files(): array {
		$names = is_dir( self::FOLDER ) ? preg_grep( '/[0-9a-f]{32}/', scandir( self::FOLDER ) ) : array();
		return array_map( static fn( string $name ): string => self::FOLDER . "/$name", $names );
	}

	/**
	 * Whether a file's time is over.
	 *
	 * @param string $file Its path.
	 */
	private static function is_expired( string $file ): bool {
		return filemtime( $file ) < time() - self::DAYS * DAY_IN_SECONDS;
	}

	/**
	 * How the paths of one version's backups start.
	 *
	 * @param Item   $item    The plugin or theme.
	 * @param string $version The version.
	 */
	private static function prefix( Item $item, string $version ): string {
		return self::FOLDER . "/$item->type-" . md5( "$item->id $version" ) . '-';
	}
}

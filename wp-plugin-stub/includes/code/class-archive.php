<?php
/**
 * The file format of a backup.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Code;

use FilesystemIterator;
use RecursiveDirectoryIterator;
use RecursiveIteratorIterator;
use RuntimeException;

/**
 * Packs a folder into one PHP file that exits on its first line. A web server that ignores .htaccess can then neither
 * run the old code nor send it. After that line, each entry is a line of JSON followed by the file's bytes.
 */
final class Archive {

	const FIRST_LINE = "<?php http_response_code( 404 ); exit; __halt_compiler(); // WP Abilities Companion backup, format 1\n";
	const LAST_LINE  = "end\n";

	/**
	 * Packs a folder. Links are stored as links, and are never followed.
	 *
	 * @param string $folder The folder.
	 * @param string $file   The archive to create.
	 * @throws RuntimeException If a file cannot be read or the disk is full.
	 */
	public static function pack( string $folder, string $file ): void {
		$out   = self::check( fopen( $file, 'xb' ) );
		$write = static fn( string $text ) => self::check( strlen( $text ) === fwrite( $out, $text ) );
		$write( self::FIRST_LINE );
		foreach ( self::entries( $folder ) as $path => $info ) {
			$type = $info->getType();
			$size = 'file' === $type ? $info->getSize() : 0;
			// A file's name need not be valid UTF-8, which JSON requires.
			$entry = array(
				'path' => rawurlencode( substr( $path, strlen( $folder ) ) ),
				'type' => $type,
				'size' => $size,
				'mode' => 'link' === $type ? 0 : $info->getPerms() & 0777,
				'link' => 'link' === $type ? rawurlencode( $info->getLinkTarget() ) : '',
			);
			$write( wp_json_encode( $entry ) . "\n" );
			if ( $size ) {
				self::check( stream_copy_to_stream( self::check( fopen( $path, 'rb' ) ), $out, $size ) === $size );
			}
		}
		$write( self::LAST_LINE );
		self::check( fclose( $out ) );
	}

	/**
	 * Replaces a folder with the content of an archive. The folder is untouched until all files have been unpacked.
	 *
	 * @param string $file   The archive.
	 * @param string $folder The folder.
	 * @throws RuntimeException If the archive is damaged or the folder cannot be written.
	 */
	public static function restore( string $file, string $folder ): void {
		// WordPress does not look for plugins or themes in folders whose names start with a dot.
		$draft    = dirname( $folder ) . '/.restore-' . bin2hex( random_bytes( 16 ) );
		$replaced = "$draft-replaced";
		try {
			self::unpack( $file, $draft );
			self::check( ! file_exists( $folder ) || rename( $folder, $replaced ) );
			self::check( rename( $draft, $folder ) );
		} finally {
			if ( ! file_exists( $folder ) && file_exists( $replaced ) ) {
				rename( $replaced, $folder );
			}
			self::delete( $draft );
			self::delete( $replaced );
		}
		require_once ABSPATH . 'wp-admin/includes/file.php';
		foreach ( self::entries( $folder ) as $path => $info ) {
			wp_opcache_invalidate( $path, true );
		}
	}

	/**
	 * Everything in a folder, by path.
	 *
	 * @param string $folder The folder.
	 * @param int    $order  Whether a folder comes before or after its content.
	 * @return iterable<string, \SplFileInfo>
	 */
	public static function entries( string $folder, int $order = RecursiveIteratorIterator::SELF_FIRST ): iterable {
		return new RecursiveIteratorIterator( new RecursiveDirectoryIterator( $folder, FilesystemIterator::SKIP_DOTS ), $order );
	}

	/**
	 * Deletes a folder, if it exists.
	 *
	 * @param string $folder The folder.
	 */
	public static function delete( string $folder ): void {
		if ( ! is_dir( $folder ) ) {
			return;
		}
		foreach ( self::entries( $folder, RecursiveIteratorIterator::CHILD_FIRST ) as $path => $info ) {
			'dir' === $info->getType() ? rmdir( $path ) : unlink( $path );
		}
		rmdir( $folder );
	}

	/**
	 * Unpacks an archive into a new folder.
	 *
	 * @param string $file   The archive.
	 * @param string $folder The folder to create.
	 */
	private static function unpack( string $file, string $folder ): void {
		$in = self::check( fopen( $file, 'rb' ) );
		self::check( self::FIRST_LINE === fgets( $in ) && wp_mkdir_p( $folder ) );
		for ( $line = fgets( $in ); self::LAST_LINE !== $line; $line = fgets( $in ) ) {
			$entry = self::check( json_decode( (string) $line, true ) );
			$path  = $folder . rawurldecode( $entry['path'] );
			if ( 'link' === $entry['type'] ) {
				self::check( symlink( rawurldecode( $entry['link'] ), $path ) );
				continue;
			}
			if ( 'dir' === $entry['type'] ) {
				self::check( mkdir( $path ) );
			} else {
				$out = self::check( fopen( $path, 'xb' ) );
				self::check( ( ! $entry['size'] || stream_copy_to_stream( $in, $out, $entry['size'] ) === $entry['size'] ) && fclose( $out ) );
			}
			chmod( $path, $entry['mode'] );
		}
	}

	/**
	 * Passes on the result of a file function, unless it failed.
	 *
	 * @param mixed $result The result.
	 * @return mixed
	 * @throws RuntimeException If it failed.
	 */
	private static function check( $result ) {
		if ( ! $result ) {
			throw new RuntimeException( 'A file could not be read or written.' );
		}
		return $result;
	}
}

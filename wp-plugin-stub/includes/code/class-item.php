<?php
/**
 * An installed plugin or theme.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Code;

use UnexpectedValueException;
use WP_Error;

use const WP_Abilities_Companion\PLUGIN_FILE;

/**
 * What an update needs to know of a plugin or a theme.
 */
final class Item {

	/** `plugin` or `theme`. */
	public string $type;

	/** A plugin's file, such as `akismet/akismet.php`, or a theme's stylesheet. */
	public string $id;

	public string $folder;
	public string $name;
	public string $version;
	public string $text_domain;

	/**
	 * Finds an item in WordPress's own lists, so that no id can lead to another folder.
	 *
	 * @param string $type `plugin` or `theme`.
	 * @param string $id   Its name in the REST API, where a plugin's lacks `.php`.
	 * @return self|WP_Error
	 */
	public static function find( string $type, string $id ) {
		$item       = new self();
		$item->type = $type;
		$item->id   = 'plugin' === $type ? "$id.php" : $id;
		$found      = ( 'plugin' === $type ? get_plugins() : wp_get_themes( array( 'errors' => null ) ) )[ $item->id ] ?? null;
		$folder     = 'plugin' === $type ? dirname( WP_PLUGIN_DIR . "/$item->id" ) : ( $found ? $found->get_stylesheet_directory() : '' );
		$headers    = $found ? $item->headers_in( $folder ) : null;
		if ( ! $headers ) {
			return new WP_Error( "rest_{$type}_not_found", __( 'Nothing of that name is installed.', 'wp-abilities-companion' ), array( 'status' => 404 ) );
		}
		$item->folder      = $folder;
		$item->name        = $headers['name'];
		$item->version     = $headers['version'];
		$item->text_domain = $headers['text_domain'];
		return $item;
	}

	/**
	 * The headers of this item's main file in a folder. Null if the folder has no such file.
	 *
	 * @param string $folder The installed folder, or an unpacked package.
	 * @return ?array<string, string>
	 */
	public function headers_in( string $folder ): ?array {
		$file  = trailingslashit( $folder ) . ( 'plugin' === $this->type ? basename( $this->id ) : 'style.css' );
		$names = array(
			'name'        => ucfirst( $this->type ) . ' Name',
			'version'     => 'Version',
			'text_domain' => 'Text Domain',
		);
		$found = is_file( $file ) ? get_file_data( $file, $names ) : null;
		return empty( $found['name'] ) ? null : $found;
	}

	/**
	 * The newer version that its update source offers, as of WordPress's last check.
	 *
	 * @return ?array<string, string>
	 */
	public function offer(): ?array {
		$offer = (array) ( get_site_transient( "update_{$this->type}s" )->response[ $this->id ] ?? array() );
		if ( ! version_compare( self::shorten( (string) ( $offer['new_version'] ?? '' ) ), self::shorten( $this->version ), '>' ) ) {
			return null;
		}
		return array(
			'version'      => (string) $offer['new_version'],
			'package'      => (string) ( $offer['package'] ?? '' ),
			// Only the host is ever shown, since the rest of the address may hold a licence key.
			'host'         => (string) wp_parse_url( (string) ( $offer['package'] ?? '' ), PHP_URL_HOST ),
			'requires_php' => (string) ( $offer['requires_php'] ?? '' ),
			'requires_wp'  => (string) ( $offer['requires'] ?? '' ),
		);
	}

	/**
	 * A version without its closing zeros, so that 2.0 and 2.0.0 are the same.
	 *
	 * @param string $version The version.
	 */
	public static function shorten( string $version ): string {
		return preg_replace( '/(\.0)+$/', '', $version );
	}

	/**
	 * Why its files cannot be replaced, if they cannot.
	 */
	public function obstacle(): ?WP_Error {
		$refuse = static fn( string $code, string $message ): WP_Error => new WP_Error( $code, $message, array( 'status' => 409 ) );
		if ( realpath( $this->folder ) === realpath( dirname( PLUGIN_FILE ) ) ) {
			return $refuse( 'plugin_protected', __( 'That plugin enforces the limits on agents, so only a person in wp-admin can change it.', 'wp-abilities-companion' ) );
		}
		if ( 'plugin' === $this->type && ! str_contains( $this->id, '/' ) ) {
			return $refuse( 'update_not_supported', __( 'This plugin is a single file without a folder. Update it in wp-admin.', 'wp-abilities-companion' ) );
		}
		if ( is_link( $this->folder ) ) {
			return $refuse( 'update_not_supported', __( 'Its folder is a symbolic link, and an update would delete the files that the link leads to.', 'wp-abilities-companion' ) );
		}
		return Installer::connect() ?? ( $this->is_replaceable() ? null : $refuse( 'files_not_writable', __( 'PHP cannot write to its folder, or the folder has a symbolic link to another folder.', 'wp-abilities-companion' ) ) );
	}

	/**
	 * Whether the upgrader can delete the whole folder, and nothing besides. It deletes through links to folders.
	 */
	private function is_replaceable(): bool {
		global $wp_filesystem;
		try {
			foreach ( Archive::entries( $this->folder ) as $path => $info ) {
				if ( $info->isDir() && ( $info->isLink() || ! $wp_filesystem->is_writable( $path ) ) ) {
					return false;
				}
			}
		} catch ( UnexpectedValueException $error ) {
			return false;
		}
		return $wp_filesystem->is_writable( $this->folder ) && $wp_filesystem->is_writable( dirname( $this->folder ) );
	}
}

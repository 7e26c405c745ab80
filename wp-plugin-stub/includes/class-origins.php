<?php
/**
 * Who registered each ability.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

/**
 * Notes the file that registers each ability, and names the plugin or theme that it belongs to.
 */
final class Origins {

	const CORE  = 'wordpress';
	const OTHER = 'other';

	/**
	 * The registering file, by ability name.
	 *
	 * @var array<string, string>
	 */
	private array $files = array();

	/**
	 * Owners found so far, by file.
	 *
	 * @var array<string, string>
	 */
	private array $owners = array();

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_filter( 'wp_register_ability_args', array( $this, 'note' ), PHP_INT_MIN, 2 );
		add_action( 'registered_post_type', array( $this, 'note_post_type' ) );
	}

	/**
	 * Notes who is registering an ability.
	 *
	 * @param mixed  $args The ability's arguments.
	 * @param string $name Its name.
	 * @return mixed The arguments, unchanged.
	 */
	public function note( $args, string $name ) {
		// phpcs:ignore WordPress.PHP.DevelopmentFunctions -- Core does not record the caller.
		foreach ( debug_backtrace( DEBUG_BACKTRACE_IGNORE_ARGS, 5 ) as $frame ) {
			if ( in_array( $frame['function'], array( 'register', 'wp_register_ability' ), true ) ) {
				$this->files[ $name ] = $frame['file'] ?? '';
			}
		}
		return $args;
	}

	/**
	 * Notes who is registering a post type. An ability's name has a slash, so the two never share a key.
	 *
	 * @param string $name The type's name.
	 */
	public function note_post_type( string $name ): void {
		// phpcs:ignore WordPress.PHP.DevelopmentFunctions -- Core does not record the caller.
		$frames = debug_backtrace( DEBUG_BACKTRACE_IGNORE_ARGS, 7 );
		$call   = (int) array_search( 'register_post_type', array_column( $frames, 'function' ), true );
		// A call that comes through a function such as array_map() has no file of its own.
		$this->files[ $name ] = array_column( array_slice( $frames, $call ), 'file' )[0] ?? '';
	}

	/**
	 * Names who registered an ability or a post type: a plugin's folder, `mu-plugin:name`, `theme:name`, CORE or OTHER.
	 *
	 * @param string $name Its name.
	 */
	public function of( string $name ): string {
		$file                           = $this->files[ $name ] ?? '';
		return $this->owners[ $file ] ??= self::owner( wp_normalize_path( $file ) );
	}

	/**
	 * Names whose code a callback is, as of() does. A method belongs to its object's class, wherever it is declared.
	 *
	 * @param mixed $callback A route's callback.
	 */
	public function of_callback( $callback ): string {
		$callback = is_string( $callback ) ? explode( '::', $callback ) : $callback;
		$holder   = is_array( $callback ) ? reset( $callback ) : $callback;
		try {
			$is_function = $holder instanceof \Closure || array( $holder ) === $callback;
			$reflection  = $is_function ? new \ReflectionFunction( $holder ) : new \ReflectionClass( $holder );
		} catch ( \Throwable $error ) {
			return self::OTHER;
		}
		$file                           = (string) $reflection->getFileName();
		return $this->owners[ $file ] ??= self::owner( wp_normalize_path( $file ) );
	}

	/**
	 * Labels for people, by the names that of() gives. One that is missing here is shown as it is.
	 *
	 * @return array<string, string>
	 */
	public static function labels(): array {
		require_once ABSPATH . 'wp-admin/includes/plugin.php';
		$labels = array(
			self::CORE  => 'WordPress',
			self::OTHER => __( 'Other code', 'wp-abilities-companion' ),
		);
		foreach ( get_plugins() as $file => $plugin ) {
			$labels[ self::top( $file ) ] = $plugin['Name'];
		}
		foreach ( get_mu_plugins() as $file => $plugin ) {
			$labels[ 'mu-plugin:' . self::top( $file ) ] = $plugin['Name'];
		}
		foreach ( wp_get_themes() as $slug => $theme ) {
			$labels[ "theme:$slug" ] = $theme->get( 'Name' );
		}
		return $labels;
	}

	/**
	 * Names the owner of a file.
	 *
	 * @param string $file Its real path.
	 */
	private static function owner( string $file ): string {
		$themes = array_unique( array( get_stylesheet_directory(), get_template_directory() ) );
		foreach ( $themes as $theme ) {
			if ( null !== self::within( $file, $theme ) ) {
				return 'theme:' . basename( $theme );
			}
		}
		$must_use = self::within( $file, WPMU_PLUGIN_DIR );
		if ( null !== $must_use ) {
			return 'mu-plugin:' . self::top( $must_use );
		}
		if ( null !== self::within( $file, ABSPATH . WPINC ) ) {
			return self::CORE;
		}
		// This also knows the plugins whose folders are links.
		$plugin = plugin_basename( $file );
		return is_file( WP_PLUGIN_DIR . "/$plugin" ) ? self::top( $plugin ) : self::OTHER;
	}

	/**
	 * A file's path within a folder.
	 *
	 * @param string $file   Its real path.
	 * @param string $folder The folder, which may be a link.
	 * @return string|null Null if it is elsewhere.
	 */
	private static function within( string $file, string $folder ): ?string {
		$prefix = wp_normalize_path( (string) realpath( $folder ) ) . '/';
		return '/' !== $prefix && 0 === strpos( $file, $prefix ) ? substr( $file, strlen( $prefix ) ) : null;
	}

	/**
	 * The top folder of a relative path, or the name of a lone file.
	 *
	 * @param string $path Such as `akismet/akismet.php` or `hello.php`.
	 */
	private static function top( string $path ): string {
		return basename( explode( '/', $path )[0], '.php' );
	}
}

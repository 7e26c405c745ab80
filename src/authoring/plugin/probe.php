<?php
/**
 * Watches a plugin register its abilities, in the throwaway WordPress that `--plugin` starts.
 *
 * @package WP_Abilities_Adapter
 */

/**
 * Records what REST cannot tell: which registrations failed, and why.
 */
final class WP_Abilities_Probe {

	/**
	 * Every call of wp_register_ability() from outside core that got as far as its arguments, by name.
	 *
	 * @var array<string, array>
	 */
	private static array $calls = array();

	/**
	 * What WordPress said against a call to register an ability or a category.
	 *
	 * @var array<int, array>
	 */
	private static array $complaints = array();

	/**
	 * Starts to watch.
	 */
	public static function watch(): void {
		add_filter( 'wp_register_ability_args', array( self::class, 'note_call' ), PHP_INT_MAX, 2 );
		add_action( 'doing_it_wrong_run', array( self::class, 'note_complaint' ), 10, 2 );
	}

	/**
	 * Notes a registration that is under way.
	 *
	 * @param array  $args Its arguments.
	 * @param string $name The ability.
	 */
	public static function note_call( array $args, string $name ): array {
		$call = self::current_call();
		if ( $call ) {
			self::$calls[ $name ] = $call + array( 'keys' => array_keys( $args ) );
		}
		return $args;
	}

	/**
	 * Notes a complaint, if it is about a registration.
	 *
	 * @param string $origin  The function that complains.
	 * @param string $message What it says, as HTML.
	 */
	public static function note_complaint( string $origin, string $message ): void {
		$call = self::current_call();
		if ( $call && preg_match( '/^wp_(register_)?abilit/i', $origin ) ) {
			self::$complaints[] = $call + array( 'message' => html_entity_decode( wp_strip_all_tags( $message ), ENT_QUOTES ) );
		}
	}

	/**
	 * Loads the abilities as a REST request by the administrator would, and tells what happened.
	 */
	public static function report(): array {
		wp_set_current_user( 1 );
		$listed = self::listed();
		return array(
			'listed'     => $listed,
			'registered' => array_map( array( self::class, 'definition' ), array_values( WP_Abilities_Registry::get_instance()->get_all_registered() ) ),
			'calls'      => array_values( self::$calls ),
			'complaints' => self::$complaints,
			'old_hook'   => has_action( 'abilities_api_init' ),
			'namespaces' => rest_get_server()->get_namespaces(),
		);
	}

	/**
	 * Whether each user passes an ability's permission callback with an empty input. The ability does not run.
	 *
	 * @param string   $name   The ability.
	 * @param string[] $logins The users.
	 * @return array<string, bool>
	 */
	public static function permissions( string $name, array $logins ): array {
		$ability = wp_get_ability( $name );
		$passes  = array();
		foreach ( $logins as $login ) {
			wp_set_current_user( get_user_by( 'login', $login )->ID );
			try {
				$passes[ $login ] = true === $ability->check_permissions( $ability->get_input_schema() ? array() : null );
			} catch ( Throwable ) {
				$passes[ $login ] = false;
			}
		}
		return $passes;
	}

	/**
	 * Every page of core's REST list.
	 */
	private static function listed(): array {
		$request = new WP_REST_Request( 'GET', '/wp-abilities/v1/abilities' );
		$listed  = array();
		$page    = 0;
		do {
			$request->set_query_params(
				array(
					'per_page' => 100,
					'page'     => ++$page,
				)
			);
			$response = rest_do_request( $request );
			$items    = $response->is_error() ? array() : $response->get_data();
			$listed   = array_merge( $listed, $items );
		} while ( $items );
		return $listed;
	}

	/**
	 * An ability as its author wrote it. REST would hide some faults that older versions of WordPress pass on.
	 *
	 * @param WP_Ability $ability The ability.
	 */
	private static function definition( WP_Ability $ability ): array {
		return array(
			'name'          => $ability->get_name(),
			'label'         => $ability->get_label(),
			'description'   => $ability->get_description(),
			'category'      => $ability->get_category(),
			'input_schema'  => $ability->get_input_schema(),
			'output_schema' => $ability->get_output_schema(),
			'meta'          => $ability->get_meta(),
		);
	}

	/**
	 * The registration that a plugin is making now, if any.
	 */
	private static function current_call(): ?array {
		$frames = debug_backtrace(); // phpcs:ignore WordPress.PHP.DevelopmentFunctions
		foreach ( $frames as $at => $frame ) {
			if ( ! in_array( $frame['function'], array( 'wp_register_ability', 'wp_register_ability_category' ), true ) ) {
				continue;
			}
			$file = wp_normalize_path( $frame['file'] ?? '' );
			return str_contains( $file, '/' . WPINC . '/' ) ? null : array(
				'name'        => (string) $frame['args'][0],
				'is_category' => 'wp_register_ability_category' === $frame['function'],
				'file'        => $file,
				'line'        => $frame['line'] ?? 1,
				'callers'     => self::files_since_hook( array_slice( $frames, $at ) ),
			);
		}
		return null;
	}

	/**
	 * The files that a call has passed through since WordPress fired the hook that it is in.
	 *
	 * @param array $frames The call stack.
	 * @return string[]
	 */
	private static function files_since_hook( array $frames ): array {
		$files = array_map( 'wp_normalize_path', array_column( $frames, 'file' ) );
		return array_slice( $files, 0, array_key_first( preg_grep( '~/class-wp-hook\.php$~', $files ) ) );
	}
}

WP_Abilities_Probe::watch();

<?php
/**
 * Records what happens while `check` runs an ability or a route.
 *
 * @package WP_Abilities_Adapter
 */

/**
 * Watches one request, from the permission callback to the result, and leaves a report beside its database.
 */
final class WP_Abilities_Run_Recorder {

	private const MAX_NOTICES = 20;
	private const MAX_SECONDS = 20;

	/**
	 * The start of the text that probes.ts sends, where its quote is not escaped or stands outside a string of SQL.
	 */
	private const UNESCAPED = '/probe\'probe|^(?:[^\'"]|\'(?:[^\'\\\\]|\\\\.)*+\'|"(?:[^"\\\\]|\\\\.)*+")*?probe\\\\\'probe/s';

	/**
	 * Statements that do more than insert, update or delete given rows of one table.
	 */
	private const UNUSUAL = '/^\s*(TRUNCATE|DROP|ALTER|CREATE|RENAME|(INSERT|REPLACE)\b[^\']*\bSELECT|(UPDATE|DELETE)\b[^\']*\bJOIN)\b/i';

	/**
	 * What has been seen so far.
	 *
	 * @var array
	 */
	private array $report = array(
		'admitted'  => false,
		'crash'     => null,
		'notices'   => array(),
		'missing'   => array(),
		'held'      => array(),
		'hosts'     => array(),
		'emails'    => 0,
		'unescaped' => null,
		'unusual'   => null,
		'no_status' => null,
		'unguarded' => false,
		'callback'  => array(),
	);

	/**
	 * The call stack of each WP_Error, by its code.
	 *
	 * @var array<string, array>
	 */
	private array $errors = array();

	private ?WP_Abilities_Database_Watch $database = null;
	private ?WP_REST_Request $request              = null;
	private int $buffer_level                      = 0;

	/**
	 * Waits for the request to reach the ability.
	 *
	 * @param string $name The ability, or an empty string for the route that was asked for.
	 */
	public function __construct( private string $name ) {
		add_filter( 'wp_register_ability_args', array( $this, 'wrap' ), PHP_INT_MAX, 2 );
		add_filter( 'rest_request_before_callbacks', array( $this, 'start' ), PHP_INT_MAX, 3 );
		add_filter( 'rest_request_after_callbacks', array( $this, 'finish' ), PHP_INT_MIN, 3 );
		// Before the plugins' own work at shutdown, which is not the ability's.
		add_action( 'shutdown', array( $this, 'finish_early' ), PHP_INT_MIN );
		// WordPress's own handler of fatal errors would end the request before that.
		add_filter( 'wp_php_error_message', fn( $message ) => $this->finish_early() ?? $message );
	}

	/**
	 * Lets REST run the ability, and sees its exceptions, whose place WordPress 7 does not keep.
	 *
	 * @param array  $args Its arguments.
	 * @param string $name The ability that is being registered.
	 */
	public function wrap( array $args, string $name ): array {
		if ( $name !== $this->name ) {
			return $args;
		}
		$args['meta']['show_in_rest'] = true;
		foreach ( array( 'permission_callback', 'execute_callback' ) as $key ) {
			$callback = $args[ $key ] ?? null;
			if ( ! is_callable( $callback ) ) {
				continue;
			}
			$args[ $key ] = function ( ...$input ) use ( $callback ) {
				try {
					return $callback( ...$input );
				} catch ( Throwable $thrown ) {
					$this->report['crash'] = self::fault( $thrown::class . ': ' . $thrown->getMessage(), $thrown->getFile(), $thrown->getLine(), $thrown->getTrace() );
					throw $thrown;
				}
			};
		}
		return $args;
	}

	/**
	 * Starts to record, unless this is a request that the ability makes.
	 *
	 * @param mixed           $response Passed on.
	 * @param array           $handler  The route's handler.
	 * @param WP_REST_Request $request  The request.
	 */
	public function start( mixed $response, array $handler, WP_REST_Request $request ): mixed {
		if ( $this->request || untrailingslashit( $GLOBALS['wp']->query_vars['rest_route'] ?? '' ) !== $request->get_route() ) {
			return $response;
		}
		$this->request = $request;
		// What plugins do when they register is not part of the run.
		WP_Abilities_Registry::get_instance();
		set_time_limit( self::MAX_SECONDS );
		if ( $this->name ) {
			add_action( 'wp_before_execute_ability', fn() => $this->report['admitted'] = true );
		} else {
			$this->watch_route( $handler );
		}
		add_action( 'wp_error_added', fn( $code ) => $this->errors[ $code ] = debug_backtrace( DEBUG_BACKTRACE_IGNORE_ARGS ) );
		add_filter( 'query', array( $this, 'note_query' ) );
		add_filter( 'wp_mail', array( $this, 'note_email' ) );
		add_filter( 'user_has_cap', array( $this, 'note_capabilities' ), 10, 2 );
		add_filter( 'pre_http_request', array( $this, 'note_host' ), 10, 3 );
		set_error_handler( array( $this, 'note_notice' ) );
		$this->database = new WP_Abilities_Database_Watch( isset( $_SERVER['HTTP_X_CHECKED_UNDO'] ) ? DB_DIR . '/baseline' : null );
		ob_start();
		$this->buffer_level = ob_get_level();
		return $response;
	}

	/**
	 * Notes where a route is written, and whether its permission callback lets the request through.
	 *
	 * @param array $handler The route's handler.
	 */
	private function watch_route( array $handler ): void {
		$this->report['unguarded'] = empty( $handler['permission_callback'] );
		if ( is_callable( $handler['callback'] ) ) {
			$function                 = new ReflectionFunction( Closure::fromCallable( $handler['callback'] ) );
			$this->report['callback'] = array( array( wp_normalize_path( (string) $function->getFileName() ), (int) $function->getStartLine() ) );
		}
		$admit = function ( mixed $result, WP_REST_Request $request ): mixed {
			$this->report['admitted'] = $this->report['admitted'] || $request === $this->request;
			return $result;
		};
		add_filter( 'rest_dispatch_request', $admit, 10, 2 );
	}

	/**
	 * Notes a query that holds input as SQL, and one that a recording may not be able to follow.
	 *
	 * @param string $sql The query, passed on.
	 */
	public function note_query( string $sql ): string {
		if ( preg_match( self::UNUSUAL, $sql ) ) {
			$this->report['unusual'] ??= substr( $sql, 0, 1000 );
		}
		if ( str_contains( $sql, 'probe' ) && preg_match( self::UNESCAPED, $sql ) ) {
			$this->report['unescaped'] ??= self::fault( $sql, '', 0, debug_backtrace( DEBUG_BACKTRACE_IGNORE_ARGS ) );
		}
		return $sql;
	}

	/**
	 * Counts an email, which the embedded site does not send.
	 *
	 * @param mixed $mail Passed on.
	 */
	public function note_email( mixed $mail ): mixed {
		++$this->report['emails'];
		return $mail;
	}

	/**
	 * Notes which capabilities are asked for: those that the user has, and those that the permission callback misses.
	 *
	 * @param array    $held   The user's capabilities, passed on.
	 * @param string[] $needed The capabilities that are asked for.
	 */
	public function note_capabilities( array $held, array $needed ): array {
		foreach ( array_filter( $needed, 'is_string' ) as $capability ) {
			if ( ! empty( $held[ $capability ] ) ) {
				$this->report['held'][] = $capability;
			} elseif ( ! $this->report['admitted'] ) {
				$this->report['missing'][] = $capability;
			}
		}
		return $held;
	}

	/**
	 * Notes an HTTP request, which the embedded site refuses.
	 *
	 * @param mixed  $answer Passed on.
	 * @param array  $args   The request's arguments.
	 * @param string $url    Its address.
	 */
	public function note_host( mixed $answer, array $args, string $url ): mixed {
		$this->report['hosts'][] = (string) wp_parse_url( $url, PHP_URL_HOST );
		return $answer;
	}

	/**
	 * Notes a warning, a notice or a deprecation that was not silenced.
	 *
	 * @param int    $level   Its kind.
	 * @param string $message What it says.
	 * @param string $file    Where it was raised.
	 * @param int    $line    On which line.
	 */
	public function note_notice( int $level, string $message, string $file, int $line ): bool {
		// WordPress warns when one of its own HTTP requests fails, and here they all do.
		$is_offline = E_USER_WARNING === $level && $this->report['hosts'];
		if ( ! $is_offline && error_reporting() & $level && count( $this->report['notices'] ) < self::MAX_NOTICES ) {
			$text                      = html_entity_decode( preg_replace( '~</?(a|code|strong)\b[^>]*>~', '', $message ), ENT_QUOTES );
			$this->report['notices'][] = self::fault( $text, $file, $line, debug_backtrace( DEBUG_BACKTRACE_IGNORE_ARGS ) );
		}
		return false;
	}

	/**
	 * Writes the report when the ability has answered.
	 *
	 * @param mixed           $response Passed on.
	 * @param array           $handler  The route's handler.
	 * @param WP_REST_Request $request  The request.
	 */
	public function finish( mixed $response, array $handler, WP_REST_Request $request ): mixed {
		if ( $request !== $this->request ) {
			return $response;
		}
		if ( is_wp_error( $response ) && ! isset( ( (array) $response->get_error_data() )['status'] ) ) {
			$code = $response->get_error_code();
			// Only the place that made the error counts, so that one which WordPress made is not blamed on its caller.
			$made                      = wp_list_filter( $this->errors[ $code ] ?? array(), array( 'function' => '__construct' ) );
			$this->report['no_status'] = self::fault( (string) $code, '', 0, array_slice( $made, 0, 1 ) );
		}
		$this->write_report();
		return $response;
	}

	/**
	 * Writes the report if PHP ended before the ability answered.
	 */
	public function finish_early(): void {
		if ( ! $this->database ) {
			return;
		}
		$error                   = error_get_last();
		$this->report['crash'] ??= $error && $error['type'] & ( E_ERROR | E_PARSE | E_COMPILE_ERROR | E_USER_ERROR )
			? self::fault( strtok( $error['message'], "\n" ), $error['file'], $error['line'], array() )
			: self::fault( 'It ended the request, with exit or wp_die(), and returned nothing.', '', 0, array() );
		$this->write_report();
	}

	/**
	 * Ends the recording.
	 */
	private function write_report(): void {
		$printed = '';
		while ( ob_get_level() >= $this->buffer_level ) {
			$printed = ob_get_clean() . $printed;
		}
		$changes        = array_map( static fn( array $change ) => array( 'stack' => self::places( $change['stack'] ) ) + $change, $this->database->changes() );
		$this->database = null;
		$report         = array(
			'printed' => substr( $printed, 0, 200 ),
			'changes' => $changes,
			'user'    => get_current_user_id(),
		) + $this->report;
		file_put_contents( DB_DIR . '/report.json', json_encode( $report, JSON_INVALID_UTF8_SUBSTITUTE | JSON_PARTIAL_OUTPUT_ON_ERROR ) );
	}

	/**
	 * A message, with the place where it arose and those that led to it.
	 *
	 * @param string $message What went wrong.
	 * @param string $file    Where.
	 * @param int    $line    On which line.
	 * @param array  $trace   The call stack.
	 */
	private static function fault( string $message, string $file, int $line, array $trace ): array {
		return array(
			'message' => $message,
			'stack'   => self::places( array( compact( 'file', 'line' ), ...$trace ) ),
		);
	}

	/**
	 * The file and line of each call in a stack.
	 *
	 * @param array $trace The stack.
	 */
	private static function places( array $trace ): array {
		return array_map( static fn( array $frame ) => array( wp_normalize_path( $frame['file'] ?? '' ), $frame['line'] ?? 0 ), $trace );
	}
}

if ( EMBEDDED_IS_COPY && isset( $_SERVER['HTTP_X_CHECKED'] ) ) {
	new WP_Abilities_Run_Recorder( $_SERVER['HTTP_X_CHECKED_ABILITY'] ?? '' );
	// The companion is loaded only to try an undo, so that it has no part in the other runs.
	if ( isset( $_SERVER['HTTP_X_CHECKED_UNDO'] ) ) {
		require WP_CONTENT_DIR . '/companion/wp-abilities-companion.php';
		// Its daily clean-up would be a difference that the write did not make.
		add_filter( 'pre_schedule_event', static fn( $answer, $event ) => str_starts_with( $event->hook, 'wp_abilities_companion' ) ? false : $answer, 10, 2 );
	}
}

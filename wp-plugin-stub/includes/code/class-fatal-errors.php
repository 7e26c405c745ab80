<?php
/**
 * The fatal errors of the pages that the adapter checks.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Code;

/**
 * A page that fails after its output has begun still answers 200. So the guard writes each fatal error to a file, and
 * gives the adapter the list when it asks.
 */
final class Fatal_Errors {

	const TYPES = E_ERROR | E_PARSE | E_COMPILE_ERROR | E_USER_ERROR | E_RECOVERABLE_ERROR;

	/** Has one line for each error: the name of the check, a space, and the message. */
	public string $file;

	/**
	 * Constructor.
	 *
	 * @param string $file The file for the errors. It need not exist.
	 */
	public function __construct( string $file ) {
		$this->file = $file;
	}

	/**
	 * Notes this request's fatal error when it ends, if it has one.
	 *
	 * @param string $check      The adapter's name for this request.
	 * @param string $guard_file The must-use file. Once it is gone, nobody would read or delete our file.
	 */
	public function watch( string $check, string $guard_file ): void {
		$note = function ( string $output, int $phase ) use ( $check, $guard_file ): string {
			$error = error_get_last();
			if ( $phase & PHP_OUTPUT_HANDLER_FINAL && $error && $error['type'] & self::TYPES && is_file( $guard_file ) ) {
				file_put_contents( $this->file, "$check " . self::describe( $error ) . "\n", FILE_APPEND );
			}
			return $output;
		};
		// PHP calls an output handler even when it skips the remaining shutdown functions. A chunk size of 1 delays no output.
		$watch = static fn() => ob_start( $note, 1 );
		$watch();
		// WordPress closes all output buffers at priority 1.
		add_action( 'shutdown', $watch, 2 );
	}

	/**
	 * The errors that have been noted, by the name of their check.
	 *
	 * @return array<string, string>
	 */
	public function all(): array {
		preg_match_all( '/^(\w+) (.*)$/m', is_file( $this->file ) ? (string) file_get_contents( $this->file ) : '', $lines );
		// Of several errors in one request, the first is the cause.
		return array_combine( array_reverse( $lines[1] ), array_reverse( $lines[2] ) );
	}

	/**
	 * An error in one line, without its stack trace and the server's paths.
	 *
	 * @param array<string, mixed> $error From error_get_last().
	 */
	private static function describe( array $error ): string {
		$message = str_replace( " in {$error['file']}:{$error['line']}", '', explode( "\n", $error['message'] )[0] );
		$roots   = array_filter( array( WP_CONTENT_DIR . '/', realpath( WP_CONTENT_DIR ) . '/', ABSPATH ), static fn( string $root ): bool => '/' !== $root );
		return str_replace( $roots, '', substr( $message, 0, 500 ) . " in {$error['file']} on line {$error['line']}" );
	}
}

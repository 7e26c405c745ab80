<?php
/**
 * Runs a job with WordPress loaded. Its outcome goes to a file, where nothing that a plugin prints can spoil it.
 *
 * @package WP_Abilities_Adapter
 */

/**
 * Records the job's outcome. The first one stands.
 *
 * @param array $outcome Either `value` or `error`.
 */
function embedded_report( array $outcome ): void {
	if ( ! is_file( EMBEDDED_JOB . '.out' ) ) {
		file_put_contents( EMBEDDED_JOB . '.out', json_encode( $outcome, JSON_INVALID_UTF8_SUBSTITUTE | JSON_PARTIAL_OUTPUT_ON_ERROR ) );
	}
}

register_shutdown_function(
	static function (): void {
		$error = error_get_last();
		if ( $error && $error['type'] & ( E_ERROR | E_PARSE | E_COMPILE_ERROR | E_USER_ERROR ) ) {
			embedded_report( array( 'error' => explode( "\nStack trace:", $error['message'] )[0] . " ({$error['file']}:{$error['line']})" ) );
		}
	}
);

if ( isset( $_GET['installing'] ) ) {
	define( 'WP_INSTALLING', true );
}
require ABSPATH . 'wp-load.php';
require_once ABSPATH . 'wp-admin/includes/admin.php';

$embedded_value = ( static fn() => require EMBEDDED_JOB )();
embedded_report( is_wp_error( $embedded_value ) ? array( 'error' => wp_strip_all_tags( $embedded_value->get_error_message() ) ) : array( 'value' => $embedded_value ) );

<?php
/**
 * Records the REST requests that ask for it.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use Throwable;
use WP_Abilities_Companion\Sql\Database;
use WP_Error;
use WP_REST_Request;
use WP_REST_Response;

/**
 * Starts a recording for each request that has the header, and adds the summary to the answer.
 */
final class Recorder {

	/** The recording that is running. */
	public ?Recording $current = null;

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_filter( 'rest_pre_dispatch', array( $this, 'start' ), PHP_INT_MIN, 3 );
		add_filter( 'rest_post_dispatch', array( $this, 'answer' ), PHP_INT_MAX, 3 );
	}

	/**
	 * Starts a recording, if the request asks for one.
	 *
	 * @param mixed           $result  Another plugin's answer, if there is one.
	 * @param mixed           $server  The REST server.
	 * @param WP_REST_Request $request The request.
	 * @return mixed
	 */
	public function start( $result, $server, WP_REST_Request $request ) {
		// A request that a plugin makes inside a recorded one, or at shutdown, belongs to that recording.
		if ( $this->current && ( null === $this->current->status || did_action( 'shutdown' ) ) ) {
			return $result;
		}
		$value = $request->get_header( Header::REQUEST );
		// The next write of a batch ends the recording of the one before.
		if ( $this->current && ( null !== $value || 'GET' !== $request->get_method() ) ) {
			$this->current->finish( false );
			$this->current = null;
		}
		if ( null === $value || ! is_user_logged_in() || preg_match( '~^/batch/v1/?$~i', $request->get_route() ) ) {
			return $result;
		}

		$header = Header::parse( $value );
		if ( ! $header ) {
			return new WP_Error( 'invalid_record_header', __( 'The header X-WP-Abilities-Record must be percent-encoded JSON with a change and a step. Nothing was run.', 'wp-abilities-companion' ), array( 'status' => 400 ) );
		}
		if ( self::belongs_to_another( $header->change ) ) {
			return new WP_Error( 'change_not_yours', __( 'Another credential began this change. Nothing was run.', 'wp-abilities-companion' ), array( 'status' => 403 ) );
		}
		$this->current = new Recording( $header );
		register_shutdown_function( array( $this, 'prepare_to_finish' ) );
		return $result;
	}

	/**
	 * Adds the summary to the answer. The recording goes on, since plugins also write at shutdown.
	 *
	 * @param mixed           $response The answer.
	 * @param mixed           $server   The REST server.
	 * @param WP_REST_Request $request  The request.
	 * @return mixed
	 */
	public function answer( $response, $server, WP_REST_Request $request ) {
		$recording = $this->current;
		if ( ! $recording || null !== $recording->status || null === $request->get_header( Header::REQUEST ) || ! $response instanceof WP_REST_Response ) {
			return $response;
		}
		$recording->status = $response->get_status();
		$summary           = $recording->save();
		$refusal           = $recording->header->keep_data && $summary->destroyed ? Data_Guard::take_back( $recording, $summary ) : null;
		if ( $refusal ) {
			$response          = rest_convert_error_to_response( $refusal );
			$recording->status = $response->get_status();
			$summary           = $recording->save();
		}
		$response->header( Header::ANSWER, rawurlencode( (string) wp_json_encode( $summary->for_adapter(), JSON_UNESCAPED_UNICODE ) ) );
		return $response;
	}

	/**
	 * Runs at shutdown, also after a fatal error. A function that is registered now runs after those of all plugins.
	 */
	public function prepare_to_finish(): void {
		register_shutdown_function( array( $this, 'finish' ) );
	}

	/**
	 * Ends the last recording.
	 */
	public function finish(): void {
		$recording     = $this->current;
		$this->current = null;
		if ( ! $recording ) {
			return;
		}
		if ( null === $recording->status ) {
			// The request may have died for lack of memory.
			wp_raise_memory_limit( 'wp_abilities_companion' );
			$recording->status = http_response_code() ?: null;
		}
		if ( $recording->finish( true )->destroyed && $recording->header->keep_data ) {
			Data_Guard::remember( $recording->header->ability );
		}
	}

	/**
	 * Whether another credential has used this id.
	 *
	 * @param string $change The change's id.
	 */
	private static function belongs_to_another( string $change ): bool {
		try {
			$first = ( new Store() )->select( 'user_id, credential', 'WHERE change_id = ' . Database::quote( $change ) . ' ORDER BY id LIMIT 1' );
			return $first && ! Writer::made( $first[0] );
		} catch ( Throwable $error ) {
			// A broken store must not stop writes. Their answers say that they cannot be undone.
			return false;
		}
	}
}

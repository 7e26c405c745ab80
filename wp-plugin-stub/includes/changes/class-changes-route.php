<?php
/**
 * The routes for recorded changes.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Changes;

use WP_Abilities_Companion\Inventory;
use WP_Abilities_Companion\Recordings\Header;
use WP_Abilities_Companion\Recordings\Recorder;
use WP_Abilities_Companion\Run_Guard;
use WP_Abilities_Companion\Summaries\Sentences;
use WP_Abilities_Companion\Toggles;
use WP_Error;
use WP_REST_Request;

use const WP_Abilities_Companion\REST_NAMESPACE;

/**
 * GET /changes, GET /changes/{id}, POST /changes/{id}/undo and POST /changes/{id}/undone.
 */
final class Changes_Route {

	private Recorder $recorder;
	private Inventory $inventory;

	/**
	 * Constructor.
	 *
	 * @param Recorder  $recorder  Has the recording of the current request.
	 * @param Inventory $inventory The site's abilities.
	 */
	public function __construct( Recorder $recorder, Inventory $inventory ) {
		$this->recorder  = $recorder;
		$this->inventory = $inventory;
	}

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'rest_api_init', array( $this, 'register' ) );
	}

	/**
	 * Registers the routes. Each change has its own permission, which is checked when it has been read.
	 */
	public function register(): void {
		$id       = array(
			'type'    => 'string',
			'pattern' => '^' . Header::ID . '$',
		);
		$ids      = array(
			'type'     => 'array',
			'items'    => $id,
			'maxItems' => 100,
		);
		$steps    = array(
			'type'     => 'array',
			'items'    => array( 'type' => 'integer' ),
			'minItems' => 1,
			'maxItems' => 10000,
		);
		$dry_run  = array( 'type' => 'boolean' );
		$required = array( 'required' => true );
		$by       = $id + $required;
		$one      = '/changes/(?P<id>' . Header::ID . ')';

		$this->add( 'GET', '/changes', 'list_undone', array( 'ids' => $ids + $required ) );
		$this->add( 'GET', $one, 'get', array() );
		$this->add( 'POST', "$one/undo", 'undo', compact( 'steps', 'dry_run' ) );
		$this->add( 'POST', "$one/undone", 'mark_undone', array( 'steps' => $steps + $required ) + compact( 'by' ) );
	}

	/**
	 * Answers with the steps of each change that are undone.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>
	 */
	public function list_undone( WP_REST_Request $request ): array {
		$changes = array();
		foreach ( array_filter( Change::find_all( $request['ids'] ), array( Permission::class, 'reaches' ) ) as $change ) {
			$undone = array();
			foreach ( $change->steps as $step => $recorded ) {
				$by = $recorded->undone_by();
				if ( $by ) {
					$undone[] = compact( 'step', 'by' );
				}
			}
			$changes[] = array( 'change' => $change->id ) + compact( 'undone' );
		}
		return compact( 'changes' );
	}

	/**
	 * Answers with what a change did.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function get( WP_REST_Request $request ) {
		$change = self::change_of( $request );
		return is_wp_error( $change ) ? $change : array(
			'change'  => $change->id,
			'effects' => Sentences::of( $change->summary() ),
			'steps'   => array_map( static fn( Step $step ): array => $step->for_adapter(), array_values( $change->steps ) ),
		);
	}

	/**
	 * Undoes a change by its rows.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function undo( WP_REST_Request $request ) {
		$change = self::change_of( $request );
		$error  = is_wp_error( $change ) ? $change : $this->switched_off( $change );
		if ( $error ) {
			return $error;
		}
		$undo      = new Undo( $change );
		$recording = $this->recorder->current;
		if ( $request['dry_run'] ) {
			$results = $undo->dry_run( $request['steps'] );
		} else {
			$results = $recording ? $undo->run_in( $recording, $request['steps'] ) : $undo->run( 'REST API', $request['steps'] );
		}
		return array(
			'change' => $change->id,
			'steps'  => array_map( static fn( int $step, Result $result ): array => compact( 'step' ) + $result->for_adapter(), array_keys( $results ), $results ),
		) + array_filter( array( 'undone_by' => $undo->id ) );
	}

	/**
	 * Notes that the adapter has put steps back by its own planned undo.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function mark_undone( WP_REST_Request $request ) {
		$change = self::change_of( $request );
		if ( is_wp_error( $change ) ) {
			return $change;
		}
		$change->mark_undone( $request['steps'], $request['by'], null );
		return array(
			'change' => $change->id,
			'steps'  => array_values( array_intersect( array_keys( $change->steps ), $request['steps'] ) ),
		);
	}

	/**
	 * Registers one route.
	 *
	 * @param string               $methods  The HTTP method.
	 * @param string               $path     The path.
	 * @param string               $callback The method that answers.
	 * @param array<string, mixed> $args     The arguments.
	 */
	private function add( string $methods, string $path, string $callback, array $args ): void {
		$callback            = array( $this, $callback );
		$permission_callback = 'is_user_logged_in';
		register_rest_route( REST_NAMESPACE, $path, compact( 'methods', 'callback', 'permission_callback', 'args' ) );
	}

	/**
	 * Refuses an agent's undo while the administrator's switches would refuse the change.
	 *
	 * @param Change $change The change.
	 */
	private function switched_off( Change $change ): ?WP_Error {
		if ( ! Run_Guard::is_agent_request() ) {
			return null;
		}
		$toggles   = new Toggles();
		$entry     = $this->inventory->find( $change->first['ability'] );
		$objection = $entry ? $toggles->objection( $entry ) : null;
		if ( ! $objection && array_filter( wp_array_slice_assoc( $toggles->to_array(), array( 'paused', 'read_only' ) ) ) ) {
			$objection = __( 'An administrator has stopped agents from changing this site.', 'wp-abilities-companion' );
		}
		return $objection ? new WP_Error( 'ability_switched_off', $objection, array( 'status' => 403 ) ) : null;
	}

	/**
	 * The change that a request names. Another credential's change is answered like one that does not exist.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return Change|WP_Error
	 */
	private static function change_of( WP_REST_Request $request ) {
		$change = Change::find( $request->get_url_params()['id'] );
		return $change && Permission::reaches( $change ) ? $change : new WP_Error( 'change_not_recorded', __( 'This site has no recording of that change by you.', 'wp-abilities-companion' ), array( 'status' => 404 ) );
	}
}

<?php
/**
 * The route that runs an ability.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_Ability;
use WP_Error;
use WP_REST_Abilities_V1_Run_Controller;
use WP_REST_Request;
use WP_REST_Response;

/**
 * POST /run/{name}: what core's run route does, but with JSON input whatever the ability's effect.
 */
final class Run_Route {

	/**
	 * The site's abilities.
	 *
	 * @var Inventory
	 */
	private Inventory $inventory;

	/**
	 * The enforcer of the toggles.
	 *
	 * @var Run_Guard
	 */
	private Run_Guard $guard;

	/**
	 * Constructor.
	 *
	 * @param Inventory $inventory The site's abilities.
	 * @param Run_Guard $guard     The enforcer of the toggles.
	 */
	public function __construct( Inventory $inventory, Run_Guard $guard ) {
		$this->inventory = $inventory;
		$this->guard     = $guard;
	}

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'rest_api_init', array( $this, 'register' ) );
	}

	/**
	 * Registers the route. Each ability's own permission is checked in run(), since it needs valid input.
	 */
	public function register(): void {
		register_rest_route(
			REST_NAMESPACE,
			'/run/(?P<name>[a-z0-9/-]+)',
			array(
				'methods'             => 'POST',
				'callback'            => array( $this, 'run' ),
				'permission_callback' => static fn(): bool => current_user_can( 'read' ),
			)
		);
	}

	/**
	 * Runs the ability.
	 *
	 * @param WP_REST_Request $request Its body is `{"input": …}`, or `{}` for no input. It may add the `annotations` that the caller knows.
	 * @return WP_REST_Response|WP_Error
	 */
	public function run( WP_REST_Request $request ) {
		$name  = $request->get_url_params()['name'];
		$entry = $this->inventory->find( $name );
		if ( ! $entry || ! $entry->is_reachable( new Toggles() ) ) {
			return new WP_Error( 'rest_ability_not_found', __( 'Ability not found.', 'wp-abilities-companion' ), array( 'status' => 404 ) );
		}
		// A body that was lost on the way must not run the ability on its default input.
		$body = $request->get_json_params();
		if ( ! is_array( $body ) ) {
			return new WP_Error( 'rest_invalid_json', __( 'The body must be a JSON object, sent as application/json.', 'wp-abilities-companion' ), array( 'status' => 400 ) );
		}
		// The caller allowed this call for the effect that it knew of, which an update may have changed.
		if ( isset( $body['annotations'] ) && Effect::of( $name, (array) $body['annotations'] ) !== $entry->effect() ) {
			return new WP_Error( 'ability_changed', __( 'The effect of this ability has changed, so it was not run.', 'wp-abilities-companion' ), array( 'status' => 409 ) );
		}

		$refusal = $this->guard->refusal( $name );
		if ( $refusal ) {
			return $refusal;
		}
		$ability = wp_get_ability( $name );
		$input   = self::sanitize( $name, $body['input'] ?? null );
		return self::check( $ability, $input ) ?? rest_ensure_response( $ability->execute( $input ) );
	}

	/**
	 * Sanitizes input as core's route does from WordPress 7.1 on, since abilities may rely on that.
	 *
	 * @param string $name  The ability's name.
	 * @param mixed  $input Its input.
	 * @return mixed
	 */
	private static function sanitize( string $name, $input ) {
		$core = new WP_REST_Abilities_V1_Run_Controller();
		if ( ! method_exists( $core, 'sanitize_input_for_ability' ) ) {
			return $input;
		}
		$request = new WP_REST_Request();
		$request->set_url_params( array( 'name' => $name ) );
		return $core->sanitize_input_for_ability( $input, $request );
	}

	/**
	 * Makes the checks that execute() will repeat, so that a refusal has the code and status that core's route gives.
	 *
	 * @param WP_Ability $ability The ability.
	 * @param mixed      $input   Its input.
	 */
	private static function check( WP_Ability $ability, $input ): ?WP_Error {
		$input = $ability->normalize_input( $input );
		$valid = is_wp_error( $input ) ? $input : $ability->validate_input( $input );
		if ( is_wp_error( $valid ) ) {
			$valid->add_data( (array) $valid->get_error_data() + array( 'status' => 400 ) );
			return $valid;
		}

		$permitted = $ability->check_permissions( $input );
		if ( true === $permitted ) {
			return null;
		}
		$refusal = is_wp_error( $permitted ) ? $permitted : new WP_Error( 'rest_ability_cannot_execute', __( 'Sorry, you are not allowed to execute this ability.', 'wp-abilities-companion' ) );
		$refusal->add_data( array( 'status' => rest_authorization_required_code() ) );
		return $refusal;
	}
}

<?php
/**
 * Enforcement of the toggles.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_Error;
use WP_REST_Abilities_V1_Run_Controller;
use WP_REST_Request;

/**
 * Refuses to run, for an agent, an ability that is switched off.
 */
final class Run_Guard {

	/**
	 * The site's abilities.
	 *
	 * @var Inventory
	 */
	private Inventory $inventory;

	/**
	 * Constructor.
	 *
	 * @param Inventory $inventory The site's abilities.
	 */
	public function __construct( Inventory $inventory ) {
		$this->inventory = $inventory;
	}

	/**
	 * Whether this is a REST request that is not signed in by cookie. The block editor's are.
	 */
	public static function is_agent_request(): bool {
		$by_cookie = true === ( $GLOBALS['wp_rest_auth_cookie'] ?? null ) && is_user_logged_in() && ! rest_get_authenticated_app_password();
		return wp_is_serving_rest_request() && ! $by_cookie;
	}

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_filter( 'rest_request_before_callbacks', array( $this, 'guard_core_route' ), PHP_INT_MAX, 3 );
		if ( class_exists( 'WP_Filter_Sentinel' ) ) {
			add_filter( 'wp_pre_execute_ability', array( $this, 'guard_execution' ), PHP_INT_MAX, 2 );
		} else {
			add_filter( 'wp_register_ability_args', array( $this, 'guard_callback' ), PHP_INT_MAX, 2 );
		}
	}

	/**
	 * Gives the refusal of a run, if there is one.
	 *
	 * @param mixed $name The ability's name.
	 */
	public function refusal( $name ): ?WP_Error {
		$entry     = self::is_agent_request() ? $this->inventory->find( $name ) : null;
		$objection = $entry ? ( new Toggles() )->objection( $entry ) : null;
		return $objection ? new WP_Error( 'ability_switched_off', $objection, array( 'status' => 403 ) ) : null;
	}

	/**
	 * Guards core's run route. It goes by the handler and reads the name as core does, since a route has many
	 * spellings and a `name` parameter overrides the one in it.
	 *
	 * @param mixed                $response The answer so far.
	 * @param array<string, mixed> $handler  The route's handler.
	 * @param WP_REST_Request      $request  The request.
	 * @return mixed
	 */
	public function guard_core_route( $response, array $handler, WP_REST_Request $request ) {
		$controller = is_array( $handler['callback'] ?? null ) ? $handler['callback'][0] : null;
		if ( is_wp_error( $response ) || ! $controller instanceof WP_REST_Abilities_V1_Run_Controller ) {
			return $response;
		}
		$entry = $this->inventory->find( $request['name'] );
		// Core denies that a hidden ability exists, and a refusal would give it away.
		return ( $entry && $entry->is_in_rest() ? $this->refusal( $entry->name ) : null ) ?? $response;
	}

	/**
	 * Guards runs that another ability or route makes.
	 *
	 * @param mixed  $result Core's sign to go ahead, or another plugin's result.
	 * @param string $name   The ability's name.
	 * @return mixed
	 */
	public function guard_execution( $result, string $name ) {
		return $this->refusal( $name ) ?? $result;
	}

	/**
	 * Does the same before WordPress 7.1, which has no such hook, by wrapping the ability's callback.
	 *
	 * @param mixed  $args The ability's arguments.
	 * @param string $name Its name.
	 * @return mixed
	 */
	public function guard_callback( $args, string $name ) {
		$execute = $args['execute_callback'] ?? null;
		if ( is_callable( $execute ) ) {
			$args['execute_callback'] = fn( ...$input ) => $this->refusal( $name ) ?? $execute( ...$input );
		}
		return $args;
	}
}

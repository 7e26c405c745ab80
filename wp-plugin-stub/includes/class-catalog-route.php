<?php
/**
 * The route that gives the catalogue.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use Throwable;
use WP_Ability;
use WP_Ability_Category;
use WP_REST_Abilities_V1_List_Controller;
use WP_REST_Request;
use WP_REST_Response;

/**
 * GET /catalog: every reachable ability, who registered it, the caller's access, and the toggles.
 */
final class Catalog_Route {

	/**
	 * An adapter that knows only an older format than this refuses the catalogue. Raise it for a change that is
	 * not safe to ignore, such as a new kind of toggle for the `wp/*` abilities.
	 */
	const MIN_FORMAT = 1;

	/**
	 * What this plugin can do for the adapter's built-in abilities.
	 */
	const FEATURES = array( 'posts', 'html-filter', 'comments', 'updates', 'code', 'permalinks', 'recordings', 'seo', 'languages', 'previews', 'stored-text', 'documents', 'theme-settings', 'custom-css' );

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
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'rest_api_init', array( $this, 'register' ) );
	}

	/**
	 * Registers the route, for whoever may read core's list.
	 */
	public function register(): void {
		register_rest_route(
			REST_NAMESPACE,
			'/catalog',
			array(
				'methods'             => 'GET',
				'callback'            => array( $this, 'get' ),
				'permission_callback' => static fn(): bool => current_user_can( 'read' ),
			)
		);
	}

	/**
	 * Answers with the catalogue, or with 304. The ETag covers the caller's capabilities in place of their access,
	 * so that polling runs no permission callback.
	 *
	 * @param WP_REST_Request $request The request.
	 */
	public function get( WP_REST_Request $request ): WP_REST_Response {
		Route_Namespaces::remember( (string) $request->get_header( Route_Namespaces::HEADER ) );
		$toggles     = new Toggles();
		$hash        = hash_init( 'md5' );
		$definitions = array();
		$plugins     = array();
		foreach ( wp_get_abilities() as $ability ) {
			$entry      = $this->inventory->entry( $ability );
			$definition = $entry->is_reachable( $toggles ) ? self::definition( $ability, $hash ) : null;
			if ( $definition ) {
				$definitions[]           = $definition;
				$plugins[ $entry->name ] = $entry->plugin;
			}
		}
		$catalog = array(
			'version'    => VERSION,
			'min_format' => self::MIN_FORMAT,
			'features'   => array_merge( self::FEATURES, Visitors\Page_Caches::packs() ? array( 'caches' ) : array() ),
			'categories' => array_map( array( self::class, 'category' ), array_values( wp_get_ability_categories() ) ),
			'plugins'    => (object) $plugins,
			'toggles'    => $toggles->for_adapter(),
			'routes_off' => (object) Route_Namespaces::switched_off( $toggles ),
		);

		$catalog['destructive'] = Recordings\Data_Guard::names();
		// A proxy that drops the header here would drop it from a write too, which could then not be guarded.
		if ( null !== $request->get_header( Write_Guard::HEADER ) ) {
			$catalog['switches_tag'] = Write_Guard::tag();
		}
		hash_update( $hash, (string) wp_json_encode( array( $catalog, get_current_user_id(), wp_get_current_user()->allcaps, is_super_admin() ) ) );
		$digest  = hash_final( $hash );
		$headers = array( 'ETag' => "W/\"$digest\"" );

		// A proxy that compresses may add to the tag. Once PHP has printed a notice, the status can no longer be set.
		if ( ! headers_sent() && false !== strpos( (string) $request->get_header( 'If-None-Match' ), $digest ) ) {
			return new WP_REST_Response( null, 304, $headers );
		}
		$catalog['etag']      = $headers['ETag'];
		$catalog['access']    = (object) Access::of_current_user( array_map( 'wp_get_ability', array_keys( $plugins ) ) );
		$catalog['abilities'] = $definitions;
		return new WP_REST_Response( $catalog, 200, $headers );
	}

	/**
	 * An ability as core's list gives it.
	 *
	 * @param WP_Ability   $ability The ability.
	 * @param \HashContext $hash    Takes in the definition.
	 * @return array<string, mixed>|null Null if JSON cannot hold it, which would fail the whole answer.
	 */
	private static function definition( WP_Ability $ability, $hash ): ?array {
		try {
			$definition = function_exists( 'wp_prepare_json_schema_for_client' ) ? array(
				'name'          => $ability->get_name(),
				'label'         => $ability->get_label(),
				'description'   => $ability->get_description(),
				'category'      => $ability->get_category(),
				'input_schema'  => wp_prepare_json_schema_for_client( $ability->get_input_schema() ),
				'output_schema' => wp_prepare_json_schema_for_client( $ability->get_output_schema() ),
				'meta'          => $ability->get_meta(),
			) : self::definition_before_7_1( $ability );
			$json       = wp_json_encode( $definition );
		} catch ( Throwable $error ) {
			return null;
		}
		hash_update( $hash, (string) $json );
		return $json ? $definition : null;
	}

	/**
	 * The same where only core's controller knows how to prepare a schema.
	 *
	 * @param WP_Ability $ability The ability.
	 * @return array<string, mixed>
	 */
	private static function definition_before_7_1( WP_Ability $ability ): array {
		$request = new WP_REST_Request();
		// Naming a field spares core the work of making links.
		$request->set_query_params( array( '_fields' => 'name' ) );
		return ( new WP_REST_Abilities_V1_List_Controller() )->prepare_item_for_response( $ability, $request )->get_data();
	}

	/**
	 * A category as core's list gives it.
	 *
	 * @param WP_Ability_Category $category The category.
	 * @return array<string, string>
	 */
	private static function category( WP_Ability_Category $category ): array {
		return array(
			'slug'        => $category->get_slug(),
			'label'       => $category->get_label(),
			'description' => $category->get_description(),
		);
	}
}

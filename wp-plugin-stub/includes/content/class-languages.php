<?php
/**
 * The languages of posts, and the links between translations.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Content;

use WP_Abilities_Companion\Packs\Packs;
use WP_Error;
use WP_REST_Request;

use const WP_Abilities_Companion\REST_NAMESPACE;

/**
 * Adds the filter `companion_language` to lists of posts, and the route /translations/{id}. A pack says how the
 * multilingual plugin keeps both.
 */
final class Languages {

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'rest_api_init', array( $this, 'register' ) );
	}

	/**
	 * Registers the filter and the route.
	 */
	public function register(): void {
		foreach ( get_post_types( array( 'show_in_rest' => true ) ) as $type ) {
			add_filter( "rest_{$type}_query", array( $this, 'filter_query' ), 10, 2 );
		}
		$may_edit    = static fn( WP_REST_Request $request ): bool => Packs::last( 'languages' )
			&& current_user_can( 'edit_post', (int) $request['id'] )
			&& current_user_can( 'edit_post', (int) ( $request['translation'] ?? $request['id'] ) );
		$translation = array(
			'type'     => 'integer',
			'required' => true,
		);
		register_rest_route(
			REST_NAMESPACE,
			'/translations/(?P<id>\d+)',
			array(
				array(
					'methods'             => 'GET',
					'callback'            => array( $this, 'get' ),
					'permission_callback' => $may_edit,
				),
				array(
					'methods'             => 'POST',
					'callback'            => array( $this, 'link' ),
					'permission_callback' => $may_edit,
					'args'                => compact( 'translation' ),
				),
			)
		);
	}

	/**
	 * The code of a post's language, or null if it has none.
	 *
	 * @param int $id The post.
	 */
	public static function of( int $id ): ?string {
		$rules = Packs::last( 'languages' );
		$terms = $rules ? get_the_terms( $id, $rules['taxonomy'] ) : false;
		return is_array( $terms ) ? $terms[0]->slug : null;
	}

	/**
	 * Limits a list to one language.
	 *
	 * @param array<string, mixed> $args    The arguments of WP_Query.
	 * @param WP_REST_Request      $request The request.
	 * @return array<string, mixed>
	 */
	public function filter_query( array $args, WP_REST_Request $request ): array {
		$rules = is_string( $request['companion_language'] ) ? Packs::last( 'languages' ) : null;
		if ( $rules ) {
			$args['tax_query'][] = array(
				'taxonomy' => $rules['taxonomy'],
				'field'    => 'slug',
				'terms'    => $request['companion_language'],
			);
		}
		return $args;
	}

	/**
	 * Gives a post's type, and the ids of its versions by language. Those in the trash are left out.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>
	 */
	public function get( WP_REST_Request $request ): array {
		$id = (int) $request['id'];
		return array(
			'type'         => get_post_type( $id ),
			'translations' => (object) self::versions_of( $id ),
		);
	}

	/**
	 * Makes one post a translation of another.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function link( WP_REST_Request $request ) {
		$id       = (int) $request['id'];
		$new      = $request['translation'];
		$code     = (string) self::of( $new );
		$versions = self::versions_of( $id );
		if ( '' !== $code && ! isset( $versions[ $code ] ) && get_post_type( $id ) === get_post_type( $new ) ) {
			call_user_func( Packs::last( 'languages' )['php']['link'], $versions + array( $code => $new ) );
		}
		if ( ( self::versions_of( $id )[ $code ] ?? 0 ) !== $new ) {
			return new WP_Error( 'translation_not_linked', __( 'The two posts could not be linked as translations.', 'wp-abilities-companion' ), array( 'status' => 409 ) );
		}
		return $this->get( $request );
	}

	/**
	 * The ids of a post's versions by language, itself included.
	 *
	 * @param int $id The post.
	 * @return array<string, int>
	 */
	private static function versions_of( int $id ): array {
		$versions = array_map( 'intval', call_user_func( Packs::last( 'languages' )['php']['translations'], $id ) );
		return array_filter( $versions, static fn( int $version ): bool => 'trash' !== get_post_status( $version ) );
	}
}

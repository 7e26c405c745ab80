<?php
/**
 * The routes of stored text.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Stored;

use WP_Abilities_Companion\Origins;
use WP_Error;
use WP_REST_Request;

use const WP_Abilities_Companion\REST_NAMESPACE;

/**
 * GET /stored-text searches the text that the REST API does not reach. GET and POST /stored-text/{source} read and
 * change the strings of posts, terms and options.
 */
final class Text_Route {

	/**
	 * The sources, by name.
	 *
	 * @var array<string, Source>
	 */
	private array $sources;

	/**
	 * Knows which plugin registered a post type.
	 *
	 * @var Origins
	 */
	private Origins $origins;

	/**
	 * Constructor.
	 *
	 * @param Origins $origins Knows which plugin registered a post type.
	 */
	public function __construct( Origins $origins ) {
		$this->origins = $origins;
	}

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'rest_api_init', array( $this, 'register' ) );
	}

	/**
	 * Registers the routes.
	 */
	public function register(): void {
		$this->sources = array(
			'post'   => new Posts( $this->origins ),
			'term'   => new Terms(),
			'option' => new Options(),
		);

		$list     = array(
			'type'     => 'array',
			'items'    => array( 'type' => 'string' ),
			'minItems' => 1,
			'maxItems' => 100,
			'required' => true,
		);
		$fields   = array(
			'type'                 => 'object',
			'additionalProperties' => array( 'type' => 'string' ),
			'required'             => true,
		);
		$endpoint = fn( string $methods, string $callback, array $args ): array => compact( 'methods', 'args' ) + array(
			'callback'            => array( $this, $callback ),
			'permission_callback' => static fn(): bool => current_user_can( 'manage_options' ),
		);
		$search   = array(
			'searches' => $list,
			'cursor'   => array(
				'type'    => 'string',
				'pattern' => '^\d+-\d+$',
				'default' => '0-0',
			),
		);
		$save     = array(
			'id'   => array(
				'type'     => 'string',
				'required' => true,
			),
			'from' => $fields,
			'to'   => $fields,
		);
		register_rest_route( REST_NAMESPACE, '/stored-text', $endpoint( 'GET', 'search', $search ) );
		register_rest_route(
			REST_NAMESPACE,
			'/stored-text/(?P<source>post|term|option)',
			array(
				$endpoint( 'GET', 'get', array( 'ids' => $list ) ),
				$endpoint( 'POST', 'save', $save ),
				'allow_batch' => array( 'v1' => true ),
			)
		);
	}

	/**
	 * Gives one page of a search.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>
	 */
	public function search( WP_REST_Request $request ): array {
		return ( new Search( $request['searches'] ) )->run( $this->sources, $request['cursor'] );
	}

	/**
	 * Gives the objects that the user may read. It stops early when they are large, and the caller asks for the rest.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return list<array<string, mixed>>
	 */
	public function get( WP_REST_Request $request ): array {
		$items = array();
		$bytes = 0;
		foreach ( $request['ids'] as $id ) {
			$item    = $bytes < Search::MAX_BYTES ? $this->source( $request )->read( $id ) : null;
			$bytes  += $item ? strlen( (string) wp_json_encode( $item ) ) : 0;
			$items[] = $item;
		}
		return array_values( array_filter( $items ) );
	}

	/**
	 * Changes strings of one object, if each is still as the caller read it.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function save( WP_REST_Request $request ) {
		list( 'id' => $id, 'from' => $from, 'to' => $to ) = $request->get_params();

		$source = $this->source( $request );
		$item   = $source->read( $id );
		if ( ! $item ) {
			return new WP_Error( 'rest_not_found', __( 'There is no such item, or its text cannot be changed this way.', 'wp-abilities-companion' ), array( 'status' => 404 ) );
		}
		$cells = $source->cells( $id );
		$now   = array_intersect_key( Source::fields_of( $cells ), $item['fields'], $to );
		if ( count( $now ) !== count( $to ) || array_diff_assoc( $now, $from ) ) {
			return Safety::conflict();
		}
		// Such a text would add keys, and its escapes could hide markup from the HTML filter.
		if ( array_filter( $to, array( Strings::class, 'is_json' ) ) ) {
			return Safety::refusal( 'invalid_arguments', __( 'A text cannot be a JSON list or object.', 'wp-abilities-companion' ) );
		}
		$refusal = Safety::objection( $to ) ?? self::store( $cells, $to, $source, $id );
		return $refusal ?? $source->read( $id );
	}

	/**
	 * Writes the values that change. It stops at one that someone else has just written.
	 *
	 * @param Cell[]                $cells  The object's values.
	 * @param array<string, string> $to     The new strings.
	 * @param Source                $source The object's source.
	 * @param string                $id     The object's id.
	 */
	private static function store( array $cells, array $to, Source $source, string $id ): ?WP_Error {
		$changed = array();
		$error   = null;
		foreach ( $cells as $cell ) {
			$value = $cell->with( $to );
			if ( $value === $cell->value ) {
				continue;
			}
			if ( ! $cell->store( $value ) ) {
				$error = new WP_Error( 'db_update_error', __( 'The database did not store the text.', 'wp-abilities-companion' ), array( 'status' => 500 ) );
				break;
			}
			$changed[] = $cell;
		}
		$source->refresh( $id, $changed );
		return $error;
	}

	/**
	 * The source that a request's address names.
	 *
	 * @param WP_REST_Request $request The request.
	 */
	private function source( WP_REST_Request $request ): Source {
		return $this->sources[ strtolower( $request->get_url_params()['source'] ) ];
	}
}

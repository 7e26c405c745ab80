<?php
/**
 * Shows a draft to someone who is not signed in.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Visitors;

use WP_Abilities_Companion\Packs\Packs;
use WP_Error;
use WP_Post;
use WP_Query;
use WP_REST_Request;

use const WP_Abilities_Companion\REST_NAMESPACE;

/**
 * The routes under /previews, and the page that a link opens. A link signs nobody in: it only lets the page's main
 * query return that one post.
 */
final class Previews {

	const PARAMETER = 'abilities_preview';

	/**
	 * Hooks in. A request without a token gets no hook that runs on a visitor's page.
	 */
	public function add_hooks(): void {
		add_action( 'rest_api_init', array( $this, 'register' ) );
		add_action( 'transition_post_status', array( $this, 'end_links' ), 10, 3 );
		if ( '' !== self::token() ) {
			add_action( 'send_headers', array( $this, 'keep_private' ) );
			add_filter( 'posts_results', array( $this, 'reveal' ), 10, 2 );
		}
	}

	/**
	 * Registers the routes.
	 */
	public function register(): void {
		$endpoint = fn( string $methods, string $callback ): array => array(
			'methods'             => $methods,
			'callback'            => array( $this, $callback ),
			'permission_callback' => static fn( WP_REST_Request $request ): bool => current_user_can( 'edit_post', (int) $request['id'] ),
		);
		register_rest_route( REST_NAMESPACE, '/previews/(?P<id>\d+)', array( $endpoint( 'GET', 'look' ), $endpoint( 'POST', 'share' ) ) );
		register_rest_route( REST_NAMESPACE, '/previews/(?P<id>\d+)/(?P<link>[\da-f]+-\d+)', array( $endpoint( 'GET', 'get' ), $endpoint( 'DELETE', 'end' ) ) );
	}

	/**
	 * Gives an address that shows the post for a moment.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function look( WP_REST_Request $request ) {
		$id = (int) $request['id'];
		return self::obstacle( $id, array( 'trash' ) ) ?? array( 'url' => self::address( $id, Preview_Tokens::look() ) );
	}

	/**
	 * Makes a link that lasts a day.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function share( WP_REST_Request $request ) {
		$id       = (int) $request['id'];
		$obstacle = self::obstacle( $id, array( 'trash', 'private' ) );
		if ( $obstacle ) {
			return $obstacle;
		}
		$link = Preview_Tokens::share( $id );
		return self::describe( $id, $link ) + array( 'url' => self::address( $id, $link ) );
	}

	/**
	 * Describes a link, without its token.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, mixed>|WP_Error
	 */
	public function get( WP_REST_Request $request ) {
		return in_array( $request['link'], Preview_Tokens::links( (int) $request['id'] ), true )
			? self::describe( (int) $request['id'], $request['link'] )
			: new WP_Error( 'preview_not_found', __( 'That preview link has ended.', 'wp-abilities-companion' ), array( 'status' => 404 ) );
	}

	/**
	 * Ends a link.
	 *
	 * @param WP_REST_Request $request The request.
	 * @return array<string, bool>
	 */
	public function end( WP_REST_Request $request ): array {
		return array( 'ended' => delete_post_meta( (int) $request['id'], Preview_Tokens::META, $request['link'] ) );
	}

	/**
	 * Ends a post's links for good when it is trashed or made private.
	 *
	 * @param mixed   $status The new status.
	 * @param mixed   $old    The old status. It is `new` for a post that has just been made, and so has no links.
	 * @param WP_Post $post   The post.
	 */
	public function end_links( $status, $old, $post ): void {
		if ( 'new' !== $old && in_array( $status, array( 'trash', 'private' ), true ) ) {
			delete_post_meta( $post->ID, Preview_Tokens::META );
		}
	}

	/**
	 * Keeps the page out of caches and search engines, and its address from the sites that it links to.
	 */
	public function keep_private(): void {
		// phpcs:ignore WordPress.NamingConventions.PrefixAllGlobals -- Cache plugins agree on this name.
		defined( 'DONOTCACHEPAGE' ) || define( 'DONOTCACHEPAGE', true );
		nocache_headers();
		header( 'Cache-Control: no-store, private' );
		header( 'X-Robots-Tag: noindex, nofollow' );
		header( 'Referrer-Policy: no-referrer' );
		add_filter( 'wp_robots', 'wp_robots_no_robots' );
	}

	/**
	 * Lets the main query keep the post that the token is for.
	 *
	 * @param WP_Post[] $posts What the query found.
	 * @param WP_Query  $query The query.
	 * @return WP_Post[]
	 */
	public function reveal( $posts, WP_Query $query ) {
		if ( ! $query->is_main_query() || ! $query->is_singular() || 1 !== count( $posts ) || ! Preview_Tokens::opens( $posts[0]->ID, self::token() ) ) {
			return $posts;
		}
		$post = clone $posts[0];
		// WordPress has checked the status by the time this runs, and the post stays a draft in every cache.
		add_filter( 'the_posts', static fn( $found, WP_Query $each ) => $each === $query ? array( $post ) : $found, 10, 2 );
		remove_action( 'template_redirect', 'redirect_canonical' );
		add_filter( 'comments_open', '__return_false' );
		self::forget_builder_cache( $post->ID );
		return $posts;
	}

	/**
	 * A change to a draft clears no cache, so what a builder has kept of the draft may be old.
	 *
	 * @param int $id The post.
	 */
	private static function forget_builder_cache( int $id ): void {
		global $wpdb;
		foreach ( array_keys( get_post_meta( $id ) ) as $key ) {
			if ( Packs::is_cache( $wpdb->postmeta, array( 'meta_key' => $key ) ) ) { // phpcs:ignore WordPress.DB.SlowDBQuery -- It is no query.
				delete_post_meta( $id, wp_slash( $key ) );
			}
		}
	}

	/**
	 * The token in the address of this request.
	 */
	private static function token(): string {
		return sanitize_key( wp_unslash( $_GET[ self::PARAMETER ] ?? '' ) ); // phpcs:ignore WordPress.Security.NonceVerification -- The token is the proof.
	}

	/**
	 * Why a post cannot be shown, if it cannot.
	 *
	 * @param int      $id       The post.
	 * @param string[] $statuses The statuses that are refused.
	 */
	private static function obstacle( int $id, array $statuses ): ?WP_Error {
		$is_shown = is_post_type_viewable( (string) get_post_type( $id ) ) && ! in_array( get_post_status( $id ), $statuses, true );
		return $is_shown ? null : new WP_Error( 'preview_not_possible', __( 'An item of this type or status has no page to show.', 'wp-abilities-companion' ), array( 'status' => 409 ) );
	}

	/**
	 * The address of a link. The token comes last.
	 *
	 * @param int    $id   The post.
	 * @param string $link The link's id.
	 */
	private static function address( int $id, string $link ): string {
		$type  = (string) get_post_type( $id );
		$query = 'page' === $type ? array( 'page_id' => $id ) : array( 'p' => $id ) + ( 'post' === $type ? array() : array( 'post_type' => $type ) );
		return add_query_arg( $query + array( self::PARAMETER => Preview_Tokens::sign( $id, $link ) ), home_url( '/' ) );
	}

	/**
	 * What the adapter knows a link by.
	 *
	 * @param int    $post The post.
	 * @param string $link The link's id.
	 * @return array<string, mixed>
	 */
	private static function describe( int $post, string $link ): array {
		return compact( 'post', 'link' ) + array(
			'title'   => get_post( $post )->post_title,
			'expires' => gmdate( 'c', Preview_Tokens::end_of( $link ) ),
		);
	}
}

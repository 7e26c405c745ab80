<?php
/**
 * The REST namespaces that can be opened to agents.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

/**
 * The adapter derives abilities from the routes of each namespace that is switched on.
 */
final class Route_Namespaces {

	/**
	 * WordPress's own, the Abilities API, this plugin and MCP endpoints. Their routes would get round the switches.
	 */
	const RESERVED = '#^(wp|wp-(abilities|abilities-companion|block-editor|site-health|sync)|oembed|batch|mcp)(/|$)#i';

	/**
	 * An adapter names here the namespaces that its own config turns on.
	 */
	const HEADER = 'X-WP-Abilities-Routes';
	const OPTION = 'wp_abilities_companion_agent_routes';

	const PLAIN          = '#^\w[\w./-]{0,79}$#D';
	const MAX_REMEMBERED = 200;

	/**
	 * The plugins' namespaces, and those that are on although their plugin has gone, so that they can be switched off.
	 *
	 * @return string[]
	 */
	public static function all(): array {
		$found = array_merge( rest_get_server()->get_namespaces(), self::of_agents(), ( new Toggles() )->to_array()['routes'] );
		$all   = array_unique( preg_grep( self::RESERVED, array_map( 'strval', $found ), PREG_GREP_INVERT ) );
		natcasesort( $all );
		return array_values( $all );
	}

	/**
	 * The namespaces that agents have turned on in their own config.
	 *
	 * @return string[]
	 */
	public static function of_agents(): array {
		return array_filter( (array) get_option( self::OPTION, array() ), 'is_string' );
	}

	/**
	 * Remembers what an adapter has turned on, so that the settings page lists it. This turns nothing on.
	 *
	 * @param string $header The namespaces, with commas between them.
	 */
	public static function remember( string $header ): void {
		$named = preg_grep( self::PLAIN, wp_parse_list( $header ) );
		$new   = $named ? array_diff( $named, self::of_agents() ) : array();
		// Some plugins register a namespace only when it is asked for. Anyone who can sign up is not taken at their word.
		if ( $new && ! current_user_can( 'edit_posts' ) ) {
			$new = array_intersect( $new, self::all() );
		}
		if ( $new ) {
			update_option( self::OPTION, array_slice( array_unique( array_merge( self::of_agents(), $new ) ), 0, self::MAX_REMEMBERED ), false );
		}
	}

	/**
	 * The plugins that answer each route of a namespace. One plugin may add routes to another's namespace.
	 *
	 * @param string $name The namespace.
	 * @return array<string, string[]> Plugins by the route's regular expression.
	 */
	public static function plugins_by_route( string $name ): array {
		$server = rest_get_server();
		// Some plugins register a namespace only when it is asked for.
		if ( ! in_array( $name, $server->get_namespaces(), true ) && preg_match( self::PLAIN, $name ) ) {
			// These plugins listen to this filter. Dispatching could run a route whose path was given as a namespace.
			apply_filters( 'rest_pre_dispatch', null, $server, new \WP_REST_Request( 'OPTIONS', "/$name" ) ); // phpcs:ignore WordPress.NamingConventions.PrefixAllGlobals -- Core's filter.
		}
		$origins = new Origins();
		$found   = array_map(
			static fn( array $endpoints ): array => array_diff(
				array_map( array( $origins, 'of_callback' ), array_column( $endpoints, 'callback' ) ),
				array( Origins::CORE, Origins::OTHER )
			),
			$server->get_routes( $name )
		);
		// A route that one of WordPress's own controllers answers may belong to any plugin in the namespace.
		$all = array_unique( array_merge( array(), ...array_values( $found ) ) );
		return array_map( static fn( array $plugins ): array => array_values( $plugins ? $plugins : $all ), $found );
	}

	/**
	 * For each namespace that agents use, the routes whose plugin is switched off.
	 *
	 * @param Toggles $toggles The site's switches.
	 * @return array<string, object> Empty while every plugin is on.
	 */
	public static function switched_off( Toggles $toggles ): array {
		$stored = $toggles->to_array();
		if ( ! $stored['plugins'] ) {
			return array();
		}
		$off = array();
		foreach ( array_intersect( self::all(), array_merge( self::of_agents(), $stored['routes'] ) ) as $name ) {
			$off[ $name ] = (object) array_filter( self::plugins_by_route( $name ), static fn( array $plugins ): bool => (bool) array_intersect( $plugins, $stored['plugins'] ) );
		}
		return $off;
	}

	/**
	 * Whether a name has the form of one that the adapter derives from a namespace of this site.
	 *
	 * @param string $name      The name of an ability or a group.
	 * @param string $separator What follows the namespace: `/` in an ability's name, and `-` in a group's.
	 */
	public static function could_derive( string $name, string $separator ): bool {
		$slugs = implode( '|', array_map( array( self::class, 'slug' ), self::all() ) );
		return '' !== $slugs && preg_match( "#^($slugs)($separator\\S{0,200})?$#D", $name );
	}

	/**
	 * `wc/v3` gives `wc-v3`.
	 *
	 * @param string $name A namespace.
	 */
	private static function slug( string $name ): string {
		return trim( (string) preg_replace( '/[^a-z0-9]+/', '-', strtolower( $name ) ), '-' );
	}
}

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
	 * The plugins' namespaces, and those that are on although their plugin has gone, so that they can be switched off.
	 *
	 * @return string[]
	 */
	public static function all(): array {
		$found = array_merge( rest_get_server()->get_namespaces(), ( new Toggles() )->to_array()['routes'] );
		$all   = array_unique( preg_grep( self::RESERVED, array_map( 'strval', $found ), PREG_GREP_INVERT ) );
		natcasesort( $all );
		return array_values( $all );
	}
}

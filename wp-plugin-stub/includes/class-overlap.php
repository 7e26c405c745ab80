<?php
/**
 * Plugins' abilities that do the job of a built-in group.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

/**
 * Guesses from an ability's name which of the adapter's own groups works on the same things. The guess is only
 * shown to an administrator who has switched that group off.
 */
final class Overlap {

	/**
	 * By group, the nouns for what it works on. The first that matches decides, so `post comment` is a comment.
	 */
	const NOUNS = array(
		'wp-comments' => 'comment',
		'wp-menus'    => '(?<!admin )menu|navigation|nav',
		'wp-terms'    => '(?<!search |payment |attribute )term|(?<!ability |block |pattern )categor(?:y|ie)|(?<!meta |mail |form |html )tag',
		'wp-media'    => 'media|attachment|(?:upload|sideload|import) image',
		'wp-users'    => 'user|customer|member|account|role|capabilit(?:y|ie)|password|administrator',
		'wp-plugins'  => 'plugin',
		'wp-themes'   => 'theme|global style|(?<!mail |form )template|custom css|sidebar',
		'wp-settings' => 'option(?!s? page)|(?:site|general|reading|writing|discussion|permalink) setting|^settings|tagline|site title',
		'wp-content'  => 'post(?! type)|(?<!options )page|cpt|revision|draft|content$',
		'wp-health'   => 'site health',
	);

	/**
	 * The group whose job an ability does.
	 *
	 * @param string $name The ability's name.
	 * @return string Empty if there is none.
	 */
	public static function group_of( string $name ): string {
		$subject = Risk::subject( $name );
		foreach ( self::NOUNS as $group => $nouns ) {
			if ( preg_match( "~\\b(?:$nouns)s?\\b~", $subject ) ) {
				return $group;
			}
		}
		return '';
	}
}

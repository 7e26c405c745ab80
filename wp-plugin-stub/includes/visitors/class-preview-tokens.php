<?php
/**
 * The tokens that open a draft.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Visitors;

/**
 * A token is a link's id, which includes its expiry time, and a signature of that id and the post's id. So the database
 * holds no secret.
 *
 * A link that is shared is also listed in the post's meta, and ends when it is taken off that list. The token with
 * which an agent looks at a draft is not listed, so that looking writes nothing, and it lasts only minutes.
 */
final class Preview_Tokens {

	const META         = '_wp_abilities_companion_preview';
	const UNLISTED     = 'look';
	const LOOK_SECONDS = 120;

	/**
	 * Lists a new link that lasts a day, and gives its id.
	 *
	 * @param int $post The post.
	 */
	public static function share( int $post ): string {
		foreach ( array_filter( self::links( $post ), static fn( string $link ): bool => self::end_of( $link ) < time() ) as $expired ) {
			delete_post_meta( $post, self::META, $expired );
		}
		$link = bin2hex( random_bytes( 4 ) ) . '-' . ( time() + DAY_IN_SECONDS );
		add_post_meta( $post, self::META, $link );
		return $link;
	}

	/**
	 * The id of a link for one look.
	 */
	public static function look(): string {
		return self::UNLISTED . '-' . ( time() + self::LOOK_SECONDS );
	}

	/**
	 * The ids of a post's listed links.
	 *
	 * @param int $post The post.
	 * @return string[]
	 */
	public static function links( int $post ): array {
		return array_filter( (array) get_post_meta( $post, self::META ), 'is_string' );
	}

	/**
	 * When a link ends, as a timestamp.
	 *
	 * @param string $link Its id.
	 */
	public static function end_of( string $link ): int {
		return (int) ( explode( '-', $link )[1] ?? 0 );
	}

	/**
	 * The token of a link.
	 *
	 * @param int    $post The post.
	 * @param string $link The link's id.
	 */
	public static function sign( int $post, string $link ): string {
		return "$link-" . substr( hash_hmac( 'sha256', 'preview ' . get_current_blog_id() . " $post $link", wp_salt( 'nonce' ) ), 0, 32 );
	}

	/**
	 * Whether a token opens a post now.
	 *
	 * @param int    $post  The post.
	 * @param string $token As it came in the address.
	 */
	public static function opens( int $post, string $token ): bool {
		$link = implode( '-', array_slice( explode( '-', $token ), 0, 2 ) );
		if ( ! hash_equals( self::sign( $post, $link ), $token ) || self::end_of( $link ) < time() || 'trash' === get_post_status( $post ) ) {
			return false;
		}
		return 0 === strpos( $link, self::UNLISTED ) || ( 'private' !== get_post_status( $post ) && in_array( $link, self::links( $post ), true ) );
	}
}

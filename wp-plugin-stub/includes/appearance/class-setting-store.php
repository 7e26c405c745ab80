<?php
/**
 * Where a Customizer setting is stored.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Appearance;

use WP_Abilities_Companion\Packs\Packs;
use WP_Customize_Setting;
use stdClass;

/**
 * The Customizer cannot say whether a setting has a stored value, and cannot remove one. An exact undo needs both.
 */
final class Setting_Store {

	/**
	 * The setting's `value`, whether it `is_default`, and the `option` that holds it.
	 *
	 * @param WP_Customize_Setting $setting The setting.
	 * @return array<string, mixed>
	 */
	public static function read( WP_Customize_Setting $setting ): array {
		list( 'base' => $base, 'keys' => $keys ) = $setting->id_data();
		if ( ! self::is_plain( $setting ) ) {
			return array( 'value' => $setting->value() );
		}
		$none   = new stdClass();
		$root   = 'option' === $setting->type ? get_option( $base, $none ) : ( get_theme_mods()[ $base ] ?? $none );
		$stored = $keys ? _wp_array_get( $root, $keys, $none ) : $root;
		return array(
			// The manager keeps its own copy of an option with several settings, which a removal does not reach.
			'value'      => $keys ? ( $none === $stored ? $setting->default : $stored ) : $setting->value(),
			'is_default' => $none === $stored,
			'option'     => 'option' === $setting->type ? $base : null,
		);
	}

	/**
	 * Removes the stored value. A site setting has no default to go back to, so it stays.
	 *
	 * @param WP_Customize_Setting $setting The setting.
	 */
	public static function remove( WP_Customize_Setting $setting ): void {
		list( 'base' => $base, 'keys' => $keys ) = $setting->id_data();
		$is_option                               = 'option' === $setting->type;
		if ( ! self::is_plain( $setting ) || ( $is_option && self::is_core_option( $setting ) ) ) {
			return;
		}
		if ( ! $keys ) {
			$is_option ? delete_option( $base ) : remove_theme_mod( $base );
			return;
		}
		$root = self::without( $is_option ? get_option( $base ) : get_theme_mod( $base ), $keys );
		$is_option ? update_option( $base, $root ) : set_theme_mod( $base, $root );
	}

	/**
	 * Whether a setting is one of WordPress's own options, whoever has put it in the Customizer.
	 *
	 * @param WP_Customize_Setting $setting The setting.
	 */
	public static function is_core_option( WP_Customize_Setting $setting ): bool {
		global $wpdb;
		return Packs::covers( 'unsearched', $wpdb->options, array( 'option_name' => $setting->id_data()['base'] ) );
	}

	/**
	 * Whether the setting is stored as an option or a theme mod, with no class that does it in another way.
	 *
	 * @param WP_Customize_Setting $setting The setting.
	 */
	private static function is_plain( WP_Customize_Setting $setting ): bool {
		return in_array( $setting->type, array( 'option', 'theme_mod' ), true ) && WP_Customize_Setting::class === ( new \ReflectionMethod( $setting, 'value' ) )->class;
	}

	/**
	 * An array without one of its nested members.
	 *
	 * @param mixed    $root The array.
	 * @param string[] $keys The keys that lead to the member.
	 * @return mixed
	 */
	private static function without( $root, array $keys ) {
		$key = array_shift( $keys );
		if ( is_array( $root ) && $keys && isset( $root[ $key ] ) ) {
			$root[ $key ] = self::without( $root[ $key ], $keys );
		} elseif ( is_array( $root ) && ! $keys ) {
			unset( $root[ $key ] );
		}
		return $root;
	}
}

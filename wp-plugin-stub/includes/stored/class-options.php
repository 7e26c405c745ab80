<?php
/**
 * The stored text of options.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Stored;

use WP_Abilities_Companion\Toggles;

/**
 * The active theme's mods and options, the widgets that the REST API cannot edit, and plugins' options.
 */
final class Options extends Source {

	/**
	 * The table to search.
	 *
	 * @return list<array<string, mixed>>
	 */
	public function scans(): array {
		global $wpdb;
		return array(
			array(
				'table'   => $wpdb->options,
				'key'     => 'option_id',
				'owner'   => 'option_name',
				'columns' => array( 'option_value' ),
			),
		);
	}

	/**
	 * Describes an option.
	 *
	 * @param string $id Its name.
	 * @return array<string, mixed>|null
	 */
	public function describe( string $id ): ?array {
		$place = self::row( $id ) ? self::place_of( $id ) : null;
		return $place ? compact( 'id', 'place' ) + array( 'title' => '' ) : null;
	}

	/**
	 * The option's value.
	 *
	 * @param string $id Its name.
	 * @return Cell[]
	 */
	public function cells( string $id ): array {
		global $wpdb;
		$row = self::row( $id );
		return array( new Cell( $wpdb->options, 'option_value', array( 'option_id' => $row->option_id ), array( 'option', $id ), $row->option_value ) );
	}

	/**
	 * The option with its strings. Of widgets, only those that are in a widget area.
	 *
	 * @param string $id Its name.
	 * @return array<string, mixed>|null
	 */
	public function read( string $id ): ?array {
		$item = parent::read( $id );
		if ( 'widgets' === ( $item['place'] ?? null ) ) {
			$areas          = array_diff_key( wp_get_sidebars_widgets(), array( 'wp_inactive_widgets' => true ) );
			$shown          = array_merge( array(), ...array_values( array_filter( $areas, 'is_array' ) ) );
			$is_shown       = static fn( string $field ): bool => in_array( substr( $id, strlen( 'widget_' ) ) . '-' . ( explode( '.', $field )[2] ?? '' ), $shown, true );
			$item['fields'] = array_filter( $item['fields'], $is_shown, ARRAY_FILTER_USE_KEY );
		}
		return $item;
	}

	/**
	 * Clears the option's caches.
	 *
	 * @param string $id      Its name.
	 * @param Cell[] $changed The values that were written.
	 */
	public function refresh( string $id, array $changed ): void {
		wp_cache_delete( $id, 'options' );
		wp_cache_delete( 'alloptions', 'options' );
	}

	/**
	 * The option's row. MySQL ignores case and trailing spaces in a name, so the name is compared again.
	 *
	 * @param string $name Its name.
	 */
	private static function row( string $name ): ?object {
		global $wpdb;
		$row = $wpdb->get_row( $wpdb->prepare( "SELECT option_id, option_name, option_value FROM $wpdb->options WHERE option_name = %s", $name ) );
		return $row && $row->option_name === $name ? $row : null;
	}

	/**
	 * Which kind of option it is: `theme`, `widgets` or `option`. Null if it is never read.
	 *
	 * @param string $name Its name.
	 */
	private static function place_of( string $name ): ?string {
		global $wpdb, $wp_widget_factory;
		$off = ( new Toggles() )->to_array()['plugins'];
		if ( str_starts_with( $name, 'theme_mods_' ) ) {
			return 'theme_mods_' . get_stylesheet() === $name ? 'theme' : null;
		}
		if ( Exclusions::hides_row( $wpdb->options, 'option_name', $name ) || self::is_named_after( $name, $off ) ) {
			return null;
		}
		if ( str_starts_with( $name, 'widget_' ) ) {
			$widget = $wp_widget_factory->get_widget_object( substr( $name, strlen( 'widget_' ) ) );
			return $widget && empty( $widget->widget_options['show_instance_in_rest'] ) ? 'widgets' : null;
		}
		// A plugin such as "astra-sites" is named after a theme too.
		$is_themes = self::is_named_after( $name, array( get_stylesheet(), get_template() ) )
			&& ! self::is_named_after( $name, array_map( 'dirname', (array) get_option( 'active_plugins' ) ) );
		return $is_themes ? 'theme' : 'option';
	}

	/**
	 * Whether an option's name starts with the folder of one of these plugins or themes.
	 *
	 * @param string   $name    The option's name.
	 * @param string[] $folders The folders.
	 */
	private static function is_named_after( string $name, array $folders ): bool {
		$words = static fn( string $text ): string => strtr( strtolower( $text ), '-', '_' ) . '_';
		return (bool) array_filter( $folders, static fn( string $folder ): bool => str_starts_with( $words( $name ), $words( (string) preg_replace( '/^.*:|-lite$/', '', $folder ) ) ) );
	}
}

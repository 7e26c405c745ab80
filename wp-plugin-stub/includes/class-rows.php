<?php
/**
 * The table of the settings page.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use WP_Ability;

/**
 * Prints a row for each ability, under its group: the site's, the built-in ones, and those derived from routes.
 */
final class Rows {

	/**
	 * A rule of thumb for JSON.
	 */
	const BYTES_PER_TOKEN = 4;

	/**
	 * What an ability that only the adapter has does not say.
	 */
	const DEFAULTS = array(
		'plugin'  => '',
		'risk'    => '',
		'offered' => true,
		'in_rest' => true,
	);

	/**
	 * Prints the built-in abilities.
	 */
	public static function print_built_in(): void {
		$rows = array_map( static fn( array $row ): array => array( 'like' => $row['group'] ) + $row, Built_Ins::abilities() );
		self::print_groups( $rows, Built_Ins::groups(), 'built-in' );
	}

	/**
	 * Prints the abilities that are registered with WordPress.
	 *
	 * @param Inventory $inventory The site's abilities.
	 */
	public static function print_registered( Inventory $inventory ): void {
		$rows = array_map( static fn( WP_Ability $ability ): array => self::row( $ability, $inventory->entry( $ability ) ), wp_get_abilities() );
		self::print_groups( $rows, array_map( static fn( $category ): string => $category->get_label(), wp_get_ability_categories() ), 'registered' );
	}

	/**
	 * Prints the abilities that the page's script has derived from routes.
	 *
	 * @param array<string, mixed> $derived Their `groups` and `abilities`.
	 */
	public static function print_derived( array $derived ): void {
		$rows    = $derived['abilities'] ?? array();
		$plugins = array();
		foreach ( array_unique( array_column( $rows, 'namespace' ) ) as $name ) {
			$plugins += Route_Namespaces::plugins_by_route( (string) $name );
		}
		$rows = array_map( static fn( array $row ): array => array( 'plugin' => $plugins[ $row['pattern'] ?? '' ][0] ?? '' ) + $row, $rows );
		self::print_groups( $rows, $derived['groups'] ?? array(), 'derived' );
	}

	/**
	 * Prints rows by group.
	 *
	 * @param array<array<string, mixed>> $rows   The rows.
	 * @param array<string, string>       $labels The groups' labels, by slug.
	 * @param string                      $source Where the abilities come from.
	 */
	private static function print_groups( array $rows, array $labels, string $source ): void {
		$groups = array();
		foreach ( $rows as $row ) {
			$slug                      = $row['group'];
			$groups[ $slug ]['label']  = $labels[ $slug ] ?? $slug;
			$groups[ $slug ]['rows'][] = $row + self::DEFAULTS + array( 'like' => Overlap::group_of( $row['name'] ) );
		}
		uasort( $groups, static fn( array $a, array $b ): int => strnatcasecmp( $a['label'], $b['label'] ) );
		foreach ( $groups as $slug => $group ) {
			load_template( dirname( PLUGIN_FILE ) . '/views/group.php', false, compact( 'slug', 'source' ) + $group );
		}
	}

	/**
	 * The row of a registered ability. Its tokens are what it costs a model as a tool of its own.
	 *
	 * @param WP_Ability $ability The ability.
	 * @param Entry      $entry   What the toggles know of it.
	 * @return array<string, mixed>
	 */
	private static function row( WP_Ability $ability, Entry $entry ): array {
		$tool = array( $entry->name, $ability->get_description(), $ability->get_input_schema() );
		$risk = Effect::WRITE === $entry->effect() ? Risk::of( ...$tool ) : null;
		return array(
			'name'        => $entry->name,
			'label'       => $ability->get_label(),
			'description' => $ability->get_description(),
			'group'       => $entry->group,
			'plugin'      => $entry->plugin,
			'effect'      => $risk ? Effect::DESTRUCTIVE : $entry->effect(),
			'risk'        => (string) $risk,
			'offered'     => $entry->is_offered(),
			'in_rest'     => $entry->is_in_rest(),
			'tokens'      => (int) ceil( strlen( (string) wp_json_encode( $tool, JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES ) ) / self::BYTES_PER_TOKEN ),
		);
	}
}

<?php
/**
 * One ability.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

/**
 * What the toggles need to know about an ability.
 */
final class Entry {

	/**
	 * The ability's name.
	 *
	 * @var string
	 */
	public string $name;

	/**
	 * Its category.
	 *
	 * @var string
	 */
	public string $group;

	/**
	 * Who registered it, as Origins names them.
	 *
	 * @var string
	 */
	public string $plugin;

	/**
	 * Its meta.
	 *
	 * @var array<string, mixed>
	 */
	private array $meta;

	/**
	 * Constructor.
	 *
	 * @param string               $name   The ability's name.
	 * @param string               $group  Its category.
	 * @param string               $plugin Who registered it.
	 * @param array<string, mixed> $meta   Its meta.
	 */
	public function __construct( string $name, string $group, string $plugin, array $meta ) {
		$this->name   = $name;
		$this->group  = $group;
		$this->plugin = $plugin;
		$this->meta   = $meta;
	}

	/**
	 * One of Effect's constants, from the name and the annotations alone. Risk can make a write destructive.
	 */
	public function effect(): string {
		return Effect::of( $this->name, (array) ( $this->meta['annotations'] ?? array() ) );
	}

	/**
	 * Whether core's REST API serves it.
	 */
	public function is_in_rest(): bool {
		return ! empty( $this->meta['show_in_rest'] );
	}

	/**
	 * Whether its author offers it to agents.
	 */
	public function is_offered(): bool {
		$for_mcp = Effect::flag( ( (array) ( $this->meta['mcp'] ?? array() ) )['public'] ?? null );
		return $for_mcp ?? ( $this->is_in_rest() || Effect::flag( $this->meta['public'] ?? null ) );
	}

	/**
	 * Whether this plugin's routes admit that it exists.
	 *
	 * @param Toggles $toggles The site's toggles.
	 */
	public function is_reachable( Toggles $toggles ): bool {
		return $this->is_in_rest() || $this->is_offered() || $toggles->exposes( $this->name );
	}
}

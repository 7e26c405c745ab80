<?php
/**
 * One call of a permission callback.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

/**
 * What a permission callback did with one input.
 */
final class Trial {

	/**
	 * Whether it returned true.
	 *
	 * @var bool
	 */
	public bool $permitted = false;

	/**
	 * Whether it threw, or warned on its way to a refusal, so that its answer proves nothing.
	 *
	 * @var bool
	 */
	public bool $failed = false;

	/**
	 * Whether it asked for a capability on an object, or looked in the database for a value of the input.
	 *
	 * @var bool
	 */
	public bool $saw_object = false;

	/**
	 * The capabilities that it asked for, in order.
	 *
	 * @var mixed[]
	 */
	public array $capabilities = array();
}

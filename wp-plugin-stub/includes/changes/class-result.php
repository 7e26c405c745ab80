<?php
/**
 * How the undo of one step ended.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Changes;

use WP_Abilities_Companion\Recordings\Row_Change;

/**
 * A step is `restored`, `left` as it is for a reason, or its undo has `failed`.
 */
final class Result {

	public string $status;
	public ?string $reason;

	/** @var string[] What a restored step does not put back. */
	public array $notes = array();

	/**
	 * Those of the notes that name data which is not put back, such as a password.
	 *
	 * @var string[]
	 */
	public array $stays = array();

	/** @var Row_Change[] The rows that were written. */
	public array $writes = array();

	/**
	 * Constructor.
	 *
	 * @param string  $status `restored`, `left` or `failed`.
	 * @param ?string $reason Why it was not restored.
	 */
	public function __construct( string $status, ?string $reason = null ) {
		$this->status = $status;
		$this->reason = $reason;
	}

	/**
	 * What the adapter is told.
	 *
	 * @return array<string, mixed>
	 */
	public function for_adapter(): array {
		return array_filter(
			array(
				'status' => $this->status,
				'reason' => $this->reason,
				'notes'  => $this->notes,
				'stays'  => $this->stays,
			)
		);
	}
}

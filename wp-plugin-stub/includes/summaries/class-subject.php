<?php
/**
 * A thing that an owner would name.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Summaries;

/**
 * A post, a product, a setting or the like. Rows that belong to nothing we know have their table as their subject.
 */
final class Subject {

	/** `post`, `term`, `user`, `comment`, `option`, `rows`, or a pack's kind for a record in a table of its own. */
	public string $kind;

	/** The narrower kind, such as a post's type or its kind in a pack. */
	public string $type;

	/** @var int|string */
	public $id;

	public string $title = '';

	/** The owner's words for one and for several. */
	public string $one;
	public string $many;

	/** The title of the record that it belongs to, such as a variation's product. */
	public string $parent = '';

	/** Whether deleting it destroys data. */
	public bool $is_record = true;

	/** Identifies the subject's own row, as Table::id_of() does. */
	public string $row_id = '';

	/**
	 * The subject in a sentence, such as `product "Rope"`.
	 */
	public function name(): string {
		if ( 'rows' === $this->kind ) {
			/* translators: %s: the name of a database table. */
			return sprintf( __( 'a row in %s', 'wp-abilities-companion' ), $this->title );
		}
		return '' === $this->title ? "$this->one $this->id" : "$this->one \"$this->title\"";
	}
}

<?php
/**
 * The values that a change replaced.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\History;

use RuntimeException;
use WP_Abilities_Companion\Changes\Change;
use WP_Abilities_Companion\Changes\Value_Merge;
use WP_Abilities_Companion\Recordings\Credentials;
use WP_Abilities_Companion\Recordings\Row_Change;
use WP_Abilities_Companion\Summaries\Fields;
use WP_Abilities_Companion\Summaries\Secrets;
use WP_Abilities_Companion\Summaries\Subjects;

/**
 * Lists a change's fields with their values before and after, leaving out each value that could be a secret.
 */
final class Details {

	const MAX_DEPTH = 12;

	/** Every new post has these, so they say nothing about it. */
	const ROUTINE = array( 'post_author', 'post_date', 'post_name', 'post_parent', 'comment_status' );

	/** @var array<int, array{thing: string, field: string, is_named: bool, values: ?array{string, string}}> Null values are not to be shown. */
	public array $fields = array();

	/** Whether the change has more fields than these. */
	public bool $has_more = false;

	private int $limit;

	/**
	 * The few fields that a list has room for. If some have a label, such as "title", only those are kept.
	 *
	 * @param Change $change The change.
	 */
	public static function in_brief( Change $change ): self {
		$details           = new self( $change, 3, 200 * KB_IN_BYTES );
		$named             = wp_list_filter( $details->fields, array( 'is_named' => true ) ) ?: $details->fields;
		$details->has_more = $details->has_more || $named !== $details->fields;
		$details->fields   = $named;
		return $details;
	}

	/**
	 * All fields, within what one page can show.
	 *
	 * @param Change $change The change.
	 */
	public static function in_full( Change $change ): self {
		return new self( $change, 300, 16 * MB_IN_BYTES );
	}

	/**
	 * Constructor.
	 *
	 * @param Change $change    The change.
	 * @param int    $limit     The most fields to list.
	 * @param int    $max_bytes The most stored bytes to read.
	 */
	private function __construct( Change $change, int $limit, int $max_bytes ) {
		$this->limit = $limit;
		foreach ( $change->changed_steps() as $step ) {
			$max_bytes -= array_sum( array_column( $step->requests, 'bytes' ) );
			if ( $max_bytes < 0 || count( $this->fields ) > $limit ) {
				$this->has_more = true;
				break;
			}
			try {
				$this->add_rows( $step->changed_rows() );
			} catch ( RuntimeException $error ) {
				// The step is still running, or its rows were not kept. Its status says so.
				continue;
			}
		}
		$shown          = array_filter( $this->fields, static fn( array $field ): bool => (bool) $field['values'] );
		$this->has_more = $this->has_more || count( $this->fields ) > $limit;
		$this->fields   = array_slice( wp_list_filter( $shown, array( 'is_named' => true ) ) + $shown + $this->fields, 0, $limit );
	}

	/**
	 * Adds the fields of one step.
	 *
	 * @param Row_Change[] $rows Its rows.
	 */
	private function add_rows( array $rows ): void {
		$subjects = new Subjects( $rows );
		$whole    = array();
		foreach ( $rows as $row ) {
			$whole[ $row->id() ] = ! $row->is_update();
		}
		foreach ( $rows as $row ) {
			$subject = $row->main_columns() ? $subjects->of( $row->table, $row->row() ) : null;
			foreach ( $subject ? Fields::of( $row ) : array() as $name => list( $before, $after ) ) {
				// Of a record that was created or deleted, only the filled-in fields that an owner knows are of interest.
				$is_whole = $subject->is_record && ! empty( $whole[ $subject->row_id ] );
				if ( ! $is_whole || ( ( $before || $after ) && Fields::label( $row->table, $name ) && ! in_array( $name, self::ROUTINE, true ) ) ) {
					$this->add( $subject->name(), $row, array( $name ), $before, $after );
				}
			}
		}
	}

	/**
	 * Adds one field or, if its value has keys, each key that differs.
	 *
	 * @param string            $thing  What the row belongs to.
	 * @param Row_Change        $row    The row.
	 * @param array<string|int> $path   The field's name, then the keys inside it.
	 * @param mixed             $before The value before.
	 * @param mixed             $after  The value after.
	 */
	private function add( string $thing, Row_Change $row, array $path, $before, $after ): void {
		// Reading on a little past the limit lets values that can be shown come before those that cannot.
		if ( count( $this->fields ) > $this->limit + 50 || serialize( $before ) === serialize( $after ) ) {
			return;
		}
		$decode = static fn( $value ) => is_string( $value ) ? Value_Merge::decode( $value ) ?? $value : $value;
		$sides  = array_map( $decode, array( $before, $after ) );
		$nested = array_filter( $sides, static fn( $side ): bool => is_array( $side ) || is_object( $side ) );
		if ( $nested && count( $path ) < self::MAX_DEPTH ) {
			list( $old, $new ) = array_map( static fn( $side ): array => is_scalar( $side ) ? array() : (array) $side, $sides );
			foreach ( array_keys( $old + $new ) as $key ) {
				$this->add( $thing, $row, array( ...$path, $key ), $old[ $key ] ?? null, $new[ $key ] ?? null );
			}
			return;
		}

		$name   = implode( '.', $path );
		$label  = Fields::label( $row->table, $name );
		$values = $nested ? null : array_map( static fn( $side ): string => is_bool( $side ) ? ( $side ? 'yes' : 'no' ) : (string) $side, $sides );
		if ( $values && $values[0] === $values[1] ) {
			return;
		}
		$is_safe        = static fn( string $value ): bool => ! Credentials::is_withheld( $value ) && ( ( $label && self::is_text( $row, $name ) ) || Secrets::is_ordinary( $name, $value ) );
		$this->fields[] = array(
			'thing'  => $thing,
			'field'  => $label ?? Secrets::mask( $name, 80 ),
			'is_named' => (bool) $label,
			'values' => $values && array_filter( $values, $is_safe ) === $values ? $values : null,
		);
	}

	/**
	 * Whether a field that a pack names holds what its name says. Plugins also keep their settings as the content of hidden posts.
	 *
	 * @param Row_Change $row  The row.
	 * @param string     $name The field's name.
	 */
	private static function is_text( Row_Change $row, string $name ): bool {
		$type = in_array( $name, array( 'post_content', 'post_excerpt' ), true ) ? $row->row()['post_type'] : 'post';
		return is_post_type_viewable( $type ) || in_array( $type, array( 'wp_block', 'wp_template', 'wp_template_part', 'wp_navigation', 'custom_css' ), true );
	}
}

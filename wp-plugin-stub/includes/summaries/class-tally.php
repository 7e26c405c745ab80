<?php
/**
 * Counts what was done to which things.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Summaries;

use WP_Abilities_Companion\Packs\Packs;
use WP_Abilities_Companion\Recordings\Row_Change;
use WP_Abilities_Companion\Recordings\Row_Log;

/**
 * Turns rows into groups. A group is one sentence: a verb, and the things of one type that it applies to.
 */
final class Tally {

	/** If several verbs apply to one thing, the first of these is used. */
	const VERBS = array( 'deleted', 'created', 'restored', 'trashed', 'changed', 'saved' );

	/**
	 * `titles` has the things by id, `rows` counts those without an id (-1 if unknown), and `fields` says of each
	 * field's name whether it is an owner's word.
	 *
	 * @var array<string, array{verb: string, type: string, one: string, many: string, parent: string, table: string, destroys: bool, titles: array, rows: int, fields: array}>
	 */
	public array $groups = array();

	/** @var array<string, array{kind: string, id: int|string, title: string, created: bool}> */
	public array $targets = array();

	/**
	 * Constructor.
	 *
	 * @param Row_Change[] $changes The rows.
	 * @param Row_Log      $log     The log, for the writes whose rows are not known.
	 */
	public function __construct( array $changes, Row_Log $log ) {
		// A save that changed only incidental values, such as the time of the last edit, is named if there is nothing else.
		$main     = array_filter( $changes, static fn( Row_Change $change ): bool => (bool) $change->main_columns() );
		$subjects = new Subjects( $changes );
		$things   = array();
		foreach ( $main ?: $changes as $change ) {
			$subject = $subjects->of( $change->table, $change->row() );
			if ( ! $subject || ( ! $main && ! $change->is_update() ) ) {
				continue;
			}
			$verb = $main ? self::verb( $change, $subject, $log->is_undo ) : 'saved';
			if ( 'rows' === $subject->kind ) {
				$this->add( $verb, $subject, array( 'rows' => 1 ) );
				continue;
			}
			$key            = "$subject->kind:$subject->id";
			$things[ $key ] = array(
				'subject' => $subject,
				'verb'    => current( array_intersect( self::VERBS, array( $verb, $things[ $key ]['verb'] ?? $verb ) ) ),
				'fields'  => ( $things[ $key ]['fields'] ?? array() ) + ( $subject->is_record ? self::fields( $change ) : array() ),
			);
		}
		foreach ( $things as $key => list( 'subject' => $subject, 'verb' => $verb, 'fields' => $fields ) ) {
			$titles = array( $subject->id => $subject->title );
			$fields = 'changed' === $verb ? array_slice( array_filter( $fields ) ?: $fields, 0, 20, true ) : array();
			$this->add( $verb, $subject, compact( 'titles', 'fields' ) );
			$this->targets[ $key ] = array(
				'kind'    => $subject->kind,
				'id'      => $subject->id,
				'title'   => $subject->title,
				'created' => 'created' === $verb && $subject->is_record,
			);
		}
		foreach ( $log->gaps as $gap ) {
			$subject            = Subjects::rows_of( $gap['table'] );
			$subject->is_record = (bool) Packs::for_table( 'records', $gap['table'] );
			$this->add( $gap['deletes'] ? 'deleted' : 'changed', $subject, array( 'rows' => $gap['rows'] ?? -1 ) );
		}
	}

	/**
	 * Joins two groups that have the same key.
	 *
	 * @param array<string, mixed> $group One group.
	 * @param array<string, mixed> $other The other.
	 * @return array<string, mixed>
	 */
	public static function merge( array $group, array $other ): array {
		$group['titles']  += $other['titles'];
		$group['fields']  += $other['fields'];
		$group['rows']     = min( $group['rows'], $other['rows'] ) < 0 ? -1 : $group['rows'] + $other['rows'];
		$group['destroys'] = $group['destroys'] || $other['destroys'];
		return $group;
	}

	/**
	 * Adds to a group.
	 *
	 * @param string               $verb    What was done.
	 * @param Subject              $subject To what.
	 * @param array<string, mixed> $parts   The titles and fields, or the number of rows.
	 */
	private function add( string $verb, Subject $subject, array $parts ): void {
		$group = $parts + array(
			'verb'     => $verb,
			'type'     => $subject->type,
			'one'      => $subject->one,
			'many'     => $subject->many,
			'parent'   => $subject->parent,
			'table'    => 'rows' === $subject->kind ? $subject->title : '',
			'destroys' => 'deleted' === $verb && $subject->is_record,
			'titles'   => array(),
			'rows'     => 0,
			'fields'   => array(),
		);
		$key   = "$verb $subject->type $subject->parent {$group['table']}";

		$this->groups[ $key ] = isset( $this->groups[ $key ] ) ? self::merge( $this->groups[ $key ], $group ) : $group;
	}

	/**
	 * What a row's change means for its subject.
	 *
	 * @param Row_Change $change  The row.
	 * @param Subject    $subject What it belongs to.
	 * @param bool       $is_undo Whether an undo changed it.
	 */
	private static function verb( Row_Change $change, Subject $subject, bool $is_undo ): string {
		if ( 'rows' !== $subject->kind && $subject->row_id !== $change->id() ) {
			return 'changed';
		}
		if ( ! $change->after ) {
			return 'deleted';
		}
		if ( ! $change->before && 'option' !== $subject->kind ) {
			return $is_undo ? 'restored' : 'created';
		}
		$status = array_intersect( array( 'post_status', 'comment_approved', 'status' ), $change->columns() );
		return $status && $subject->is_record && 'trash' === $change->after[ current( $status ) ] ? 'trashed' : 'changed';
	}

	/**
	 * The names of a row's fields.
	 *
	 * @param Row_Change $change The row.
	 * @return array<string, bool> For each name, whether an owner would know it. Names that start with `_` are internal.
	 */
	private static function fields( Row_Change $change ): array {
		$names   = array();
		$is_meta = isset( $change->row()['meta_key'] );
		foreach ( array_map( 'strval', array_keys( Fields::of( $change ) ) ) as $name ) {
			$label = Fields::label( $change->table, $name );

			$names[ $label ?? Secrets::mask( $name, 40 ) ] = $label || ( $is_meta && ! str_starts_with( $name, '_' ) );
		}
		return $names;
	}
}

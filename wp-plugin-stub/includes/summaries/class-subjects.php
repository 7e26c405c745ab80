<?php
/**
 * Finds what a row belongs to.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Summaries;

use Closure;
use WP_Abilities_Companion\Packs\Links;
use WP_Abilities_Companion\Packs\Packs;
use WP_Abilities_Companion\Recordings\Row_Change;
use WP_Abilities_Companion\Sql\Table;

/**
 * Follows the packs' `part-of` links from a row up to a record, as from a custom field to its post.
 */
final class Subjects {

	const TITLE_BYTES = 60;

	/** @var array<string, array<string, ?string>|null> Rows by Table::id_of(), with long values cut. Null for one that does not exist. */
	private array $rows = array();

	/** @var array<string, string> The taxonomy of each term in the changes, which may no longer exist. */
	private array $taxonomies = array();

	/** @var array<string, Subject> By the id of their own row. */
	private array $subjects = array();

	/**
	 * Constructor.
	 *
	 * @param Row_Change[] $changes The changes to be described. Deleted rows can be found only here.
	 */
	public function __construct( array $changes ) {
		$wanted = array();
		foreach ( $changes as $change ) {
			$row                         = $change->row();
			$this->rows[ $change->id() ] = $row;
			if ( 'term_taxonomy' === Table::short_name( $change->table ) ) {
				$this->taxonomies[ $row['term_id'] ] = $row['taxonomy'];
			}
			foreach ( $change->main_columns() ? self::owner_links( $change->table, $row ) : array() as $link ) {
				$wanted[ $link['to'] ][ $row[ $link['column'] ] ] = $row[ $link['column'] ];
			}
		}
		foreach ( $wanted as $table => $ids ) {
			$this->load( $table, $ids );
		}
	}

	/**
	 * The subject of a row, or null if it is part of something incidental, such as a revision.
	 *
	 * @param string                 $table The row's table.
	 * @param array<string, ?string> $row   The row.
	 */
	public function of( string $table, array $row ): ?Subject {
		$records = Packs::for_row( 'records', $table, $row );
		if ( $records ) {
			return $this->subjects[ Table::named( $table )->id_of( $row ) ] ??= $this->record( Table::named( $table ), $row, $records );
		}
		foreach ( self::owner_links( $table, $row ) as $link ) {
			$owner = $this->row( $link['to'], $row[ $link['column'] ] );
			if ( $owner && Links::holds_for( $link, $table, $row, Closure::fromCallable( array( $this, 'row' ) ) ) ) {
				return Packs::covers( 'incidental', $link['to'], $owner ) ? null : $this->of( $link['to'], $owner );
			}
		}

		$subject            = new Subject();
		$subject->is_record = false;
		if ( 'options' === Table::short_name( $table ) ) {
			$subject->kind   = 'option';
			$subject->id     = Secrets::mask( $row['option_name'], 191 );
			$subject->title  = Fields::label( $table, $row['option_name'] ) ?? Secrets::mask( $row['option_name'], self::TITLE_BYTES );
			$subject->one    = __( 'setting', 'wp-abilities-companion' );
			$subject->many   = __( 'settings', 'wp-abilities-companion' );
			$subject->row_id = Table::named( $table )->id_of( $row );
		} else {
			$subject = self::rows_of( $table );
		}
		$subject->type = $subject->kind;
		return $subject;
	}

	/**
	 * The subject for rows of which we know only the table.
	 *
	 * @param string $table The table's full name.
	 */
	public static function rows_of( string $table ): Subject {
		$subject            = new Subject();
		$subject->kind      = 'rows';
		$subject->type      = 'rows';
		$subject->id        = Table::short_name( $table );
		$subject->title     = Secrets::mask( $subject->id, self::TITLE_BYTES );
		$subject->one       = __( 'row', 'wp-abilities-companion' );
		$subject->many      = __( 'rows', 'wp-abilities-companion' );
		$subject->is_record = false;
		return $subject;
	}

	/**
	 * Describes a record.
	 *
	 * @param Table                            $table   Its table.
	 * @param array<string, ?string>           $row     Its row.
	 * @param array<int, array<string, mixed>> $records The packs' entries that match it. WordPress's own comes last.
	 */
	private function record( Table $table, array $row, array $records ): Subject {
		$record          = $records[0];
		$id              = (string) current( $table->key_of( $row ) );
		$subject         = new Subject();
		$subject->kind   = end( $records )['kind'];
		$subject->type   = $record['kind'];
		$subject->id     = is_numeric( $id ) ? (int) $id : Secrets::mask( $id, self::TITLE_BYTES );
		$subject->title  = self::title( $row[ $record['title'] ?? '' ] ?? '' );
		$subject->one    = $record['one'];
		$subject->many   = $record['many'];
		$subject->row_id = $table->id_of( $row );

		$type = null;
		if ( 'post' === $record['kind'] ) {
			$subject->type = $row['post_type'];
			$type          = get_post_type_object( $subject->type );
		} elseif ( 'term' === $record['kind'] ) {
			$subject->type = $this->taxonomies[ $id ] ?? get_term( (int) $id )->taxonomy ?? 'term';
			$type          = get_taxonomy( $subject->type );
		}
		if ( $type ) {
			// "Event Venues" becomes "event venues", and "FAQs" stays.
			$lower         = static fn( string $label ): string => preg_replace_callback( '/\b[A-Z](?=[a-z])/', static fn( array $letter ): string => strtolower( $letter[0] ), self::title( $label ) );
			$subject->one  = $lower( (string) $type->labels->singular_name );
			$subject->many = $lower( (string) $type->labels->name );
		}
		if ( ! empty( $row[ $record['parent'] ?? '' ] ) ) {
			$subject->parent = self::title( $this->row( $table->name, $row[ $record['parent'] ] )[ $record['title'] ?? '' ] ?? '' );
		}
		return $subject;
	}

	/**
	 * A stored title as plain text.
	 *
	 * @param string $stored The title. WordPress stores `&` in a title as `&amp;`.
	 */
	private static function title( string $stored ): string {
		return Secrets::mask( str_replace( '&amp;', '&', $stored ), self::TITLE_BYTES );
	}

	/**
	 * The links from a row to what it may be a part of.
	 *
	 * @param string                 $table The row's table.
	 * @param array<string, ?string> $row   The row.
	 * @return array<int, array<string, mixed>>
	 */
	private static function owner_links( string $table, array $row ): array {
		return wp_list_filter( Links::from( $table, $row ), array( 'relation' => 'part-of' ) );
	}

	/**
	 * One row, by its id.
	 *
	 * @param string $table The table's full name.
	 * @param string $id    The id.
	 * @return array<string, ?string>|null
	 */
	private function row( string $table, string $id ): ?array {
		$this->load( $table, array( $id ) );
		return $this->rows[ "$table:" . rawurlencode( $id ) ];
	}

	/**
	 * Reads the rows that are not known yet.
	 *
	 * @param string   $table The table's full name.
	 * @param string[] $ids   Their ids.
	 */
	private function load( string $table, array $ids ): void {
		$ids = array_filter( $ids, fn( string $id ): bool => ! array_key_exists( "$table:" . rawurlencode( $id ), $this->rows ) );
		foreach ( array_chunk( $ids, 50 ) as $chunk ) {
			$found = Links::exists( $table ) ? Table::named( $table )->find_by_id( $chunk ) : array();
			$cut   = static fn( ?string $value ): ?string => null === $value ? null : substr( $value, 0, Row_Change::SHORT_BYTES );
			foreach ( $chunk as $id ) {
				$key                = "$table:" . rawurlencode( $id );
				$this->rows[ $key ] = isset( $found[ $key ] ) ? array_map( $cut, $found[ $key ] ) : null;
			}
		}
	}
}

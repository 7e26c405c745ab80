<?php
/**
 * A reason not to undo.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Changes;

use Exception;
use WP_Abilities_Companion\Recordings\Row_Change;
use WP_Abilities_Companion\Summaries\Fields;
use WP_Abilities_Companion\Summaries\Secrets;
use WP_Abilities_Companion\Summaries\Subjects;

/**
 * Says what stands in the way of putting rows back. The message names things and fields, and quotes no other value.
 */
final class Conflict extends Exception {

	/**
	 * Names a row as an owner would, such as `product "Rope" (price)`.
	 *
	 * @param string                 $table  The row's table.
	 * @param array<string, ?string> $row    The row.
	 * @param string                 $column The column that matters, if one does.
	 */
	public static function name( string $table, array $row, string $column = '' ): string {
		$subject = ( new Subjects( array( new Row_Change( $table, null, $row ) ) ) )->of( $table, $row ) ?? Subjects::rows_of( $table );
		$field   = 'option' === $subject->kind ? '' : $row['meta_key'] ?? $column;
		return $subject->name() . ( '' === $field ? '' : ' (' . ( Fields::label( $table, $field ) ?? Secrets::mask( $field, 40 ) ) . ')' );
	}

	/**
	 * A row is no longer as the change left it.
	 *
	 * @param string                 $table  The row's table.
	 * @param array<string, ?string> $row    The row.
	 * @param string                 $column The column that differs, if it is only one.
	 */
	public static function changed( string $table, array $row, string $column = '' ): self {
		/* translators: %s: such as 'page "About" (title)'. */
		return new self( sprintf( __( 'This has changed since: %s.', 'wp-abilities-companion' ), self::name( $table, $row, $column ) ) );
	}
}

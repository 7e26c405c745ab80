<?php
/**
 * One column of a table.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Sql;

/**
 * What a column's type means for reading and writing its values.
 */
final class Column {

	public string $name;
	public bool $is_auto_increment;

	/** The database computes it from other columns. */
	public bool $is_generated;

	/** The database sets it to the time of each update. */
	public bool $is_timestamp;

	/** An INSERT that leaves it out stores NULL. */
	public bool $defaults_to_null;

	private string $type;
	private bool $is_nullable;

	/** Empty for a column that does not hold text. */
	private string $collation;

	/**
	 * Constructor.
	 *
	 * @param array<string, ?string> $row A row of SHOW FULL COLUMNS.
	 */
	public function __construct( array $row ) {
		$extra                   = strtolower( (string) $row['Extra'] );
		$this->name              = $row['Field'];
		$this->type              = strtolower( $row['Type'] );
		$this->collation         = (string) $row['Collation'];
		$this->is_nullable       = 'YES' === $row['Null'];
		$this->defaults_to_null  = $this->is_nullable && null === $row['Default'];
		$this->is_auto_increment = str_contains( $extra, 'auto_increment' );
		$this->is_generated      = (bool) preg_match( '/virtual|stored|persistent/', $extra );
		$this->is_timestamp      = str_contains( $extra, 'on update' );
	}

	/**
	 * Whether one value can be large.
	 */
	public function is_long(): bool {
		return (bool) preg_match( '/text|blob|json|\(\d{4,}\)/', $this->type );
	}

	/**
	 * What the column will hold after it is given this expression.
	 *
	 * @param Tokens $expression The expression.
	 * @return string|null|false False if only the database can tell, since it may compute, round or cut the value.
	 */
	public function predict( Tokens $expression ) {
		$value = $expression->literal();
		if ( ! is_string( $value ) ) {
			return null === $value && $this->is_nullable ? null : false;
		}
		if ( preg_match( '/^(tiny|small|medium|big)?int/', $this->type, $int ) ) {
			$digits   = array(
				'tiny'   => 2,
				'small'  => 4,
				'medium' => 6,
				'big'    => 18,
			)[ $int[1] ?? '' ] ?? 9;
			$sign     = str_contains( $this->type, 'unsigned' ) ? '' : '-?';
			$is_exact = preg_match( "/^(0|{$sign}[1-9]\d*)$/D", $value ) && strlen( $value ) <= $digits && ! $expression->is_hex();
		} elseif ( 'datetime' === $this->type ) {
			$is_exact = '0000-00-00 00:00:00' === $value || gmdate( 'Y-m-d H:i:s', (int) strtotime( "$value UTC" ) ) === $value;
		} else {
			$is_exact = strlen( $value ) <= $this->capacity() && $this->has_characters( $value ) && ( ! str_starts_with( $this->type, 'char' ) || rtrim( $value ) === $value );
		}
		return $is_exact ? $value : false;
	}

	/**
	 * A value as SQL.
	 *
	 * @param ?string $value The value.
	 */
	public function quote( ?string $value ): string {
		if ( null !== $value && preg_match( '/blob|binary|geometry|point|polygon|linestring/', strtok( $this->type, '(' ) ) ) {
			return "x'" . bin2hex( $value ) . "'";
		}
		// MySQL compares a large integer with a string only roughly, and reads a string given for a BIT as bytes.
		return preg_match( '/^(\w*int|bit)/', $this->type ) && preg_match( '/^-?\d+$/D', (string) $value ) ? $value : Database::quote( $value );
	}

	/**
	 * Whether the column's character set is sure to have each character of a value.
	 *
	 * @param string $value The value.
	 */
	private function has_characters( string $value ): bool {
		if ( str_starts_with( $this->collation, 'utf8mb4' ) ) {
			return wp_is_valid_utf8( $value );
		}
		return '' === $this->collation || ! preg_match( '/[\x80-\xff]/', $value );
	}

	/**
	 * How many bytes the column is sure to store unchanged, or -1 if it does not hold strings.
	 */
	private function capacity(): int {
		if ( preg_match( '/^(?:varchar|char|varbinary)\((\d+)/', $this->type, $size ) ) {
			return (int) $size[1];
		}
		if ( ! preg_match( '/^(tiny|medium|long|)(?:text|blob)/', $this->type, $size ) ) {
			return -1;
		}
		return array(
			'tiny' => 255,
			''     => 65535,
		)[ $size[1] ] ?? 16777215;
	}
}

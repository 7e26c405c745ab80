<?php
/**
 * SQL as a list of tokens.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Sql;

use UnexpectedValueException;

/**
 * A stretch of a MySQL statement, without its comments. Searches skip whatever stands in brackets.
 */
final class Tokens {

	/** Skips spaces and comments, then matches one token: a string, a quoted name, a number, a word or a sign. */
	const PATTERN = '~\G(?:\s++|/\*(?!M?!).*?\*/|(?:--\s|#)[^\n]*+)*+\K(?:[xX]?\'(?:[^\'\\\\]++|\\\\.|\'\')*+\'|"(?:[^"\\\\]++|\\\\.|"")*+"|`(?:[^`]++|``)*+`|\d++\.\d++|[\w$\x80-\xff]++|/\*|.)~s';

	/** A statement with more tokens would need too much memory. */
	const MAX_TOKENS = 60000;

	const ESCAPES = array(
		'0' => "\0",
		'b' => "\x08",
		'n' => "\n",
		'r' => "\r",
		't' => "\t",
		'Z' => "\x1a",
		'%' => '\%',
		'_' => '\_',
	);

	/** @var array<int, string> Each token, by its offset in the statement. */
	private array $tokens;

	/**
	 * Constructor.
	 *
	 * @param array<int, string> $tokens Each token, by its offset in the statement.
	 */
	private function __construct( array $tokens ) {
		$this->tokens = $tokens;
	}

	/**
	 * Reads one statement.
	 *
	 * @param string $sql The statement.
	 * @throws UnexpectedValueException If it is too long, is several statements, or has a comment that MySQL runs.
	 */
	public static function of( string $sql ): self {
		$tokens = array();
		for ( $at = 0; preg_match( self::PATTERN, $sql, $match, PREG_OFFSET_CAPTURE, $at ); $at = $offset + strlen( $token ) ) {
			list( $token, $offset ) = $match[0];
			$tokens[ $offset ]      = $token;
			if ( count( $tokens ) > self::MAX_TOKENS ) {
				throw new UnexpectedValueException();
			}
		}
		if ( ';' === end( $tokens ) ) {
			array_pop( $tokens );
		}
		if ( preg_last_error() || in_array( ';', $tokens, true ) || in_array( '/*', $tokens, true ) ) {
			throw new UnexpectedValueException();
		}
		return new self( $tokens );
	}

	/**
	 * Whether no token is left.
	 */
	public function is_empty(): bool {
		return ! $this->tokens;
	}

	/**
	 * Removes the first token if it is one of these, and gives it in upper case.
	 *
	 * @param string ...$words Keywords or signs.
	 */
	public function take( string ...$words ): ?string {
		$first = strtoupper( (string) reset( $this->tokens ) );
		if ( ! in_array( $first, $words, true ) ) {
			return null;
		}
		unset( $this->tokens[ key( $this->tokens ) ] );
		return $first;
	}

	/**
	 * Removes the first token, which must be a name, and gives it without quotes.
	 *
	 * @throws UnexpectedValueException If it is no name.
	 */
	public function take_name(): string {
		$token = (string) reset( $this->tokens );
		if ( ! preg_match( '/^[`\w$\x80-\xff]/', $token ) ) {
			throw new UnexpectedValueException();
		}
		unset( $this->tokens[ key( $this->tokens ) ] );
		return '`' === $token[0] ? str_replace( '``', '`', substr( $token, 1, -1 ) ) : $token;
	}

	/**
	 * Removes and gives all that stands before the first of these words, or all that is left.
	 *
	 * @param string ...$words Keywords or signs.
	 */
	public function take_until( string ...$words ): self {
		$taken = array();
		$depth = 0;
		foreach ( $this->tokens as $offset => $token ) {
			if ( 0 === $depth && strlen( $token ) < 16 && in_array( strtoupper( $token ), $words, true ) ) {
				break;
			}
			$depth           += (int) ( '(' === $token ) - (int) ( ')' === $token );
			$taken[ $offset ] = $token;
		}
		foreach ( $taken as $offset => $token ) {
			unset( $this->tokens[ $offset ] );
		}
		return new self( $taken );
	}

	/**
	 * Removes a list in brackets and gives its items. Gives null if no bracket comes next.
	 *
	 * @return self[]|null
	 */
	public function take_list(): ?array {
		if ( ! $this->take( '(' ) ) {
			return null;
		}
		$items = $this->take_until( ')' )->split( ',' );
		$this->take( ')' );
		return $items;
	}

	/**
	 * The parts between these words.
	 *
	 * @param string ...$words Keywords or signs.
	 * @return self[]
	 */
	public function split( string ...$words ): array {
		$parts = array();
		for ( $rest = clone $this; ! $rest->is_empty(); $rest->take( ...$words ) ) {
			$parts[] = $rest->take_until( ...$words );
		}
		return $parts;
	}

	/**
	 * Whether one of these words stands anywhere, even in brackets.
	 *
	 * @param string ...$words Keywords or signs.
	 */
	public function mentions( string ...$words ): bool {
		return (bool) array_uintersect( $this->tokens, $words, 'strcasecmp' );
	}

	/**
	 * The tokens as SQL.
	 */
	public function sql(): string {
		$sql = '';
		$end = null;
		foreach ( $this->tokens as $offset => $token ) {
			$sql .= ( $offset === $end ? '' : ' ' ) . $token;
			$end  = $offset + strlen( $token );
		}
		return $sql;
	}

	/**
	 * Whether the tokens start with a hexadecimal literal, which is a number or a string depending on its use.
	 */
	public function is_hex(): bool {
		return (bool) preg_match( '/^(0x|x\')/i', (string) reset( $this->tokens ) );
	}

	/**
	 * The value, if the tokens are one string, number or NULL.
	 *
	 * @return string|null|false False for any other expression.
	 */
	public function literal() {
		$token = 1 === count( $this->tokens ) ? reset( $this->tokens ) : trim( $this->sql() );
		if ( preg_match( '/^(0|-?[1-9]\d*)$/D', $token ) ) {
			return $token;
		}
		if ( 1 !== count( $this->tokens ) ) {
			return false;
		}
		$quote = $token[0];
		if ( "'" === $quote || '"' === $quote ) {
			$unescape = static fn( array $match ): string => isset( $match[1] ) ? self::ESCAPES[ $match[1] ] ?? $match[1] : $quote;
			return preg_replace_callback( "/\\\\(.)|$quote$quote/s", $unescape, substr( $token, 1, -1 ) ) ?? false;
		}
		if ( preg_match( '/^(?|0x((?:[\da-f]{2})++)|x\'((?:[\da-f]{2})*+)\')$/iD', $token, $hex ) ) {
			return hex2bin( $hex[1] );
		}
		return 0 === strcasecmp( $token, 'NULL' ) ? null : false;
	}
}

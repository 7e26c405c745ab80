<?php
/**
 * Calls permission callbacks safely.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

use RuntimeException;
use Throwable;
use WP_Ability;

/**
 * Watches permission callbacks at work, and keeps whatever they throw, raise or print from doing harm.
 */
final class Probe {

	/**
	 * Lists the abilities whose callbacks ended PHP, which nothing can catch. They are left alone for an hour.
	 */
	const FATAL_TRANSIENT = 'wp_abilities_companion_fatal';

	/**
	 * The names in that transient.
	 *
	 * @var string[]
	 */
	private array $fatal;

	/**
	 * An ID that nothing has, so that a query that holds it came from the input.
	 *
	 * @var int
	 */
	private int $missing_id;

	/**
	 * The name of the ability whose callback is running.
	 *
	 * @var string|null
	 */
	private ?string $running = null;

	/**
	 * What that callback has done so far.
	 *
	 * @var Trial
	 */
	private Trial $trial;

	/**
	 * Constructor.
	 */
	private function __construct() {
		$this->fatal = array_filter( (array) get_transient( self::FATAL_TRANSIENT ) );
		$this->trial = new Trial();
		// Random, so that no persistent cache answers in place of the database.
		$this->missing_id = random_int( 2000000000, 2100000000 );
	}

	/**
	 * Lends a probe for some work.
	 *
	 * @param callable $work Takes the probe.
	 * @return mixed What the work returns.
	 */
	public static function during( callable $work ) {
		$probe   = new self();
		$filters = array(
			'map_meta_cap' => array( $probe, 'note_capability' ),
			'query'        => array( $probe, 'note_query' ),
		) + array_fill_keys( array( 'wp_die_handler', 'wp_die_ajax_handler', 'wp_die_json_handler' ), static fn() => array( self::class, 'throw_instead' ) );

		foreach ( $filters as $hook => $filter ) {
			add_filter( $hook, $filter, PHP_INT_MAX, 4 );
		}
		register_shutdown_function( array( $probe, 'note_exit' ) );
		// phpcs:ignore WordPress.PHP.DevelopmentFunctions -- The warnings come from made-up input, and belong in no log.
		set_error_handler( array( $probe, 'note_warning' ) );
		try {
			return $work( $probe );
		} finally {
			restore_error_handler();
			foreach ( $filters as $hook => $filter ) {
				remove_filter( $hook, $filter, PHP_INT_MAX );
			}
		}
	}

	/**
	 * Gives an ID that nothing has, and that no earlier callback has left in a cache.
	 */
	public function new_missing_id(): int {
		return ++$this->missing_id;
	}

	/**
	 * Calls an ability's permission callback.
	 *
	 * @param WP_Ability $ability The ability.
	 * @param mixed      $input   The input to ask about.
	 */
	public function ask( WP_Ability $ability, $input ): Trial {
		$trial       = new Trial();
		$this->trial = $trial;
		if ( in_array( $ability->get_name(), $this->fatal, true ) ) {
			$trial->failed = true;
			return $trial;
		}

		$this->running = $ability->get_name();
		$level         = ob_get_level();
		ob_start( static fn(): string => '' );
		try {
			$answer = $ability->check_permissions( $ability->normalize_input( $input ) );
			// From WordPress 7.0 on, core catches the exception.
			$threw            = is_wp_error( $answer ) && 'ability_callback_exception' === $answer->get_error_code();
			$trial->permitted = true === $answer;
			$trial->failed    = $threw || ( $trial->failed && ! $trial->permitted );
		} catch ( Throwable $error ) {
			$trial->failed = true;
		}
		for ( $open = ob_get_level(); $open > $level; $open-- ) {
			ob_end_clean();
		}
		$this->running = null;
		$this->trial   = new Trial();
		return $trial;
	}

	/**
	 * Notes a capability check.
	 *
	 * @param mixed $required   The capabilities that it maps to.
	 * @param mixed $capability The one asked for.
	 * @param mixed $user_id    The user.
	 * @param mixed $objects    What it is asked for.
	 * @return mixed The first argument, unchanged.
	 */
	public function note_capability( $required, $capability, $user_id, $objects ) {
		$this->trial->capabilities[] = $capability;
		$this->trial->saw_object     = $this->trial->saw_object || ! empty( $objects );
		return $required;
	}

	/**
	 * Notes a database query.
	 *
	 * @param mixed $query The SQL.
	 * @return mixed The SQL, unchanged.
	 */
	public function note_query( $query ) {
		$this->trial->saw_object = $this->trial->saw_object || false !== strpos( (string) $query, (string) $this->missing_id );
		return $query;
	}

	/**
	 * Notes and swallows a PHP warning. Those that code raises on purpose say nothing about the input.
	 *
	 * @param int $level Its E_* level.
	 */
	public function note_warning( int $level ): bool {
		$this->trial->failed = $this->trial->failed || ( $level & ( E_WARNING | E_NOTICE | E_USER_ERROR ) );
		return true;
	}

	/**
	 * Notes the callback that ended this request, if one did, so that the next request succeeds.
	 */
	public function note_exit(): void {
		if ( $this->running ) {
			set_transient( self::FATAL_TRANSIENT, array_merge( $this->fatal, array( $this->running ) ), HOUR_IN_SECONDS );
		}
	}

	/**
	 * Stands in for wp_die().
	 *
	 * @throws RuntimeException Always.
	 */
	public static function throw_instead(): void {
		throw new RuntimeException( 'wp_die()' );
	}
}

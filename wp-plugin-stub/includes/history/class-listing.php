<?php
/**
 * A change as a person sees it.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\History;

use WP_Abilities_Companion\Changes\Change;
use WP_Abilities_Companion\Changes\Step;
use WP_Abilities_Companion\Summaries\Sentences;

/**
 * The plain text that wp-admin and WP-CLI show of a change.
 */
final class Listing {

	public string $id;
	public int $time;
	public string $user;
	public string $client;
	public string $ability;
	public string $effects;

	/** The change that this one undoes, or an empty string. */
	public string $undoes;

	/** @var string[] The changes that have undone its steps. */
	public array $undone_by;

	/** Whether any step may still be undone, as far as that is known without reading its rows. */
	public bool $undoable;

	/** Such as "Undone". Empty for a change that stands and can be undone. */
	public string $status = '';

	/**
	 * Constructor.
	 *
	 * @param Change $change The change.
	 */
	public function __construct( Change $change ) {
		$steps           = $change->changed_steps();
		$undone          = array_filter( array_map( static fn( Step $step ): ?string => $step->undone_by(), $steps ) );
		$obstacles       = array_map( static fn( Step $step ): ?string => $step->obstacle(), array_diff_key( $steps ?: $change->steps, $undone ) );
		$this->id        = $change->id;
		$this->time      = (int) $change->first['started'];
		$this->user      = self::user_name( (int) $change->first['user_id'] );
		$this->client    = $change->first['client'];
		$this->ability   = $change->first['ability'];
		$this->undoes    = $change->first['undoes'];
		$this->effects   = implode( ' ', Sentences::of( $change->summary() ) );
		$this->undone_by = array_values( array_unique( $undone ) );
		$this->undoable  = in_array( null, $obstacles, true );
		if ( $undone ) {
			$this->status = $obstacles ? __( 'Partly undone', 'wp-abilities-companion' ) : __( 'Undone', 'wp-abilities-companion' );
		} elseif ( ! $this->undoable ) {
			/* translators: %s: a sentence that says why. */
			$this->status = sprintf( __( 'Cannot be undone. %s', 'wp-abilities-companion' ), current( $obstacles ) );
		}
	}

	/**
	 * A user's name.
	 *
	 * @param int $id The user's id.
	 */
	public static function user_name( int $id ): string {
		/* translators: %d: a user's id. */
		return get_userdata( $id )->display_name ?? sprintf( __( 'Deleted user %d', 'wp-abilities-companion' ), $id );
	}
}

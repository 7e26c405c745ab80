<?php
/**
 * What a request does outside the database.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Recordings;

use WP_Abilities_Companion\Packs\Packs;

/**
 * Notes the mail, the outgoing requests, the deleted files, the queued jobs and the changed code of a recorded request.
 */
final class Outside {

	/** WordPress's own events for a post, which do nothing once the post has been put back. */
	const POST_EVENTS = array( 'publish_future_post', 'do_pings' );

	public int $emails = 0;
	public int $files  = 0;
	public int $jobs   = 0;

	/** @var array<string, int> The number of requests to each host. */
	public array $requests = array();

	/** @var string[] What was done to plugins and themes, as sentences. */
	public array $code = array();

	/** Why the rows alone cannot undo the request, if they cannot. */
	public ?string $obstacle = null;

	/** Whether the files of a plugin or theme were changed. */
	private bool $changed_files = false;

	/**
	 * The filters to add while recording. Each passes its first argument on.
	 *
	 * @return array<string, callable>
	 */
	public function filters(): array {
		return array(
			'wp_mail'                 => array( $this, 'see_mail' ),
			'pre_http_request'        => array( $this, 'see_request' ),
			'wp_delete_file'          => array( $this, 'see_deleted_file' ),
			'deleted_plugin'          => array( $this, 'see_changed_code' ),
			'deleted_theme'           => array( $this, 'see_changed_code' ),
			'upgrader_install_package_result' => array( $this, 'see_changed_code' ),
			'wp_abilities_companion_changing_code' => array( $this, 'see_installer' ),
			'pre_update_option_active_plugins' => array( $this, 'see_active_plugins' ),
			'pre_update_site_option_active_sitewide_plugins' => array( $this, 'see_active_plugins' ),
			'schedule_event'          => array( $this, 'see_event' ),
		) + array_fill_keys( Packs::all( 'job_hooks' ), array( $this, 'see_job' ) );
	}

	/**
	 * Whether anything has happened that no undo can take back.
	 */
	public function has_any(): bool {
		return $this->emails || $this->requests || $this->files || $this->changed_files;
	}

	/**
	 * Counts an email.
	 *
	 * @param mixed $mail The email.
	 * @return mixed
	 */
	public function see_mail( $mail ) {
		++$this->emails;
		return $mail;
	}

	/**
	 * Counts a request, unless it only wakes this site's own job queue.
	 *
	 * @param mixed $answer Another plugin's answer.
	 * @param mixed $args   The request's options.
	 * @param mixed $url    Its address. Only the host is kept, since the rest may hold a key.
	 * @return mixed
	 */
	public function see_request( $answer, $args = array(), $url = '' ) {
		$is_wake_up = empty( $args['blocking'] ) && ( str_starts_with( (string) $url, site_url( 'wp-cron.php' ) ) || str_starts_with( (string) $url, admin_url( 'admin-ajax.php' ) ) );
		if ( ! $is_wake_up ) {
			$host                    = (string) wp_parse_url( (string) $url, PHP_URL_HOST );
			$this->requests[ $host ] = ( $this->requests[ $host ] ?? 0 ) + 1;
		}
		return $answer;
	}

	/**
	 * Counts an event of WP-Cron that is about to be scheduled.
	 *
	 * @param mixed $event The event, or false if another plugin has stopped it.
	 * @return mixed
	 */
	public function see_event( $event ) {
		return isset( $event->hook ) && ! in_array( $event->hook, self::POST_EVENTS, true ) ? $this->see_job( $event ) : $event;
	}

	/**
	 * Counts a background job.
	 *
	 * @param mixed $value The hook's first argument.
	 * @return mixed
	 */
	public function see_job( $value ) {
		++$this->jobs;
		return $value;
	}

	/**
	 * Counts a file that is about to be deleted.
	 *
	 * @param mixed $path Its path.
	 * @return mixed
	 */
	public function see_deleted_file( $path ) {
		if ( is_string( $path ) && is_file( $path ) ) {
			++$this->files;
			$uploads = realpath( wp_get_upload_dir()['basedir'] );
			if ( $uploads && str_starts_with( (string) realpath( $path ), $uploads . DIRECTORY_SEPARATOR ) ) {
				$this->obstacle ??= __( 'It deleted uploaded files.', 'wp-abilities-companion' );
			}
		}
		return $path;
	}

	/**
	 * Notes that a plugin or theme was installed, updated or deleted.
	 *
	 * @param mixed $value The hook's first argument.
	 * @return mixed
	 */
	public function see_changed_code( $value ) {
		$this->changed_files = true;
		$this->obstacle    ??= __( 'It changed the files of a plugin or theme.', 'wp-abilities-companion' );
		return $value;
	}

	/**
	 * Notes an install or update through our own routes. The guard may take it back later, outside any recording.
	 *
	 * @param mixed $id The plugin or theme.
	 * @return mixed
	 */
	public function see_installer( $id ) {
		/* translators: %s: a plugin or theme. */
		$this->code[]     = sprintf( __( 'Ran the installer for "%s".', 'wp-abilities-companion' ), Text::cut( (string) $id, 60 ) );
		$this->obstacle ??= __( 'Only the agent can put back the earlier files of a plugin or theme. If the check after an update failed, they are back already.', 'wp-abilities-companion' );
		return $this->see_changed_code( $id );
	}

	/**
	 * Notes which plugins are switched on or off. Putting the row back would skip their hooks, and run their code unchecked.
	 *
	 * @param mixed $plugins The plugins that are to be active: a list, or on a network an array with them as its keys.
	 * @param mixed $earlier Those that were.
	 * @return mixed
	 */
	public function see_active_plugins( $plugins, $earlier = array() ) {
		$names    = static fn( $some ): array => array_filter( array_merge( array_keys( (array) $some ), array_values( (array) $some ) ), 'is_string' );
		$switched = array(
			/* translators: %s: a list of plugins. */
			__( 'Activated %s.', 'wp-abilities-companion' )   => array_diff( $names( $plugins ), $names( $earlier ) ),
			/* translators: %s: a list of plugins. */
			__( 'Deactivated %s.', 'wp-abilities-companion' ) => array_diff( $names( $earlier ), $names( $plugins ) ),
		);
		foreach ( array_filter( $switched ) as $sentence => $files ) {
			$this->code[]     = sprintf( $sentence, Text::cut( implode( ', ', $files ), 80 ) );
			$this->obstacle ??= __( 'It activated or deactivated a plugin. Use the Plugins screen to switch it back.', 'wp-abilities-companion' );
		}
		return $plugins;
	}
}

<?php
/**
 * What the must-use guard does.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\Code;

use Throwable;

/**
 * Watches one update or activation. It runs before any ordinary plugin or theme is loaded, so it works when the new code
 * breaks every request. What it restores is fixed in its file: no request can name a folder or a backup.
 *
 * The adapter has two secrets, and the file holds only their hashes. The adapter sends the key when it makes the change
 * and checks pages. It sends the token to confirm or to restore. Either removes the guard, so the token works only once.
 */
final class Guard {

	/** Unless the adapter confirms within this time, the next request restores. */
	const SECONDS = 90;

	const STARTED  = 'started';
	const FINISHED = 'finished';

	/** The guard under which this request makes its change. */
	public static ?self $applying = null;

	/** @var array<string, mixed> See Guard_File::write(). */
	public array $job;

	/** The must-use file. Its modification time starts the time limit. */
	private string $file;

	private Fatal_Errors $errors;

	/** @var resource|null Kept open, so that the lock lasts until PHP ends. */
	private $lock = null;

	/**
	 * Constructor.
	 *
	 * @param string               $file The must-use file.
	 * @param array<string, mixed> $job  What it guards.
	 */
	public function __construct( string $file, array $job ) {
		$this->file   = $file;
		$this->job    = $job;
		$this->errors = new Fatal_Errors( $job['notes'] . '.errors' );
	}

	/**
	 * Runs at the start of every request.
	 */
	public function run(): void {
		// WP-CLI often runs as another user, who would then own the restored files.
		if ( ! defined( 'WP_CLI' ) && $this->is_overdue() && $this->take_lock() ) {
			// Another request may have ended the guard, or restarted its time, before we had the lock.
			if ( $this->is_overdue() ) {
				$this->restore();
			}
			flock( $this->lock, LOCK_UN );
		}
		if ( ! is_file( $this->file ) ) {
			return;
		}
		$command = $_GET['wp_abilities_guard'] ?? null;
		$check   = $_GET['wp_abilities_check'] ?? null;
		if ( is_string( $check ) && preg_match( '/^[0-9a-f]{16}$/D', $check ) && $this->has_secret( 'key' ) ) {
			defined( 'DONOTCACHEPAGE' ) || define( 'DONOTCACHEPAGE', true );
			// This tells the adapter that the answer is not from a cache.
			header( "X-WP-Abilities-Check: $check" );
			$this->errors->watch( $check, $this->file );
		}
		if ( in_array( $command, array( 'apply', 'status', 'confirm', 'restore' ), true ) ) {
			$this->obey( $command );
		}
	}

	/**
	 * Notes how far the files have been replaced, and restarts the time limit.
	 *
	 * @param string $progress STARTED, FINISHED, or an empty string if the old files are in place.
	 * @return bool Whether it was noted.
	 */
	public function set_progress( string $progress ): bool {
		return touch( $this->file ) && false !== file_put_contents( $this->job['notes'] . '.progress', $progress );
	}

	/**
	 * Puts the old files back if any were replaced, or deactivates the plugin. The guard stays.
	 *
	 * @return bool Whether that succeeded.
	 */
	public function take_back(): bool {
		try {
			if ( 'activate' === $this->job['action'] ) {
				$this->deactivate();
				return ! $this->is_active();
			}
			if ( $this->progress() ) {
				Archive::restore( $this->job['backup'], $this->job['folder'] );
				$this->set_progress( '' );
			}
			return true;
		} catch ( Throwable $error ) {
			return false;
		}
	}

	/**
	 * Carries out one of the adapter's commands. All but `apply` end the request.
	 *
	 * @param string $command The command.
	 */
	private function obey( string $command ): void {
		$is_final = in_array( $command, array( 'confirm', 'restore' ), true );
		if ( 'POST' !== ( $_SERVER['REQUEST_METHOD'] ?? '' ) || ! $this->has_secret( $is_final ? 'token' : 'key' ) ) {
			self::refuse( 403, 'guard_refused', 'This request is not for the present guard.' );
		}
		if ( ! $this->take_lock() ) {
			self::refuse( 409, 'guard_busy', 'The site is still making the change.' );
		}
		if ( ! is_file( $this->file ) ) {
			self::refuse( 403, 'guard_refused', 'The guard has ended.' );
		}
		ignore_user_abort( true );
		if ( 'apply' === $command ) {
			self::$applying = $this;
			touch( $this->file );
			return;
		}
		$status = array(
			'applied' => 'activate' === $this->job['action'] ? $this->is_active() : self::FINISHED === $this->progress(),
			'errors'  => (object) $this->errors->all(),
		);
		if ( 'confirm' === $command ) {
			$this->confirm();
		} elseif ( 'restore' === $command && ! $this->restore() ) {
			self::refuse( 500, 'restore_failed', 'The site could not write the previous state back.' );
		}
		// The adapter's next request may arrive before this one has fully ended.
		flock( $this->lock, LOCK_UN );
		self::answer( 200, $status );
	}

	/**
	 * Keeps the change, and the backup for an undo.
	 */
	private function confirm(): void {
		$this->remove();
		if ( 'update' !== $this->job['action'] ) {
			return;
		}
		// The other waiting updates stay listed. WordPress checks again when it sees a version that it has not checked.
		$transient = "update_{$this->job['type']}s";
		$updates   = get_site_transient( $transient );
		if ( isset( $updates->response[ $this->job['id'] ] ) ) {
			unset( $updates->response[ $this->job['id'] ], $updates->checked[ $this->job['id'] ] );
			set_site_transient( $transient, $updates );
		}
	}

	/**
	 * Takes the change back and removes the guard. If that fails, the guard stays, and tries again after its time limit.
	 */
	private function restore(): bool {
		ignore_user_abort( true );
		// PHP was killed while it replaced the files, and so could not end maintenance mode.
		if ( self::STARTED === $this->progress() && is_file( ABSPATH . '.maintenance' ) ) {
			unlink( ABSPATH . '.maintenance' );
		}
		if ( ! $this->take_back() ) {
			touch( $this->file );
			return false;
		}
		$this->remove( $this->job['backup'] ?? '' );
		return true;
	}

	/**
	 * Deletes the guard's files.
	 *
	 * @param string ...$more Other files to delete.
	 */
	private function remove( string ...$more ): void {
		array_map( 'unlink', array_filter( array( $this->file, $this->job['notes'] . '.progress', $this->errors->file, ...$more ), 'is_file' ) );
	}

	/**
	 * Deactivates the plugin without loading it, so its deactivation hook does not run.
	 */
	private function deactivate(): void {
		$id     = $this->job['id'];
		$active = array_values( array_diff( $this->active_on_site(), array( $id ) ) );
		if ( ! is_multisite() ) {
			update_option( 'active_plugins', $active );
			return;
		}
		update_blog_option( $this->job['site'], 'active_plugins', $active );
		update_site_option( 'active_sitewide_plugins', array_diff_key( (array) get_site_option( 'active_sitewide_plugins', array() ), array( $id => true ) ) );
	}

	/**
	 * Whether the plugin is active, on its site or on the whole network.
	 */
	private function is_active(): bool {
		$on_network = is_multisite() ? array_keys( (array) get_site_option( 'active_sitewide_plugins', array() ) ) : array();
		return in_array( $this->job['id'], array_merge( $this->active_on_site(), $on_network ), true );
	}

	/**
	 * The active plugins of the site that asked for the guard. On a network, the guard also runs on the other sites.
	 *
	 * @return string[]
	 */
	private function active_on_site(): array {
		return (array) ( is_multisite() ? get_blog_option( $this->job['site'], 'active_plugins', array() ) : get_option( 'active_plugins', array() ) );
	}

	/**
	 * What set_progress() noted last.
	 */
	private function progress(): string {
		$file = $this->job['notes'] . '.progress';
		return is_file( $file ) ? (string) file_get_contents( $file ) : '';
	}

	/**
	 * Whether the guard is still there, and its time is over.
	 */
	private function is_overdue(): bool {
		clearstatcache();
		return is_file( $this->file ) && filemtime( $this->file ) + self::SECONDS < time();
	}

	/**
	 * Whether the request carries a secret.
	 *
	 * @param string $name `key` or `token`.
	 */
	private function has_secret( string $name ): bool {
		$given = $_SERVER[ 'HTTP_X_WP_ABILITIES_GUARD_' . strtoupper( $name ) ] ?? null;
		return is_string( $given ) && hash_equals( $this->job[ "{$name}_hash" ], hash( 'sha256', $given ) );
	}

	/**
	 * Makes this the only request that works on the guard. It does not wait.
	 */
	private function take_lock(): bool {
		$this->lock ??= fopen( $this->job['lock'], 'c' ) ?: null;
		$is_taken     = $this->lock && flock( $this->lock, LOCK_EX | LOCK_NB );
		clearstatcache();
		return $is_taken;
	}

	/**
	 * Ends the request with an error in the form of the REST API.
	 *
	 * @param int    $status  HTTP status.
	 * @param string $code    The error's code.
	 * @param string $message Its text. Translations are not loaded this early.
	 */
	private static function refuse( int $status, string $code, string $message ): void {
		self::answer( $status, compact( 'code', 'message' ) + array( 'data' => compact( 'status' ) ) );
	}

	/**
	 * Ends the request.
	 *
	 * @param int                  $status HTTP status.
	 * @param array<string, mixed> $body   The answer.
	 */
	private static function answer( int $status, array $body ): void {
		header( 'Cache-Control: no-store' );
		header( 'Content-Type: application/json', true, $status );
		echo wp_json_encode( $body );
		exit;
	}
}

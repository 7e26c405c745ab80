<?php
/**
 * Tools → AI Changes.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion\History;

use WP_Abilities_Companion\Changes\Change;
use WP_Abilities_Companion\Changes\Permission;
use WP_Abilities_Companion\Recordings\Header;
use WP_Abilities_Companion\Recordings\Retention;
use WP_Abilities_Companion\Recordings\Store;

use const WP_Abilities_Companion\PLUGIN_FILE;

/**
 * Lists what agents have changed, and undoes a change after a question. It needs no script and no adapter.
 */
final class Changes_Page {

	const SLUG     = 'wp-abilities-changes';
	const PER_PAGE = 20;

	/** The outcome of the undo that this request has made. */
	private ?Report $report = null;

	/**
	 * Hooks in.
	 */
	public function add_hooks(): void {
		add_action( 'admin_menu', array( $this, 'add_page' ) );
		add_action( 'load-tools_page_' . self::SLUG, array( $this, 'load' ) );
	}

	/**
	 * The page's address.
	 *
	 * @param array<string, string|int> $query Filters, or a `change`.
	 */
	public static function url( array $query = array() ): string {
		return admin_url( 'tools.php?' . http_build_query( array( 'page' => self::SLUG ) + $query, '', '&' ) );
	}

	/**
	 * Prints one of the page's templates.
	 *
	 * @param string               $name The template.
	 * @param array<string, mixed> $args Its values.
	 */
	public static function view( string $name, array $args ): void {
		load_template( dirname( PLUGIN_FILE ) . "/views/changes/$name.php", false, $args );
	}

	/**
	 * Adds the page to the Tools menu.
	 */
	public function add_page(): void {
		$title = __( 'AI Changes', 'wp-abilities-companion' );
		add_management_page( $title, $title, Permission::ADMINISTRATOR, self::SLUG, array( $this, 'render' ) );
	}

	/**
	 * Runs before the page is printed, and makes the undo that has been confirmed.
	 */
	public function load(): void {
		$style = 'assets/changes.css';
		wp_enqueue_style( self::SLUG, plugins_url( $style, PLUGIN_FILE ), array(), md5_file( dirname( PLUGIN_FILE ) . "/$style" ) );
		Retention::prune( new Store() );

		$change = isset( $_POST['undo'] ) && current_user_can( Permission::ADMINISTRATOR ) ? self::change() : null;
		if ( $change ) {
			check_admin_referer( self::SLUG . $change->id );
			$this->report = new Report( $change, 'wp-admin', false );
		}
	}

	/**
	 * Prints one change, or the list.
	 */
	public function render(): void {
		if ( '' !== self::parameter( 'change' ) ) {
			self::view(
				'change',
				array(
					'change' => self::change(),
					'report' => $this->report,
				)
			);
			return;
		}
		$filters = array_map( array( self::class, 'parameter' ), array_combine( Search::FILTERS, Search::FILTERS ) );
		$search  = new Search( $filters );
		$total   = $search->count();
		$pages   = max( 1, (int) ceil( $total / self::PER_PAGE ) );
		$page    = min( $pages, max( 1, (int) self::parameter( 'paged' ) ) );
		$changes = $search->changes( self::PER_PAGE, ( $page - 1 ) * self::PER_PAGE );
		self::view( 'list', compact( 'filters', 'total', 'pages', 'page', 'changes' ) );
	}

	/**
	 * The change that the address names.
	 */
	private static function change(): ?Change {
		$id = self::parameter( 'change' );
		return Header::is_id( $id ) ? Change::find( $id ) : null;
	}

	/**
	 * A parameter of the address. It is quoted or escaped where it is used.
	 *
	 * @param string $name Its name.
	 */
	private static function parameter( string $name ): string {
		$value = wp_unslash( $_GET[ $name ] ?? '' );
		return is_string( $value ) ? trim( wp_scrub_utf8( $value ) ) : '';
	}
}

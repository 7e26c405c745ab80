<?php
/**
 * Plugin Name:       WP Abilities Companion
 * Description:       Choose which abilities AI agents may use, and let wp-abilities-adapter show each user only what they can run.
 * Version:           0.1.0
 * Requires at least: 6.9
 * Requires PHP:      7.4
 * License:           GPL-2.0-or-later
 * License URI:       https://www.gnu.org/licenses/gpl-2.0.html
 * Update URI:        false
 * Text Domain:       wp-abilities-companion
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

defined( 'ABSPATH' ) || exit;

const VERSION        = '0.1.0';
const PLUGIN_FILE    = __FILE__;
const REST_NAMESPACE = 'wp-abilities-companion/v1';

spl_autoload_register(
	static function ( string $class_name ): void {
		if ( 0 === strpos( $class_name, __NAMESPACE__ . '\\' ) ) {
			$path = strtolower( strtr( substr( $class_name, strlen( __NAMESPACE__ ) ), '_\\', '-/' ) );
			$file = __DIR__ . '/includes' . preg_replace( '~[^/]+$~', 'class-$0.php', $path );
			if ( is_file( $file ) ) {
				require $file;
			}
		}
	}
);

/**
 * Builds the plugin's objects and hooks them in.
 */
function start(): void {
	// WordPress checks "Requires at least" on activation, but not after a downgrade.
	if ( ! function_exists( 'wp_get_abilities' ) ) {
		return;
	}

	$origins   = new Origins();
	$inventory = new Inventory( $origins );
	$guard     = new Run_Guard( $inventory );
	$recorder  = new Recordings\Recorder();

	$origins->add_hooks();
	$guard->add_hooks();
	$recorder->add_hooks();
	( new Write_Guard() )->add_hooks();
	( new Self_Protection() )->add_hooks();
	( new Post_Details() )->add_hooks();
	( new Posts_Route() )->add_hooks();
	( new Content\Seo_Route() )->add_hooks();
	( new Content\Languages() )->add_hooks();
	( new Stored\Text_Route( $origins ) )->add_hooks();
	( new Stored\Documents_Route() )->add_hooks();
	( new Appearance\Theme_Settings_Route( $origins ) )->add_hooks();
	( new Appearance\Custom_Css_Route() )->add_hooks();
	( new Html_Filter() )->add_hooks();
	( new Comment_Status() )->add_hooks();
	( new Updates_Route() )->add_hooks();
	( new Code\Code_Route() )->add_hooks();
	( new Permalinks_Route() )->add_hooks();
	( new Visitors\Page_Caches() )->add_hooks();
	( new Visitors\Previews() )->add_hooks();
	( new Catalog_Route( $inventory ) )->add_hooks();
	( new Run_Route( $inventory, $guard ) )->add_hooks();
	( new Changes\Changes_Route( $recorder, $inventory ) )->add_hooks();
	( new Recordings\Retention() )->add_hooks();

	if ( is_admin() ) {
		( new Settings_Page( $inventory ) )->add_hooks();
		( new History\Changes_Page() )->add_hooks();
		( new History\Edit_Screen() )->add_hooks();
	}
	if ( defined( 'WP_CLI' ) && WP_CLI ) {
		\WP_CLI::add_command( 'abilities-companion', new Command( $inventory ) );
		\WP_CLI::add_command( 'abilities-companion changes', array( new History\Changes_Command(), 'changes' ) );
		\WP_CLI::add_command( 'abilities-companion undo', array( new History\Changes_Command(), 'undo' ) );
	}
}

start();

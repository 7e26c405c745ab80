<?php
/**
 * The steps that turn a folder into a site. Each runs as a job.
 *
 * @package WP_Abilities_Adapter
 */

/**
 * Installs WordPress, and leaves a copy of the fresh database for later sites to start from.
 */
function embedded_install(): void {
	require_once ABSPATH . 'wp-admin/includes/upgrade.php';
	wp_install( 'Embedded WordPress', 'admin', 'admin@example.com', false, '', wp_generate_password() );
	$database = new PDO( 'sqlite:' . FQDB );
	$database->exec( 'VACUUM INTO ' . $database->quote( DB_DIR . '/installed.sqlite' ) );
}

/**
 * Gives the site its address and its users.
 *
 * @param string $url        The home address.
 * @param string $permalinks The permalink structure.
 * @return array Each user's credentials, by username.
 */
function embedded_configure( string $url, string $permalinks ): array {
	update_option( 'siteurl', $url );
	update_option( 'home', $url );
	update_option( 'permalink_structure', $permalinks );
	delete_option( 'rewrite_rules' );

	// These passwords are random, so a slow hash would protect nothing.
	add_filter( 'wp_hash_password_options', static fn() => array( 'cost' => 4 ) );
	$users = array();
	foreach ( array( 'admin', 'editor', 'author', 'subscriber' ) as $name ) {
		$password = wp_generate_password( 24, false );
		$id       = username_exists( $name );
		if ( $id ) {
			wp_set_password( $password, $id );
		} else {
			$id = wp_insert_user(
				array(
					'user_login' => $name,
					'user_pass'  => $password,
					'user_email' => "$name@example.com",
					'role'       => $name,
				)
			);
		}
		$users[ $name ] = array(
			'id'            => $id,
			'username'      => $name,
			'password'      => WP_Application_Passwords::create_new_application_password( $id, array( 'name' => 'Embedded' ) )[0],
			'loginPassword' => $password,
		);
	}
	return $users;
}

/**
 * Makes the site the first of a network in subdirectories.
 *
 * @param string $domain Host and port.
 * @param string $path   The network's path, with both slashes.
 * @return true|WP_Error
 */
function embedded_create_network( string $domain, string $path ) {
	global $wpdb;
	require_once ABSPATH . 'wp-admin/includes/upgrade.php';
	foreach ( $wpdb->tables( 'ms_global' ) as $table => $prefixed ) {
		$wpdb->$table = $prefixed;
	}
	install_network();
	return populate_network( 1, $domain, 'admin@example.com', 'Embedded network', $path );
}

/**
 * Activates the plugin in a folder as the administrator: for the whole network, where there is one.
 *
 * @param string $slug The folder's name.
 * @return null|WP_Error
 */
function embedded_activate( string $slug ) {
	$file = array_key_first( get_plugins( "/$slug" ) );
	if ( ! $file ) {
		return new WP_Error( 'no_plugin', 'No PHP file at the top of the folder has a "Plugin Name:" header.' );
	}
	wp_set_current_user( 1 );
	// Reported early, since a plugin may end the request to redirect to its welcome page.
	add_action( 'activated_plugin', static fn( $plugin ) => "$slug/$file" === $plugin && embedded_report( array( 'value' => null ) ), PHP_INT_MIN );
	return activate_plugin( "$slug/$file", '', is_multisite() );
}

/**
 * Switches to a theme. Of a parent and its child, to the child.
 *
 * @param string ...$slugs The themes' folders.
 * @return null|WP_Error
 */
function embedded_switch_theme( string ...$slugs ) {
	$themes  = array_map( 'wp_get_theme', $slugs );
	$parents = array_map( static fn( WP_Theme $theme ) => $theme->get( 'Template' ), $themes );
	$chosen  = array_values( array_diff( $slugs, $parents ) );
	if ( 1 !== count( $chosen ) ) {
		return new WP_Error( 'several_themes', 'A site has one theme, or a child theme and its parent.' );
	}
	$errors = wp_get_theme( $chosen[0] )->errors();
	// A theme that lacks only its templates still loads its functions.php.
	if ( $errors && 'theme_no_index' !== $errors->get_error_code() ) {
		return $errors;
	}
	wp_set_current_user( 1 );
	switch_theme( $chosen[0] );
	return null;
}

/**
 * Runs the user's set-up file as the administrator.
 *
 * @return null|WP_Error
 */
function embedded_run_setup_file() {
	wp_set_current_user( 1 );
	$returned = require __DIR__ . '/user-setup.php';
	return is_wp_error( $returned ) ? $returned : null;
}

/**
 * Finds or makes a user who has a role, and gives them an application password.
 *
 * @param string $role The role.
 * @return array|WP_Error
 */
function embedded_user_with_role( string $role ) {
	add_filter( 'wp_hash_password_options', static fn() => array( 'cost' => 4 ) );
	$name = 'administrator' === $role ? 'admin' : sanitize_key( $role );
	$id   = username_exists( $name );
	if ( ! $id ) {
		$id = wp_insert_user(
			array(
				'user_login' => $name,
				'user_pass'  => wp_generate_password(),
				'user_email' => "$name@example.com",
				'role'       => $role,
			)
		);
	}
	return is_wp_error( $id ) ? $id : array(
		'id'       => $id,
		'username' => $name,
		'password' => WP_Application_Passwords::create_new_application_password( $id, array( 'name' => wp_generate_uuid4() ) )[0],
	);
}

/**
 * Copies the database into a folder under `copies`.
 *
 * @param string $id The folder's name.
 */
function embedded_save_database( string $id ): void {
	$database = new PDO( 'sqlite:' . FQDB );
	$database->exec( 'VACUUM INTO ' . $database->quote( __DIR__ . "/copies/$id/" . DB_FILE ) );
}

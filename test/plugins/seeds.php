<?php
/**
 * Finishes the set-up that plugins ask of a person, for those that are active.
 */

update_option( 'rank_math_registration_skip', true );

if ( defined( 'REDIRECTION_FILE' ) ) {
	require_once dirname( REDIRECTION_FILE ) . '/database/database.php';
	Red_Database::get_latest_database()->install();
	( new Red_Database_Status() )->finish();
}

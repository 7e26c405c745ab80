<?php
/**
 * Finishes the plugin's set-up, and switches on its redirects.
 */

update_option( 'rank_math_registration_skip', true );
RankMath\Helper::update_modules( array( 'redirections' => 'on' ) );
RankMath\Installer::create_tables( array( 'redirections' ) );

<?php
/**
 * Finishes the plugin's set-up, and switches on its redirects.
 */

require dirname( __DIR__, 2 ) . '/plugins/seeds.php';

RankMath\Helper::update_modules( array( 'redirections' => 'on' ) );
RankMath\Installer::create_tables( array( 'redirections' ) );

<?php
/**
 * Plugin Name: Sweep widget area
 * Description: Gives the block theme a widget area, so that one site offers both templates and widgets.
 */

add_action( 'widgets_init', static fn() => register_sidebar( array( 'id' => 'sidebar-1' ) ) );

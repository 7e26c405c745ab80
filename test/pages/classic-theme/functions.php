<?php

add_theme_support( 'title-tag' );
add_theme_support( 'post-thumbnails' );
register_nav_menus( array( 'primary' => 'Primary' ) );
add_action( 'widgets_init', fn() => register_sidebar( array( 'id' => 'footer', 'name' => 'Footer' ) ) );

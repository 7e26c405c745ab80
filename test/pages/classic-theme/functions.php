<?php

add_theme_support( 'title-tag' );
add_theme_support( 'post-thumbnails' );
register_nav_menus( array( 'primary' => 'Primary' ) );
add_action( 'widgets_init', fn() => register_sidebar( array( 'id' => 'footer', 'name' => 'Footer' ) ) );
add_action( 'init', fn() => register_block_pattern( 'classic/welcome', array( 'title' => 'Welcome', 'content' => '<!-- wp:paragraph --><p>Come in</p><!-- /wp:paragraph -->' ) ) );
add_filter( 'use_block_editor_for_post_type', fn( $uses, $type ) => $uses && 'ware' !== $type, 10, 2 );

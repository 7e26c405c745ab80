<?php
wp_head();
$look = get_option( 'loaf_look', [] );
printf( '<style>:root{--main:%s}</style>', $look['palette'][1]['color'] ?? '#0000ff' );
printf( '<body class="%s"><h1>%s</h1>', get_theme_mod( 'layout', 'wide' ), get_bloginfo( 'name' ) );
while ( have_posts() ) {
	the_post();
	the_content();
}
printf( '<footer>%s %s</footer>', get_theme_mod( 'footer_text', 'Powered by flour' ), $look['notice'] ?? '' );

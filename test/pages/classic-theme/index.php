<!doctype html>
<html>
<head><?php wp_head(); ?></head>
<body>
<nav><?php wp_nav_menu( array( 'theme_location' => 'primary', 'fallback_cb' => false ) ); ?></nav>
<?php
while ( have_posts() ) {
	the_post();
	the_title( '<h1>', '</h1>' );
	the_content();
}
?>
<footer><ul><?php dynamic_sidebar( 'footer' ); ?></ul></footer>
</body>
</html>

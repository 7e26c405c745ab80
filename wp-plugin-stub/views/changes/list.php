<?php
/**
 * The list of changes.
 *
 * @package WP_Abilities_Companion
 *
 * @var array<string, mixed> $args What Changes_Page::render() passes.
 */

namespace WP_Abilities_Companion\History;

defined( 'ABSPATH' ) || exit;

$filters = array_filter( $args['filters'], 'strlen' );
$links   = paginate_links(
	array(
		'base'    => Changes_Page::url( $filters ) . '%_%',
		'format'  => '&paged=%#%',
		'current' => $args['page'],
		'total'   => $args['pages'],
	)
);
?>
<div class="wrap wpac-changes">
	<h1><?php esc_html_e( 'AI Changes', 'wp-abilities-companion' ); ?></h1>
	<p><?php esc_html_e( 'What AI agents have changed on this site in the last 30 days.', 'wp-abilities-companion' ); ?></p>
	<?php Changes_Page::view( 'filters', $args['filters'] ); ?>

	<p>
		<?php
		/* translators: %s: a number. */
		echo esc_html( sprintf( _n( '%s change', '%s changes', $args['total'], 'wp-abilities-companion' ), number_format_i18n( $args['total'] ) ) );
		if ( isset( $filters['post'] ) ) {
			/* translators: %s: a post's title or id. */
			echo ' ' . esc_html( sprintf( __( 'to "%s"', 'wp-abilities-companion' ), get_post( (int) $filters['post'] )->post_title ?? $filters['post'] ) );
		}
		?>
		<?php if ( $filters ) : ?>
			· <a href="<?php echo esc_url( Changes_Page::url() ); ?>"><?php esc_html_e( 'Show all', 'wp-abilities-companion' ); ?></a>
		<?php endif; ?>
	</p>

	<?php
	foreach ( $args['changes'] as $change ) {
		Changes_Page::view( 'card', compact( 'change' ) + array( 'in_list' => true ) );
	}
	?>
	<?php if ( $links ) : ?>
		<nav class="wpac-pages" aria-label="<?php esc_attr_e( 'Pages', 'wp-abilities-companion' ); ?>"><?php echo wp_kses_post( $links ); ?></nav>
	<?php endif; ?>
</div>

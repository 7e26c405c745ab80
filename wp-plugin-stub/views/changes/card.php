<?php
/**
 * One change: who, when and what.
 *
 * @package WP_Abilities_Companion
 *
 * @var array<string, mixed> $args The `change`, and whether it is `in_list`, where less is shown.
 */

namespace WP_Abilities_Companion\History;

defined( 'ABSPATH' ) || exit;

$listing = new Listing( $args['change'] );
$details = $args['in_list'] ? Details::in_brief( $args['change'] ) : Details::in_full( $args['change'] );
$link    = static fn( string $change ): string => Changes_Page::url( compact( 'change' ) );
$heading = "wpac-$listing->id";
$facts   = array(
	/* translators: 1: a user's name, 2: a program's name. */
	'' === $listing->client ? $listing->user : sprintf( __( '%1$s through %2$s', 'wp-abilities-companion' ), $listing->user, $listing->client ),
	wp_date( get_option( 'date_format' ) . ', ' . get_option( 'time_format' ), $listing->time ),
	$listing->ability,
);
$several = count( array_unique( array_column( $details->fields, 'thing' ) ) ) > 1 || count( $args['change']->summary()->targets ) > 1;
?>
<article class="wpac-change<?php echo $listing->undone_by && ! $listing->undoable ? ' wpac-undone' : ''; ?>" aria-labelledby="<?php echo esc_attr( $heading ); ?>">
	<div>
		<h2 id="<?php echo esc_attr( $heading ); ?>"><?php echo esc_html( $listing->effects ); ?></h2>
		<p class="description">
			<?php echo esc_html( implode( ' · ', array_filter( $facts ) ) ); ?> ·
			<a href="<?php echo esc_url( $link( $listing->id ) ); ?>"><?php echo esc_html( $listing->id ); ?></a>
			<?php if ( $listing->undoes ) : ?>
				· <?php esc_html_e( 'undoes', 'wp-abilities-companion' ); ?> <a href="<?php echo esc_url( $link( $listing->undoes ) ); ?>"><?php echo esc_html( $listing->undoes ); ?></a>
			<?php endif; ?>
		</p>
		<?php if ( $details->fields ) : ?>
			<dl>
				<?php foreach ( $details->fields as $field ) : ?>
					<dt><?php echo esc_html( ( $several && ! str_contains( $field['thing'], "\"{$field['field']}\"" ) ? "{$field['thing']}: " : '' ) . $field['field'] ); ?></dt>
					<?php if ( $field['values'] ) : ?>
						<dd><?php echo Word_Diff::html( $field['values'][0], $field['values'][1], $args['in_list'] ? 80 : 4000 ); ?></dd>
					<?php else : ?>
						<dd class="description"><?php esc_html_e( 'Not shown, in case it is a secret.', 'wp-abilities-companion' ); ?></dd>
					<?php endif; ?>
				<?php endforeach; ?>
			</dl>
		<?php endif; ?>
		<?php if ( $details->has_more && $args['in_list'] ) : ?>
			<p><a href="<?php echo esc_url( $link( $listing->id ) ); ?>" aria-describedby="<?php echo esc_attr( $heading ); ?>"><?php esc_html_e( 'Show all fields', 'wp-abilities-companion' ); ?></a></p>
		<?php elseif ( $details->has_more ) : ?>
			<p><?php esc_html_e( 'It changed more fields than can be listed here.', 'wp-abilities-companion' ); ?></p>
		<?php endif; ?>
	</div>
	<div class="wpac-state">
		<?php if ( $listing->undone_by ) : ?>
			<a href="<?php echo esc_url( $link( $listing->undone_by[0] ) ); ?>"><?php echo esc_html( $listing->status ); ?></a>
		<?php else : ?>
			<?php echo esc_html( $listing->status ); ?>
		<?php endif; ?>
		<?php if ( $listing->undoable && $args['in_list'] ) : ?>
			<a class="button" href="<?php echo esc_url( $link( $listing->id ) ); ?>" aria-describedby="<?php echo esc_attr( $heading ); ?>"><?php esc_html_e( 'Undo', 'wp-abilities-companion' ); ?></a>
		<?php endif; ?>
	</div>
</article>

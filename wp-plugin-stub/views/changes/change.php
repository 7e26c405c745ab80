<?php
/**
 * One change in full, with the question whether to undo it.
 *
 * @package WP_Abilities_Companion
 *
 * @var array<string, mixed> $args The `change`, and the `report` of an undo that has just been made.
 */

namespace WP_Abilities_Companion\History;

defined( 'ABSPATH' ) || exit;

$change   = $args['change'];
$is_done  = (bool) $args['report'];
$report   = $args['report'] ?? ( $change && ( new Listing( $change ) )->undoable ? new Report( $change, 'wp-admin', true ) : null );
$restored = $report && $report->restored;
$problems = $report ? $report->problems : array();
if ( ! $restored ) {
	$headline = $is_done ? __( 'Nothing was undone.', 'wp-abilities-companion' ) : __( 'This change cannot be undone now.', 'wp-abilities-companion' );
} elseif ( $problems ) {
	$headline = $is_done ? __( 'A part of the change has been undone. This stays:', 'wp-abilities-companion' ) : __( 'Undo a part of this change? This would stay:', 'wp-abilities-companion' );
} else {
	$headline = $is_done ? __( 'The change has been undone.', 'wp-abilities-companion' ) : __( 'Undo this change?', 'wp-abilities-companion' );
}
?>
<div class="wrap wpac-changes">
	<h1><?php esc_html_e( 'AI Changes', 'wp-abilities-companion' ); ?></h1>
	<p><a href="<?php echo esc_url( Changes_Page::url() ); ?>"><?php esc_html_e( '← All changes', 'wp-abilities-companion' ); ?></a></p>

	<?php if ( $report ) : ?>
		<div class="notice inline <?php echo $problems ? 'notice-warning' : ( $is_done ? 'notice-success' : 'notice-info' ); ?>" role="status">
			<p><strong><?php echo esc_html( $headline ); ?></strong></p>
			<?php foreach ( array_merge( $problems, $report->notes ) as $sentence ) : ?>
				<p><?php echo esc_html( $sentence ); ?></p>
			<?php endforeach; ?>
			<?php if ( $restored && ! $is_done ) : ?>
				<form method="post">
					<?php wp_nonce_field( Changes_Page::SLUG . $change->id ); ?>
					<p>
						<button class="button button-primary" name="undo" value="1"><?php esc_html_e( 'Yes, undo it', 'wp-abilities-companion' ); ?></button>
						<a class="button" href="<?php echo esc_url( Changes_Page::url() ); ?>"><?php esc_html_e( 'Cancel', 'wp-abilities-companion' ); ?></a>
					</p>
				</form>
			<?php endif; ?>
		</div>
	<?php endif; ?>

	<?php if ( $change ) : ?>
		<?php Changes_Page::view( 'card', compact( 'change' ) + array( 'in_list' => false ) ); ?>
	<?php else : ?>
		<p><?php esc_html_e( 'This site has no recording of that change. Recordings are kept for 30 days.', 'wp-abilities-companion' ); ?></p>
	<?php endif; ?>
</div>

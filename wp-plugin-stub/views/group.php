<?php
/**
 * One group's rows on the settings page.
 *
 * @package WP_Abilities_Companion
 *
 * @var array<string, mixed> $args The group's `slug`, `label`, `source` and `rows`.
 */

namespace WP_Abilities_Companion;

defined( 'ABSPATH' ) || exit;

$effects = array(
	Effect::READ        => __( 'Read', 'wp-abilities-companion' ),
	Effect::WRITE       => __( 'Write', 'wp-abilities-companion' ),
	Effect::DESTRUCTIVE => __( 'Destructive', 'wp-abilities-companion' ),
);
$sources = array(
	'built-in' => __( 'built into the adapter', 'wp-abilities-companion' ),
	'derived'  => __( 'from REST routes', 'wp-abilities-companion' ),
);

?>
<tbody data-source="<?php echo esc_attr( $args['source'] ); ?>">
	<tr class="wpac-group">
		<td><input type="checkbox" data-kind="group" value="<?php echo esc_attr( $args['slug'] ); ?>" aria-label="<?php echo esc_attr( $args['label'] ); ?>"></td>
		<th scope="rowgroup" colspan="2">
			<button type="button" class="button-link" aria-expanded="false"><span class="dashicons dashicons-arrow-right" aria-hidden="true"></span><?php echo esc_html( $args['label'] ); ?></button>
			<span class="wpac-source"><?php echo esc_html( $sources[ $args['source'] ] ?? '' ); ?></span>
			<a href="<?php echo esc_attr( "#wpac-others-{$args['slug']}" ); ?>" class="wpac-others" hidden><?php esc_html_e( 'Others still do this job', 'wp-abilities-companion' ); ?></a>
		</th>
		<td class="wpac-status"></td>
		<td class="wpac-tokens"></td>
	</tr>
	<?php foreach ( $args['rows'] as $row ) : ?>
		<tr class="wpac-ability" hidden data-plugin="<?php echo esc_attr( $row['plugin'] ); ?>" data-effect="<?php echo esc_attr( $row['effect'] ); ?>" data-like="<?php echo esc_attr( $row['like'] ); ?>" data-offered="<?php echo (int) $row['offered']; ?>" data-in-rest="<?php echo (int) $row['in_rest']; ?>">
			<td><input type="checkbox" data-kind="ability" id="<?php echo esc_attr( "wpac:{$row['name']}" ); ?>" value="<?php echo esc_attr( $row['name'] ); ?>"></td>
			<th scope="row">
				<label for="<?php echo esc_attr( "wpac:{$row['name']}" ); ?>"><strong><?php echo esc_html( $row['label'] ); ?></strong> <code><?php echo esc_html( $row['name'] ); ?></code></label>
				<p class="description"><?php echo esc_html( $row['description'] ); ?></p>
			</th>
			<td><span class="wpac-badge" title="<?php echo esc_attr( ucfirst( $row['risk'] ) ); ?>"><?php echo esc_html( $effects[ $row['effect'] ] ); ?></span></td>
			<td class="wpac-status"></td>
			<td class="wpac-tokens"><?php echo (int) $row['tokens']; ?></td>
		</tr>
	<?php endforeach; ?>
</tbody>

<?php
/**
 * One group's rows on the settings page.
 *
 * @package WP_Abilities_Companion
 *
 * @var array<string, mixed> $args The group's `slug`, `label` and `rows`.
 */

namespace WP_Abilities_Companion;

defined( 'ABSPATH' ) || exit;

$effects = array(
	Effect::READ        => __( 'Read', 'wp-abilities-companion' ),
	Effect::WRITE       => __( 'Write', 'wp-abilities-companion' ),
	Effect::DESTRUCTIVE => __( 'Destructive', 'wp-abilities-companion' ),
);

?>
<tbody>
	<tr class="wpac-group">
		<td><input type="checkbox" data-kind="group" value="<?php echo esc_attr( $args['slug'] ); ?>" aria-label="<?php echo esc_attr( $args['label'] ); ?>"></td>
		<th scope="rowgroup" colspan="2">
			<button type="button" class="button-link" aria-expanded="false"><span class="dashicons dashicons-arrow-right" aria-hidden="true"></span><?php echo esc_html( $args['label'] ); ?></button>
		</th>
		<td class="wpac-status"></td>
		<td class="wpac-tokens"></td>
	</tr>
	<?php
	foreach ( $args['rows'] as list( 'ability' => $ability, 'entry' => $entry, 'risk' => $risk, 'like' => $like, 'tokens' => $tokens ) ) :
		$effect = $risk ? Effect::DESTRUCTIVE : $entry->effect();
		?>
		<tr class="wpac-ability" hidden data-plugin="<?php echo esc_attr( $entry->plugin ); ?>" data-effect="<?php echo esc_attr( $effect ); ?>" data-like="<?php echo esc_attr( $like ); ?>" data-offered="<?php echo (int) $entry->is_offered(); ?>" data-in-rest="<?php echo (int) $entry->is_in_rest(); ?>">
			<td><input type="checkbox" data-kind="ability" id="<?php echo esc_attr( "wpac:$entry->name" ); ?>" value="<?php echo esc_attr( $entry->name ); ?>"></td>
			<th scope="row">
				<label for="<?php echo esc_attr( "wpac:$entry->name" ); ?>"><strong><?php echo esc_html( $ability->get_label() ); ?></strong> <code><?php echo esc_html( $entry->name ); ?></code></label>
				<p class="description"><?php echo esc_html( $ability->get_description() ); ?></p>
			</th>
			<td><span class="wpac-badge" title="<?php echo esc_attr( ucfirst( (string) $risk ) ); ?>"><?php echo esc_html( $effects[ $effect ] ); ?></span></td>
			<td class="wpac-status"></td>
			<td class="wpac-tokens"><?php echo (int) $tokens; ?></td>
		</tr>
	<?php endforeach; ?>
</tbody>

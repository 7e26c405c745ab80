<?php
/**
 * The switches of the REST namespaces.
 *
 * @package WP_Abilities_Companion
 *
 * @var array<string, mixed> $args The `namespaces`.
 */

namespace WP_Abilities_Companion;

defined( 'ABSPATH' ) || exit;

?>
<fieldset class="card" aria-labelledby="wpac-routes">
	<h2 id="wpac-routes"><?php esc_html_e( 'REST routes of plugins', 'wp-abilities-companion' ); ?></h2>
	<p class="description"><?php esc_html_e( 'The adapter makes abilities of the routes in each namespace that is on, for plugins that have too few. Of several versions, choose the newest.', 'wp-abilities-companion' ); ?></p>
	<?php foreach ( $args['namespaces'] as $name ) : ?>
		<label><input type="checkbox" data-kind="routes" value="<?php echo esc_attr( $name ); ?>"> <code><?php echo esc_html( $name ); ?></code></label>
	<?php endforeach; ?>
	<?php if ( ! $args['namespaces'] ) : ?>
		<p><?php esc_html_e( 'No plugin has REST routes.', 'wp-abilities-companion' ); ?></p>
	<?php endif; ?>
</fieldset>

<?php
/**
 * The switches of the REST namespaces.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

defined( 'ABSPATH' ) || exit;

$namespaces = Route_Namespaces::all();
$of_agents  = Route_Namespaces::of_agents();

?>
<fieldset class="card" aria-labelledby="wpac-routes">
	<h2 id="wpac-routes"><?php esc_html_e( 'REST routes of plugins', 'wp-abilities-companion' ); ?></h2>
	<p class="description"><?php esc_html_e( 'The adapter makes abilities of the routes in each namespace that is on, for plugins that have too few. Of several versions, choose the newest.', 'wp-abilities-companion' ); ?></p>
	<?php foreach ( $namespaces as $name ) : ?>
		<label>
			<input type="checkbox" data-kind="routes" value="<?php echo esc_attr( $name ); ?>" data-of-agent="<?php echo (int) in_array( $name, $of_agents, true ); ?>">
			<code><?php echo esc_html( $name ); ?></code>
			<?php if ( in_array( $name, $of_agents, true ) ) : ?>
				<span class="description"><?php esc_html_e( 'On in an agent’s config', 'wp-abilities-companion' ); ?></span>
			<?php endif; ?>
		</label>
	<?php endforeach; ?>
	<?php if ( ! $namespaces ) : ?>
		<p><?php esc_html_e( 'No plugin has REST routes.', 'wp-abilities-companion' ); ?></p>
	<?php endif; ?>
</fieldset>

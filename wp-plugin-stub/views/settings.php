<?php
/**
 * The settings page. Its script fills in the state of the switches, the counts and the statuses.
 *
 * @package WP_Abilities_Companion
 *
 * @var array<string, mixed> $args What Settings_Page::render() passes.
 */

namespace WP_Abilities_Companion;

defined( 'ABSPATH' ) || exit;

?>
<div class="wrap" id="wpac" data-nonce="<?php echo esc_attr( wp_create_nonce( Settings_Page::SLUG ) ); ?>" data-toggles="<?php echo esc_attr( wp_json_encode( $args['toggles'] ) ); ?>">
	<h1><?php esc_html_e( 'AI Abilities', 'wp-abilities-companion' ); ?></h1>
	<p><?php esc_html_e( 'Choose what AI agents may do on this site. Changes are saved at once, and do not affect the block editor.', 'wp-abilities-companion' ); ?></p>

	<div class="notice notice-warning inline">
		<p>
			<strong><?php esc_html_e( 'These switches cover abilities only.', 'wp-abilities-companion' ); ?></strong>
			<?php esc_html_e( 'An application password still reaches the rest of the REST API with all the rights of its user, so give each agent its own user with the smallest role that will do.', 'wp-abilities-companion' ); ?>
		</p>
	</div>
	<div class="notice notice-error inline hide-if-js"><p><?php esc_html_e( 'This page needs JavaScript. WP-CLI can set the same switches: wp abilities-companion.', 'wp-abilities-companion' ); ?></p></div>
	<div class="notice notice-error inline" id="wpac-error" role="alert" hidden><p></p></div>

	<div id="wpac-columns" hidden>
		<div>
			<div class="wpac-toolbar">
				<label>
					<input type="checkbox" data-kind="all">
					<strong><?php esc_html_e( 'Allow agents', 'wp-abilities-companion' ); ?></strong>
				</label>
				<label>
					<input type="checkbox" data-kind="read_only">
					<strong><?php esc_html_e( 'Read-only', 'wp-abilities-companion' ); ?></strong>
					<span class="description"><?php esc_html_e( '(only abilities that read)', 'wp-abilities-companion' ); ?></span>
				</label>
				<span>
					<label for="wpac-role"><?php esc_html_e( 'View as', 'wp-abilities-companion' ); ?></label>
					<select id="wpac-role" autocomplete="off">
						<option value=""><?php esc_html_e( 'Any role', 'wp-abilities-companion' ); ?></option>
						<?php wp_dropdown_roles(); ?>
					</select>
				</span>
				<input type="search" id="wpac-search" aria-label="<?php esc_attr_e( 'Search abilities', 'wp-abilities-companion' ); ?>" placeholder="<?php esc_attr_e( 'Search abilities', 'wp-abilities-companion' ); ?>">
			</div>

			<table class="widefat fixed" id="wpac-abilities">
				<caption id="wpac-summary"></caption>
				<thead>
					<tr>
						<td class="wpac-switch"></td>
						<th scope="col"><?php esc_html_e( 'Group or ability', 'wp-abilities-companion' ); ?></th>
						<th scope="col" class="wpac-effect"><?php esc_html_e( 'Effect', 'wp-abilities-companion' ); ?></th>
						<th scope="col" class="wpac-status"><?php esc_html_e( 'Status', 'wp-abilities-companion' ); ?></th>
						<th scope="col" class="wpac-tokens"><?php esc_html_e( 'Tokens', 'wp-abilities-companion' ); ?></th>
					</tr>
				</thead>
				<?php
				Rows::print_built_in();
				Rows::print_registered( $args['inventory'] );
				?>
				<tfoot id="wpac-none" hidden>
					<tr><td colspan="5"><?php esc_html_e( 'No abilities found.', 'wp-abilities-companion' ); ?></td></tr>
				</tfoot>
			</table>
			<div id="wpac-overlaps" aria-live="polite"></div>
			<p class="description"><?php esc_html_e( 'Built-in abilities and those from REST routes use the ordinary REST API, so their switches hold for the adapter, and not for other programs.', 'wp-abilities-companion' ); ?></p>
			<p class="description"><?php esc_html_e( 'Tokens estimate the cost of listing abilities as separate tools. By default the adapter searches them instead, for a fixed cost of under 1,000 tokens.', 'wp-abilities-companion' ); ?></p>
		</div>

		<div>
			<fieldset class="card" aria-labelledby="wpac-plugins">
				<h2 id="wpac-plugins"><?php esc_html_e( 'Abilities by plugin', 'wp-abilities-companion' ); ?></h2>
				<?php foreach ( $args['inventory']->plugins() as $slug => $label ) : ?>
					<label><input type="checkbox" data-kind="plugin" value="<?php echo esc_attr( $slug ); ?>"> <?php echo esc_html( $label ); ?> <span class="description"></span></label>
				<?php endforeach; ?>
			</fieldset>

			<?php
			load_template( __DIR__ . '/routes.php', false );
			load_template( __DIR__ . '/connect.php', false );
			?>
		</div>
	</div>
</div>

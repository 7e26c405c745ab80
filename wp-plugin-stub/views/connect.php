<?php
/**
 * How to connect an MCP client to this site.
 *
 * @package WP_Abilities_Companion
 */

namespace WP_Abilities_Companion;

defined( 'ABSPATH' ) || exit;

?>
<div class="card" id="wpac-connect">
	<h2><?php esc_html_e( 'Connect a client', 'wp-abilities-companion' ); ?></h2>
	<ol>
		<li>
			<?php esc_html_e( 'On your computer, with Node.js 20.18 or later, open a terminal in your copy of wp-abilities-adapter’s repository, and install it:', 'wp-abilities-companion' ); ?>
			<code dir="ltr">npm run install:global</code>
		</li>
		<li>
			<?php esc_html_e( 'Run this. It finds your MCP clients, and asks what the agent may do:', 'wp-abilities-companion' ); ?>
			<code dir="ltr" id="wpac-command">wp-abilities connect <?php echo esc_html( esc_url_raw( home_url() ) ); ?></code>
			<button type="button" class="button button-small" id="wpac-copy"><?php esc_html_e( 'Copy', 'wp-abilities-companion' ); ?></button>
		</li>
		<li><?php esc_html_e( 'Approve it in your browser, as the user that the agent should be, and restart the client.', 'wp-abilities-companion' ); ?></li>
	</ol>
	<p class="description"><?php esc_html_e( 'If you were given the adapter as an .mcpb file, open that with Claude Desktop instead, and enter this site’s address.', 'wp-abilities-companion' ); ?></p>
	<?php if ( ! wp_is_application_passwords_available() ) : ?>
		<p><strong><?php esc_html_e( 'Application passwords are off on this site, so step 3 will fail. They need HTTPS, and a security plugin may have switched them off.', 'wp-abilities-companion' ); ?></strong></p>
	<?php endif; ?>
</div>

import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Site } from '../wordpress/site.js';

const SET_UP = {
  'wp-super-cache': {
    file: 'wp-cache.php',
    php: `$home = WP_PLUGIN_DIR . '/wp-super-cache/';
      file_put_contents( WP_CONTENT_DIR . '/wp-cache-config.php', str_replace( '?>', '', file_get_contents( $home . 'wp-cache-config-sample.php' ) )
        . '$cache_enabled = true; $super_cache_enabled = true; $wp_cache_slash_check = 1; $wp_cache_home_path = "/"; $cache_rebuild_files = 0;' );
      wp_mkdir_p( WP_CONTENT_DIR . '/cache' );
      file_put_contents( WP_CONTENT_DIR . '/advanced-cache.php', "<?php // WP SUPER CACHE 1.2\\n define( 'WPCACHEHOME', '$home' ); include_once WPCACHEHOME . 'wp-cache-phase1.php';" );`,
  },
  'w3-total-cache': {
    file: 'w3-total-cache.php',
    php: `wp_mkdir_p( WP_CONTENT_DIR . '/w3tc-config' );
      wp_mkdir_p( WP_CONTENT_DIR . '/cache/tmp' );
      $config = W3TC\\Dispatcher::config();
      $config->set( 'pgcache.enabled', true );
      $config->set( 'pgcache.engine', 'file' );
      $config->set( 'browsercache.enabled', false );
      $config->save();
      copy( W3TC_DIR . '/wp-content/advanced-cache.php', WP_CONTENT_DIR . '/advanced-cache.php' );`,
  },
};

/**
 * Turns on a real page cache, on a site that has the constant WP_CACHE. Its activation hook is not run, since that
 * would edit the wp-config.php that all test sites share.
 */
export async function turnOnPageCache(site: Site, folder: string) {
  const slug = basename(folder);
  symlinkSync(folder, join(site.contentDir, 'plugins', slug));
  await site.php(
    `update_option( 'active_plugins', [ ...get_option( 'active_plugins' ), '${slug}/${SET_UP[slug].file}' ] );`,
  );
  await site.php(SET_UP[slug].php);
}

<?php
/**
 * A persistent object cache: WordPress's own, with each value also kept in a file.
 *
 * @package WP_Abilities_Adapter
 */

require_once ABSPATH . WPINC . '/class-wp-object-cache.php';

class Recorded_File_Cache extends WP_Object_Cache {
	private array $local = [];

	private function file( $key, $group ) {
		return WP_CONTENT_DIR . '/cached-' . md5( "$group:$key" );
	}

	protected function _exists( $key, $group ) {
		if ( parent::_exists( $key, $group ) || isset( $this->local[ $group ] ) || ! is_file( $this->file( $key, $group ) ) ) {
			return parent::_exists( $key, $group );
		}
		$cache                   = $this->cache;
		$cache[ $group ][ $key ] = unserialize( file_get_contents( $this->file( $key, $group ) ) );
		$this->cache             = $cache;
		return true;
	}

	private function scoped( $key, $group ) {
		return is_multisite() && ! isset( $this->global_groups[ $group ] ) ? $this->blog_prefix . $key : $key;
	}

	public function set( $key, $data, $group = 'default', $expire = 0 ) {
		$group = $group ?: 'default';
		if ( ! isset( $this->local[ $group ] ) ) {
			$draft = tempnam( WP_CONTENT_DIR, 'draft' );
			file_put_contents( $draft, serialize( $data ) );
			rename( $draft, $this->file( $this->scoped( $key, $group ), $group ) );
		}
		return parent::set( $key, $data, $group, $expire );
	}

	public function incr( $key, $offset = 1, $group = 'default' ) {
		$value = parent::incr( $key, $offset, $group );
		return false !== $value && $this->set( $key, $value, $group ) ? $value : false;
	}

	public function delete( $key, $group = 'default', $deprecated = false ) {
		$deleted = parent::delete( $key, $group );
		array_map( 'unlink', glob( $this->file( $this->scoped( $key, $group ?: 'default' ), $group ?: 'default' ) ) );
		return $deleted;
	}

	public function flush() {
		array_map( 'unlink', glob( WP_CONTENT_DIR . '/cached-*' ) );
		return parent::flush();
	}

	public function add_non_persistent_groups( $groups ) {
		$this->local += array_fill_keys( (array) $groups, true );
	}
}

function wp_cache_init() {
	$GLOBALS['wp_object_cache'] = new Recorded_File_Cache();
}
function wp_cache_get( $key, $group = '', $force = false, &$found = null ) {
	return $GLOBALS['wp_object_cache']->get( $key, $group, $force, $found );
}
function wp_cache_set( $key, $data, $group = '', $expire = 0 ) {
	return $GLOBALS['wp_object_cache']->set( $key, $data, $group );
}
function wp_cache_add( $key, $data, $group = '', $expire = 0 ) {
	return $GLOBALS['wp_object_cache']->add( $key, $data, $group );
}
function wp_cache_replace( $key, $data, $group = '', $expire = 0 ) {
	return $GLOBALS['wp_object_cache']->replace( $key, $data, $group );
}
function wp_cache_incr( $key, $offset = 1, $group = '' ) {
	return $GLOBALS['wp_object_cache']->incr( $key, $offset, $group );
}
function wp_cache_decr( $key, $offset = 1, $group = '' ) {
	return wp_cache_incr( $key, -$offset, $group );
}
function wp_cache_delete( $key, $group = '' ) {
	return $GLOBALS['wp_object_cache']->delete( $key, $group );
}
function wp_cache_flush() {
	return $GLOBALS['wp_object_cache']->flush();
}
function wp_cache_close() {
	return true;
}
function wp_cache_switch_to_blog( $id ) {
	$GLOBALS['wp_object_cache']->switch_to_blog( $id );
}
function wp_cache_add_global_groups( $groups ) {
	$GLOBALS['wp_object_cache']->add_global_groups( $groups );
}
function wp_cache_add_non_persistent_groups( $groups ) {
	$GLOBALS['wp_object_cache']->add_non_persistent_groups( $groups );
}

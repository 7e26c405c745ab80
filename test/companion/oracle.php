<?php
/**
 * The truth that the companion's verdicts are held against. It shares no code with the plugin, and tries real
 * objects where the plugin can only make input up.
 *
 * @package WP_Abilities_Adapter
 */

/**
 * Gives every user an object of each common kind.
 */
function oracle_seed(): void {
	foreach ( get_users() as $user ) {
		foreach ( [ 'post', 'page', 'attachment', 'wp_block', 'wp_navigation', 'wp_template', 'wp_template_part', 'nav_menu_item', 'wp_font_family' ] as $type ) {
			foreach ( [ 'draft', 'publish' ] as $status ) {
				$id = wp_insert_post( [ 'post_type' => $type, 'post_status' => $status, 'post_title' => 'Title', 'post_author' => $user->ID ] );
				if ( 'post' === $type ) {
					wp_save_post_revision( $id );
					wp_insert_comment( [ 'comment_post_ID' => $id, 'user_id' => $user->ID, 'comment_content' => 'Text' ] );
				}
			}
		}
	}
	wp_insert_term( 'Second', 'category' );
	wp_insert_term( 'Tag', 'post_tag' );
	wp_create_nav_menu( 'Menu' );
}

/**
 * The inputs to try: none, then each ID with each word and choice, in the required properties and in all.
 */
function oracle_inputs( array $schema, array $ids ): Generator {
	yield $schema ? [] : null;
	$properties = (array) ( $schema['properties'] ?? [] );
	$words      = [ 'post', 'page', 'category', 'post_tag', 'draft', 'view', 'edit', 'me', 'hello.php', get_stylesheet() ];
	foreach ( $properties ? $ids : [] as $id ) {
		foreach ( [ ...$words, (string) $id ] as $turn => $word ) {
			$input = [];
			foreach ( $properties as $key => $property ) {
				$choices       = array_values( $property['enum'] ?? [] );
				$by_type       = [ 'integer' => $id, 'number' => $id, 'boolean' => (bool) ( $turn % 2 ), 'array' => [ $id ], 'object' => [] ];
				$input[ $key ] = $choices ? $choices[ $turn % count( $choices ) ] : $by_type[ ( (array) ( $property['type'] ?? '' ) )[0] ] ?? $word;
			}
			yield array_intersect_key( $input, array_flip( (array) ( $schema['required'] ?? [] ) ) );
			yield $input;
		}
	}
}

/**
 * The abilities whose permission callback lets a user through for some input.
 */
function oracle_runnable( int $user_id ): array {
	wp_set_current_user( $user_id );
	set_error_handler( fn() => true );
	add_filter( 'wp_die_handler', fn() => fn() => throw new Exception() );
	$ids      = array_unique( [ ...range( 1, 12 ), ...get_posts( [ 'post_type' => get_post_types(), 'post_status' => get_post_stati(), 'fields' => 'ids', 'numberposts' => -1 ] ) ] );
	$runnable = [];
	foreach ( wp_get_abilities() as $name => $ability ) {
		foreach ( oracle_inputs( $ability->get_input_schema(), $ids ) as $input ) {
			try {
				if ( true === $ability->check_permissions( $input ) ) {
					$runnable[] = $name;
					break;
				}
			} catch ( Throwable $error ) {
				continue;
			}
		}
	}
	return $runnable;
}

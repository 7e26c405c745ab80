<?php
/**
 * Plugin Name: Faulty Plugin
 * Description: One sound ability, and the mistakes that make others vanish.
 *
 * @package WP_Abilities_Adapter
 */

/**
 * The arguments of a sound ability, with some replaced.
 *
 * @param array $changes What to replace.
 */
function faulty_args( array $changes = array() ): array {
	return $changes + array(
		'label'               => 'Count loans',
		'description'         => 'Counts the books that are out, with the overdue ones apart.',
		'category'            => 'library',
		'execute_callback'    => static fn() => array( 'out' => 3 ),
		'permission_callback' => static fn() => current_user_can( 'edit_others_posts' ),
		'meta'                => array(
			'show_in_rest' => true,
			'annotations'  => array( 'readonly' => true ),
		),
	);
}

add_action( 'init', static fn() => wp_register_ability( 'library/too-early', faulty_args() ) );

add_action(
	'wp_abilities_api_categories_init',
	static function (): void {
		wp_register_ability_category(
			'library',
			array(
				'label'       => 'Library',
				'description' => 'Books and loans.',
			)
		);
		wp_register_ability_category( 'fines', array( 'label' => 'Fines' ) );
	}
);

add_action(
	'wp_abilities_api_init',
	static function (): void {
		wp_register_ability( 'library/count-loans', faulty_args() );
		wp_register_ability( 'library/List_Books', faulty_args() );
		wp_register_ability( 'library/list-fines', faulty_args( array( 'category' => 'fines' ) ) );
		wp_register_ability( 'library/list-readers', faulty_args( array( 'permission_callback' => null ) ) );
		wp_register_ability(
			'library/list-shelves',
			faulty_args(
				array(
					'description'  => 'Lists each shelf with its room and its free space.',
					'show_in_rest' => true,
					'meta'         => array( 'annotations' => array( 'readonly' => true ) ),
				)
			)
		);
	}
);

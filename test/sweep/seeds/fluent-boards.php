<?php
/**
 * A board with its stages and two tasks. The first stage gets the id 1, which the sweep tries where it knows no other.
 */

$board = ( new FluentBoards\App\Services\BoardService() )->createBoard(
	array(
		'title'       => 'Bakery',
		'type'        => 'to-do',
		// The sweep prefers the largest record.
		'description' => str_repeat( 'Daily work. ', 600 ),
	)
);
( new FluentBoards\App\Services\StageService() )->createDefaultStages( $board );
foreach ( array( 'Order flour', 'Clean the oven' ) as $title ) {
	$task = wp_get_ability( 'fluent-boards/create-task' )->execute(
		array(
			'board_id' => $board->id,
			'stage_id' => 1,
			'title'    => $title,
		)
	);
	if ( is_wp_error( $task ) ) {
		throw new Exception( $task->get_error_message() );
	}
}

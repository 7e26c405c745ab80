<?php
/**
 * Plugin Name: Expenses
 * Description: Has mistakes that take several calls, or several items, to show. The option `expenses_corrected` corrects each of them.
 *
 * @package WP_Abilities_Adapter
 */

/**
 * Chooses between a mistake and its correction.
 */
function expenses_either( $mistake, $correction ) {
	return get_option( 'expenses_corrected' ) ? $correction : $mistake;
}

function expenses_error( $status ) {
	return new WP_Error( 'expenses_error', 'That cannot be done.', [ 'status' => $status ] );
}

function expenses_claims() {
	return get_option( 'expenses_claims', [] );
}

function expenses_store( $claim ) {
	update_option( 'expenses_claims', array_replace( expenses_claims(), [ $claim['id'] => $claim ] ) );
	return $claim;
}

/**
 * Only the IDs of items are required.
 */
function expenses_register( $name, $description, $properties, $permission, $run ) {
	$args = [
		'label'               => $name,
		'description'         => $description,
		'category'            => 'site',
		'input_schema'        => [ 'type' => 'object', 'default' => [], 'properties' => $properties, 'required' => array_values( preg_grep( '/^(claim_)?ids?$/', array_keys( $properties ) ) ) ],
		'execute_callback'    => fn ( $in ) => $run( map_deep( (array) $in, fn ( $value ) => is_string( $value ) ? sanitize_text_field( $value ) : $value ) ),
		'permission_callback' => is_string( $permission ) ? fn () => current_user_can( $permission ) : $permission,
		'meta'                => [ 'show_in_rest' => true, 'annotations' => [ 'readonly' => (bool) preg_match( '/^(get|list)/', $name ), 'destructive' => (bool) preg_match( '/^(delete|clear|trash)/', $name ) ] ],
	];
	wp_register_ability( "expenses/$name", $args );
}

add_action( 'init', fn () => register_post_type( 'expenses_policy', [ 'map_meta_cap' => true ] ) );

add_action(
	'wp_abilities_api_init',
	function () {
		[ $text, $number ] = [ [ 'type' => 'string' ], [ 'type' => 'integer' ] ];
		$flag              = [ 'type' => 'boolean' ];
		$by_id             = [ 'id' => $number ];
		$status            = [ 'type' => 'string', 'enum' => [ 'open', 'approved' ] ];
		$is_staff          = fn () => current_user_can( 'manage_options' );
		$owner             = fn ( $in ) => isset( expenses_claims()[ $in['id'] ] ) && ( $is_staff() || get_current_user_id() === expenses_claims()[ $in['id'] ]['user_id'] );

		$create = function ( $in ) use ( $is_staff ) {
			$id     = expenses_either( count( expenses_claims() ), max( [ 0, ...array_keys( expenses_claims() ) ] ) ) + 1;
			$status = expenses_either( true, $is_staff() ) ? $in['status'] ?? 'open' : 'open';
			return expenses_store( [ 'id' => $id, 'user_id' => get_current_user_id(), 'status' => $status, 'purpose' => $in['purpose'] ?? '', 'amount' => $in['amount'] ?? 1, 'urgent' => $in['urgent'] ?? false, 'balance' => 100 ] );
		};
		expenses_register( 'create-claim', 'Files a claim.', [ 'purpose' => $text, 'amount' => $number + expenses_either( [], [ 'minimum' => 1 ] ), 'status' => $status, 'urgent' => $flag ], 'read', $create );
		expenses_register( 'get-claim', 'Gets a claim. For its owner or an administrator.', $by_id, $owner, fn ( $in ) => expenses_claims()[ $in['id'] ] );

		$list = function ( $in ) {
			$filter = [ 'user_id' => (int) ( $in['user_id'] ?? get_current_user_id() ) ] + expenses_either( [], array_intersect_key( $in, [ 'status' => 1 ] ) );
			return array_values( wp_list_filter( expenses_claims(), $filter ) );
		};
		$self = fn ( $in ) => is_user_logged_in() && expenses_either( true, $is_staff() || get_current_user_id() === (int) ( ( (array) $in )['user_id'] ?? get_current_user_id() ) );
		expenses_register( 'list-claims', 'Lists the claims of one user.', [ 'user_id' => $number, 'status' => $status ], $self, $list );

		$update = fn ( $in ) => expenses_either( false, 'approved' === expenses_claims()[ $in['id'] ]['status'] ) ? expenses_error( 409 ) : expenses_store( array_intersect_key( $in, [ 'purpose' => 1 ] ) + expenses_claims()[ $in['id'] ] );
		expenses_register( 'update-claim', 'Changes a claim. Approved claims cannot be changed.', $by_id + [ 'purpose' => $text ], $owner, $update );

		$rename = fn ( $in ) => expenses_either( 'array_filter', 'expenses_store' )( array_intersect_key( $in, [ 'purpose' => 1 ] ) + expenses_claims()[ $in['id'] ] );
		expenses_register( 'rename-claim', 'Gives a claim another purpose.', $by_id + [ 'purpose' => $text ], $owner, $rename );

		$set_flag = fn ( $in ) => expenses_store( expenses_either( array_filter( $in ), $in ) + expenses_claims()[ $in['id'] ] );
		expenses_register( 'set-claim-urgency', 'Says whether a claim is urgent.', $by_id + [ 'urgent' => $flag ], $owner, $set_flag );

		$owns_all = fn ( $in ) => ! in_array( false, array_map( fn ( $id ) => $owner( [ 'id' => $id ] ), expenses_either( [ $in['ids'][0] ?? 0 ], $in['ids'] ) ), true );
		$withdraw = fn ( $in ) => update_option( 'expenses_claims', array_diff_key( expenses_claims(), array_flip( $in['ids'] ) ) );
		expenses_register( 'clear-some-claims', 'Deletes several claims.', [ 'ids' => [ 'type' => 'array', 'items' => $number, 'minItems' => 1 ] ], $owns_all, $withdraw );

		$remarks    = fn () => get_option( 'expenses_remarks', [] );
		$of_claim   = fn ( $in ) => $owner( [ 'id' => (int) $in['claim_id'] ] );
		$add_remark = fn ( $in ) => update_option( 'expenses_remarks', [ ...$remarks(), $in + [ 'user_id' => get_current_user_id() ] ] );
		expenses_register( 'add-remark', 'Adds a remark to a claim.', [ 'claim_id' => $number, 'text' => $text ], $of_claim, $add_remark );
		expenses_register( 'list-remarks', 'Lists the remarks on a claim.', [ 'claim_id' => $number ], expenses_either( 'read', $of_claim ), fn ( $in ) => array_values( wp_list_filter( $remarks(), $in ) ) );

		expenses_register( 'get-total', 'Gives the amount of a claim. For its owner or an administrator.', $by_id, expenses_either( 'read', $owner ), fn ( $in ) => expenses_claims()[ $in['id'] ]['amount'] ?? expenses_error( 404 ) );

		$pay = fn ( $in ) => expenses_either( false, $in['amount'] > expenses_claims()[ $in['id'] ]['balance'] ) ? expenses_error( 409 ) : expenses_store( [ 'balance' => expenses_claims()[ $in['id'] ]['balance'] - $in['amount'] ] + expenses_claims()[ $in['id'] ] );
		expenses_register( 'settle-claim', 'Pays a part of a claim.', $by_id + [ 'amount' => $number + [ 'minimum' => 1 ] ], fn ( $in ) => $is_staff() && $owner( $in ), fn ( $in ) => $pay( $in + [ 'amount' => 1 ] ) );

		$save = fn ( $in ) => update_option( 'expenses_settings', $in + expenses_either( [], get_option( 'expenses_settings', [] ) ) );
		expenses_register( 'update-settings', 'Changes the settings.', [ 'heading' => $text, 'footer' => $text ], 'manage_options', $save );

		$set_status = fn ( $status, $ids ) => array_map( fn ( $id ) => expenses_store( [ 'status' => $status ] + expenses_claims()[ $id ] ), $ids );
		$staff      = fn ( $in ) => $is_staff() && $owner( $in );
		expenses_register( 'approve-claim', 'Approves a claim.', $by_id, $staff, fn ( $in ) => $set_status( 'approved', [ $in['id'] ] ) );
		expenses_register( 'archive-claim', 'Archives a claim. Administrators only.', $by_id, expenses_either( $owner, $staff ), fn ( $in ) => $set_status( 'archived', expenses_either( array_keys( expenses_claims() ), [ $in['id'] ] ) )[0] );

		$delete = function ( $in ) use ( $remarks, $withdraw ) {
			update_option( 'expenses_remarks', expenses_either( $remarks(), array_values( wp_list_filter( $remarks(), [ 'claim_id' => $in['id'] ], 'NOT' ) ) ) );
			return $withdraw( [ 'ids' => [ $in['id'] ] ] );
		};
		expenses_register( 'delete-claim', 'Deletes a claim and its remarks.', $by_id, $owner, $delete );

		$clear = fn ( $in ) => expenses_either( false, $in['dry_run'] ?? false ) || update_option( 'expenses_claims', [] );
		expenses_register( 'clear-claims', 'Deletes every claim.', [ 'dry_run' => $flag ], 'manage_options', $clear );

		$vote = fn () => add_user_meta( get_current_user_id(), 'expenses_vote', 'yes', expenses_either( false, true ) ) ?: expenses_error( 409 );
		expenses_register( 'cast-vote', 'Votes for the new rates. Each user can vote once.', [ 'comment' => $text ], 'read', $vote );

		$policy = fn ( $id ) => 'expenses_policy' === get_post_type( $id ) ? [ 'id' => (int) $id, 'title' => get_post( $id )->post_title ] : expenses_error( 404 );
		$add    = fn ( $title, $status ) => $policy( wp_insert_post( [ 'post_type' => 'expenses_policy', 'post_title' => $title, 'post_status' => $status ] ) );
		$may    = fn ( $capability ) => fn ( $in ) => 'expenses_policy' === get_post_type( $in['id'] ) && current_user_can( $capability, $in['id'] );

		$add_policy = fn ( $in ) => $add( $in['title'] ?? 'Policy', expenses_either( true, current_user_can( 'publish_posts' ) ) ? $in['status'] ?? 'draft' : 'draft' );
		expenses_register( 'add-policy', 'Adds a policy.', [ 'title' => $text, 'status' => [ 'type' => 'string', 'enum' => [ 'draft', 'publish' ] ] ], 'edit_posts', $add_policy );
		expenses_register( 'get-policy', 'Gets a policy.', $by_id, $may( 'read_post' ), fn ( $in ) => $policy( $in['id'] ) );

		$may_copy = fn ( $in ) => current_user_can( 'edit_posts' ) && $may( expenses_either( 'read', 'read_post' ) )( $in );
		expenses_register( 'duplicate-policy', 'Copies a policy.', $by_id, $may_copy, fn ( $in ) => $add( get_post( $in['id'] )->post_title, 'draft' ) );
		expenses_register( 'trash-policy', 'Moves a policy to the trash.', $by_id, $may( 'delete_post' ), fn ( $in ) => (bool) expenses_either( 'wp_delete_post', 'wp_trash_post' )( $in['id'] ) );

		expenses_register( 'publish-policy', 'Publishes a policy.', $by_id, fn ( $in ) => current_user_can( 'publish_posts' ) && $may( expenses_either( 'read', 'edit_post' ) )( $in ), fn ( $in ) => $policy( 'publish' === get_post_status( $in['id'] ) ? $in['id'] : wp_update_post( [ 'ID' => $in['id'], 'post_status' => 'publish' ] ) ) );

		$page = fn ( $in ) => [ 'post_type' => 'expenses_policy', 'fields' => 'ids', 'orderby' => 'ID', 'numberposts' => 10, 'paged' => expenses_either( 1, $in['page'] ?? 1 ) ];
		expenses_register( 'list-policies', 'Lists the policies.', [ 'page' => $number ], 'read', fn ( $in ) => array_map( $policy, get_posts( $page( $in ) ) ) );
	}
);

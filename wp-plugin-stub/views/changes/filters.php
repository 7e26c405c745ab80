<?php
/**
 * The filters above the list of changes.
 *
 * @package WP_Abilities_Companion
 *
 * @var array<string, mixed> $args The value of each filter.
 */

namespace WP_Abilities_Companion\History;

defined( 'ABSPATH' ) || exit;

$all     = new Search();
$users   = $all->values( 'user_id' );
$clients = $all->values( 'client' );
$menus   = array(
	'author' => array( __( 'User', 'wp-abilities-companion' ), array( '' => __( 'All users', 'wp-abilities-companion' ) ) + array_combine( $users, array_map( array( Listing::class, 'user_name' ), $users ) ) ),
	'client' => array( __( 'Client', 'wp-abilities-companion' ), array( '' => __( 'All clients', 'wp-abilities-companion' ) ) + array_combine( $clients, $clients ) ),
	'days'   => array(
		__( 'Time', 'wp-abilities-companion' ),
		array(
			'' => __( 'Any time', 'wp-abilities-companion' ),
			1  => __( 'Last 24 hours', 'wp-abilities-companion' ),
			7  => __( 'Last 7 days', 'wp-abilities-companion' ),
		),
	),
);
?>
<form method="get" class="wpac-filters" role="search">
	<input type="hidden" name="page" value="<?php echo esc_attr( Changes_Page::SLUG ); ?>">
	<input type="hidden" name="post" value="<?php echo esc_attr( $args['post'] ); ?>">
	<input type="search" name="search" value="<?php echo esc_attr( $args['search'] ); ?>" aria-label="<?php esc_attr_e( 'Search changes', 'wp-abilities-companion' ); ?>" placeholder="<?php esc_attr_e( 'Title, ability or id', 'wp-abilities-companion' ); ?>">
	<?php foreach ( $menus as $name => list( $label, $choices ) ) : ?>
		<select name="<?php echo esc_attr( $name ); ?>" aria-label="<?php echo esc_attr( $label ); ?>">
			<?php foreach ( $choices as $value => $text ) : ?>
				<option value="<?php echo esc_attr( $value ); ?>" <?php selected( $args[ $name ], $value ); ?>><?php echo esc_html( $text ); ?></option>
			<?php endforeach; ?>
		</select>
	<?php endforeach; ?>
	<button class="button"><?php esc_html_e( 'Filter', 'wp-abilities-companion' ); ?></button>
</form>

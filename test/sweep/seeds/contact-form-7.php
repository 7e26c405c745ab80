<?php
/**
 * Saves the plugin's first form, as its editor would. The form that the installer makes lacks some default texts,
 * which the plugin fills in on reading and stores with the first save of any kind.
 */

foreach ( WPCF7_ContactForm::find() as $form ) {
	wpcf7_save_contact_form( array( 'id' => $form->id() ) );
}

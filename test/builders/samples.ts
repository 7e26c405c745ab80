import { php } from '../wordpress/samples.js';
import type { Site } from '../wordpress/site.js';

export const widget = (id: string, widgetType: string, settings: object, elements: object[] = []) => ({
  id,
  elType: 'widget',
  settings,
  elements,
  widgetType,
});
export const box = (
  id: string,
  elType: string,
  elements: object[],
  settings: object = [],
  isInner = false,
) => ({
  id,
  elType,
  settings,
  elements,
  isInner,
});
const typed = ($$type: string, value: unknown) => ({ $$type, value });
const atomicText = (text: string) => typed('html-v3', { content: typed('string', text), children: [] });

/** A page with each kind of element that Elementor has. */
export const PAGE = [
  box('c000001', 'container', [
    widget('head001', 'heading', {
      title: 'Fresh bread',
      header_size: 'h1',
      align: 'center',
      _element_id: 'top',
    }),
    widget('text001', 'text-editor', { editor: '<p>Call <strong>555-0100</strong> at the café.</p>' }),
    widget('butn001', 'button', {
      text: 'Ring us',
      link: { url: 'tel:5550100', is_external: '' },
      size: 'lg',
    }),
    widget('faq0001', 'accordion', {
      tabs: [
        { _id: 'q1', tab_title: 'Do you deliver?', tab_content: '<p>On Fridays.</p>' },
        { _id: 'q2', tab_title: 'Can I order?', tab_content: '<p>Phone 555-0100.</p>' },
      ],
    }),
    widget(
      'nest001',
      'nested-accordion',
      {
        items: [
          { _id: 'n1', item_title: 'Rye' },
          { _id: 'n2', item_title: 'Spelt' },
        ],
      },
      [
        box(
          'c000002',
          'container',
          [widget('text002', 'text-editor', { editor: '<p>Dark loaf.</p>' })],
          [],
          true,
        ),
        box(
          'c000003',
          'container',
          [widget('text003', 'text-editor', { editor: '<p>Light loaf.</p>' })],
          [],
          true,
        ),
      ],
    ),
  ]),
  box('s000001', 'section', [
    box(
      'col0001',
      'column',
      [widget('ibox001', 'icon-box', { title_text: 'Cakes', description_text: 'Made to order.' })],
      { _column_size: 50 },
    ),
    box(
      'col0002',
      'column',
      [widget('list001', 'icon-list', { icon_list: [{ _id: 'l1', text: 'Open daily' }] })],
      { _column_size: 50 },
    ),
  ]),
  box('a000001', 'e-flexbox', [
    {
      ...widget('ahead01', 'e-heading', {
        title: atomicText('Our story'),
        classes: typed('classes', ['e-ahead01-1a2b3c4']),
      }),
      styles: {
        'e-ahead01-1a2b3c4': { id: 'e-ahead01-1a2b3c4', label: 'local', type: 'class', variants: [] },
      },
    },
    widget('apara01', 'e-paragraph', { paragraph: atomicText('Since 1990, on 555-0100.') }),
    widget('abutn01', 'e-button', { text: atomicText('Visit') }),
  ]),
  box('c000004', 'container', [
    widget('addon01', 'acme-card', { card_title: 'Ask on 555-0100', skin: 'order', ratio: 1.5 }),
  ]),
];

/** Stores a page as Elementor does, with a plain copy that is out of date. */
export const seedPage = (site: Site, page: object[] = PAGE, post: object = {}) =>
  site.php<number>(`wp_set_current_user( 1 );
    $id = wp_insert_post( ${php({ post_type: 'page', post_title: 'Bakery', post_status: 'publish', post_content: '<p>Stale</p>', ...post })} );
    update_post_meta( $id, '_elementor_edit_mode', 'builder' );
    update_post_meta( $id, '_elementor_data', wp_slash( wp_json_encode( ${php(page)} ) ) );
    return $id;`);

export const storedPage = (site: Site, id: number) =>
  site.php<{ data: string; copy: string }>(
    `return [ 'data' => get_post_meta( ${id}, '_elementor_data', true ), 'copy' => get_post( ${id} )->post_content ];`,
  );

/** A form as WPForms stores it. Its fields are in another order than their ids. */
export const FORM =
  '{"fields":{"2":{"id":"2","type":"text","label":"Your name"},"1":{"id":"1","type":"select","label":"Bread","choices":{"1":{"label":"Rye"}}}},"id":"1","field_id":3,"settings":{"form_title":"Orders","submit_text":"Send","notification_enable":"1","notifications":{"1":{"email":"{admin_email}","subject":"New order","message":"{all_fields}"}},"confirmations":{"1":{"type":"message","message":"<p class=\\"thanks\\">Thanks!<\\/p>"}}}}';

export const seedForm = (site: Site) =>
  site.php<number>(`kses_remove_filters();
    $id = wp_insert_post( [ 'post_type' => 'wpforms', 'post_title' => 'Orders', 'post_status' => 'publish' ] );
    return wp_update_post( [ 'ID' => $id, 'post_content' => wp_slash( str_replace( '"id":"1","field_id"', "\\"id\\":\\"$id\\",\\"field_id\\"", ${php(FORM)} ) ) ] );`);

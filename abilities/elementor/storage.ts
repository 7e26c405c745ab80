import type { Builder } from '../documents/format.js';

export const ELEMENTOR_STORAGE: Builder = {
  name: 'Elementor',
  field: 'meta._elementor_data',
  mark: { field: 'meta._elementor_edit_mode', value: 'builder' },
  settings: ['meta._elementor_page_settings'],
  designType: 'elementor_library',
};

import { id, integer, string } from '../support/schema.js';

export const MEDIA = {
  id: integer(),
  title: string(),
  alt_text: string(),
  caption: string(),
  mime_type: string(),
  source_url: string(),
  date: string(),
};

export interface Labels {
  alt_text?: string;
  title?: string;
  caption?: string;
  post?: number;
}

export const LABELS = {
  alt_text: string('What the image shows, for people who cannot see it.', { maxLength: 1000 }),
  title: string('Its name in the library.', { maxLength: 300 }),
  caption: string('Text to show beneath it.', { maxLength: 1000 }),
  post: id('The post that it belongs to.'),
};

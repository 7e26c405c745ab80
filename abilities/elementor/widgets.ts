import { nameOf, type Part } from './elements.js';

/** `line` is text with inline HTML, and `html` may have paragraphs. `address` is a bare URL, and `link` an object with one. */
export type SettingKind = 'line' | 'html' | 'address' | 'link' | 'image';

type Settings = Readonly<Record<string, SettingKind>>;

const BOX: Settings = { title_text: 'line', description_text: 'line', link: 'link' };
const TAB: Settings = { tab_title: 'line', tab_content: 'html' };

/**
 * The content settings of Elementor's own widgets, with the main text first. Elementor stores no setting that has its
 * default value, so the page alone does not name them. Other widgets are read by what they store.
 */
const CONTENT: Readonly<Record<string, Settings>> = {
  heading: { title: 'line', link: 'link' },
  'text-editor': { editor: 'html' },
  button: { text: 'line', link: 'link' },
  image: { caption: 'line', image: 'image', link: 'link' },
  'image-box': { ...BOX, image: 'image' },
  'icon-box': BOX,
  icon: { link: 'link' },
  'icon-list item': { text: 'line', link: 'link' },
  'social-icons item': { link: 'link' },
  'accordion item': TAB,
  'toggle item': TAB,
  'tabs item': TAB,
  'nested-accordion item': { item_title: 'line' },
  'nested-tabs item': { tab_title: 'line' },
  alert: { alert_title: 'line', alert_description: 'line' },
  counter: { title: 'line', ending_number: 'line', prefix: 'line', suffix: 'line' },
  progress: { title: 'line', inner_text: 'line' },
  'star-rating': { title: 'line' },
  testimonial: {
    testimonial_content: 'line',
    testimonial_name: 'line',
    testimonial_job: 'line',
    testimonial_image: 'image',
    link: 'link',
  },
  divider: { text: 'line' },
  google_maps: { address: 'line' },
  html: { html: 'html' },
  shortcode: { shortcode: 'line' },
  video: { youtube_url: 'address', vimeo_url: 'address', dailymotion_url: 'address', image_overlay: 'image' },
  audio: { link: 'link' },
  container: { background_image: 'image', link: 'link' },
  section: { background_image: 'image' },
  column: { background_image: 'image' },
  'e-heading': { title: 'line', link: 'link' },
  'e-paragraph': { paragraph: 'line', link: 'link' },
  'e-button': { text: 'line', link: 'link' },
  'e-image': { image: 'image', link: 'link' },
  'e-youtube': { source: 'address' },
};

/** A setting shows only while another has this value. */
const SWITCHES: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  'image.caption': { caption_source: 'custom' },
  'image.link': { link_to: 'custom' },
  'divider.text': { look: 'line_text' },
  'container.link': { html_tag: 'a' },
  'video.youtube_url': { video_type: 'youtube' },
  'video.vimeo_url': { video_type: 'vimeo' },
  'video.dailymotion_url': { video_type: 'dailymotion' },
  'video.image_overlay': { show_image_overlay: 'yes' },
};

/** The setting that holds a heading's tag, with the level that Elementor takes without it. */
export const HEADING_TAGS: Readonly<Record<string, readonly [setting: string, level: number]>> = {
  heading: ['header_size', 2],
  'e-heading': ['tag', 2],
  'icon-box': ['title_size', 3],
  'image-box': ['title_size', 3],
};

export const knownSettings = (part: Part): Settings =>
  Object.hasOwn(CONTENT, nameOf(part)) ? (CONTENT[nameOf(part)] as Settings) : {};

export const switchesFor = (part: Part, setting: string): Readonly<Record<string, string>> =>
  SWITCHES[`${nameOf(part)}.${setting}`] ?? {};

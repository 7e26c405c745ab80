import { isObject } from '../../src/util/json.js';
import { invalid } from '../support/refusal.js';
import { isAtomic, nameOf, type Part } from './elements.js';

/** `size` is a number with a unit, and `sides` is one for each side. The others are stored as they are given. */
type StyleKind = 'color' | 'size' | 'sides' | 'choice';

type Styles = Readonly<Record<string, StyleKind>>;

const all = (kind: StyleKind, names: string): Styles =>
  Object.fromEntries(names.split(' ').map((name) => [name, kind]));
const colors = (names: string): Styles => all('color', names);
const font = (group: string): Styles => ({
  ...all('size', `${group}_font_size ${group}_line_height ${group}_letter_spacing`),
  ...all('choice', `${group}_font_family ${group}_font_weight ${group}_font_style ${group}_text_transform`),
});

const ALIGN: Styles = { align: 'choice' };
const EVERY_ELEMENT = all('choice', '_element_id hide_desktop hide_tablet hide_mobile');
const EVERY_WIDGET: Styles = {
  _background_color: 'color',
  ...all('sides', '_margin _padding _border_radius'),
  ...all('choice', '_css_classes _animation'),
};
const LAYOUT: Styles = {
  background_color: 'color',
  ...all('sides', 'margin padding border_radius'),
  ...all('choice', 'css_classes animation'),
};
const OLDER_LAYOUT: Styles = {
  ...colors('color_text heading_color color_link'),
  text_align: 'choice',
  ...LAYOUT,
};
const BOX: Styles = {
  ...colors('title_color description_color'),
  ...font('title_typography'),
  ...font('description_typography'),
  ...all('choice', 'text_align position'),
};
const ACCORDION: Styles = {
  ...colors('title_color tab_active_color content_color title_background'),
  ...font('title_typography'),
  ...font('content_typography'),
};

/**
 * The most used style settings of Elementor's own elements, with the colour of the text first. Elementor stores any
 * name that it is given, and ignores those that the element lacks.
 */
export const STYLES: Readonly<Record<string, Styles>> = {
  heading: { ...colors('title_color title_hover_color'), ...ALIGN, ...font('typography') },
  'text-editor': { ...colors('text_color link_color link_hover_color'), ...ALIGN, ...font('typography') },
  button: {
    ...colors('button_text_color background_color hover_color button_background_hover_color'),
    ...all('choice', 'align size button_type'),
    ...all('sides', 'border_radius text_padding'),
    ...font('typography'),
  },
  image: {
    ...all('choice', 'align image_size'),
    ...all('size', 'width height'),
    image_border_radius: 'sides',
  },
  'image-box': BOX,
  'icon-box': { ...BOX, primary_color: 'color', icon_size: 'size' },
  icon: { primary_color: 'color', ...ALIGN, size: 'size' },
  'icon-list': {
    ...colors('text_color icon_color'),
    ...all('size', 'icon_size space_between'),
    view: 'choice',
    ...font('icon_typography'),
  },
  divider: { color: 'color', ...ALIGN, ...all('size', 'weight width gap') },
  spacer: { space: 'size' },
  accordion: ACCORDION,
  toggle: ACCORDION,
  tabs: { ...colors('tab_color tab_active_color content_color background_color'), ...font('tab_typography') },
  'nested-accordion': { ...colors('normal_title_color active_title_color'), ...font('title_typography') },
  'nested-tabs': { ...colors('title_text_color title_text_color_active'), ...font('title_typography') },
  counter: colors('number_color title_color'),
  testimonial: {
    ...colors('content_content_color name_text_color job_text_color'),
    testimonial_alignment: 'choice',
  },
  container: {
    ...LAYOUT,
    ...all('choice', 'flex_direction flex_justify_content flex_align_items flex_wrap content_width'),
    ...all('size', 'width boxed_width min_height'),
  },
  section: OLDER_LAYOUT,
  column: OLDER_LAYOUT,
};

export function stylesOf(part: Part): Styles {
  if (part.item || isAtomic(part.element)) return {};
  const own = Object.hasOwn(STYLES, nameOf(part)) ? STYLES[nameOf(part)] : {};
  return { ...own, ...(part.element.elType === 'widget' && EVERY_WIDGET), ...EVERY_ELEMENT };
}

/** A known style with its value as Elementor stores it. `color`, `background_color` and `font_size` mean the element's own. */
export function toStyle(
  part: Part,
  given: string,
  value: unknown,
): [name: string, value: unknown] | undefined {
  const styles = stylesOf(part);
  const names = Object.keys(styles);
  const [, base = given, device = ''] = /^(?!hide_)(.+?)(_tablet|_mobile)$/.exec(given) ?? [];
  const aliases: Record<string, string | undefined> = {
    color: names.find((name) => styles[name] === 'color' && !name.includes('background')),
    background_color: names.find((name) => name === '_background_color'),
    font_size: names.find((name) => name.endsWith('_font_size')),
  };
  const name =
    names.find((each) => each === base) ?? (Object.hasOwn(aliases, base) ? aliases[base] : undefined);
  const kind = name && styles[name];
  // Elementor has one colour for all devices.
  if (!name || !kind || (device && kind !== 'size' && kind !== 'sides' && !/align|flex_/.test(name)))
    return undefined;
  return [name + device, value === null || isObject(value) ? value : stored(kind, name, value)];
}

function stored(kind: StyleKind, name: string, value: unknown): unknown {
  if (kind === 'color' || kind === 'choice') return value;
  const lengths = String(value)
    .trim()
    .split(/\s+/)
    .map((each) => /^(-?[\d.]+)(px|r?em|%|v[wh])?$/.exec(each));
  const [unit = name.endsWith('line_height') ? 'em' : 'px', ...others] = new Set(
    lengths.flatMap((each) => each?.[2] ?? []),
  );
  if (lengths.includes(null) || others.length > 0 || lengths.length > (kind === 'size' ? 1 : 4))
    throw invalid(
      `${name} is a length such as "20px"${kind === 'sides' ? ', or up to four with one unit' : ''}`,
    );
  const [top, right = top, bottom = top, left = right] = lengths.map((each) => each?.[1]);
  return kind === 'size'
    ? { unit, size: Number(top), sizes: [] }
    : { unit, top, right, bottom, left, isLinked: lengths.length === 1 };
}

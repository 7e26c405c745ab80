import { asObject, isObject, type JsonObject, valueAt } from '../../src/util/json.js';
import { kindOfData } from '../text/attributes.js';
import { isAtomic, type Part, settingsOf, typeOf } from './elements.js';
import { HEADING_TAGS, knownSettings, type SettingKind } from './widgets.js';

/** A setting that holds a text, a link or an image. */
export interface Content {
  readonly name: string;
  readonly kind: SettingKind;
  /** Its HTML or its address. Empty if it is not set. */
  readonly value: string;
  /** For an image of the media library. */
  readonly imageId?: number | undefined;
  readonly alt?: string | undefined;
  /** Elementor works the value out as it renders the page, and ignores the stored one. */
  readonly isDynamic: boolean;
}

export const hasParagraphs = (html: string): boolean =>
  /<(p|[ou]l|h[1-6]|table|blockquote|div|pre)[\s>]/i.test(html);
export const isText = ({ kind }: Content): boolean => kind === 'line' || kind === 'html';

/** A version 4 setting without its `{$$type, value}` wrappers. Any other comes back as it is. */
export function unwrap(value: unknown): unknown {
  if (!isObject(value)) return value;
  if (!('$$type' in value))
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, unwrap(each)]));
  const inner = unwrap(value.value);
  if (value.$$type === 'overridable') return asObject(inner).origin_value;
  return String(value.$$type).startsWith('html-') ? asObject(inner).content : inner;
}

/** The content of an element or an item: the settings that we know its type to have, and then any others that it stores. */
export function contentOf(part: Part): Content[] {
  const [settings, known] = [settingsOf(part), knownSettings(part)];
  // An item of a gallery is itself an image.
  if (part.item && isImage(settings)) return [read(part, 'image', 'image', settings)];
  return [...new Set([...Object.keys(known), ...Object.keys(settings)])].flatMap((name) => {
    const kind = Object.hasOwn(known, name) ? known[name] : kindOfSetting(name, unwrap(settings[name]));
    return kind ? read(part, name, kind, unwrap(settings[name])) : [];
  });
}

/** The text that `markdown` sets. In a widget that we do not know, it is the one named as a title, or else the first. */
export function mainTextOf(part: Part, contents = contentOf(part)): Content | undefined {
  const texts = contents.filter(isText);
  const isKnown = Object.keys(knownSettings(part)).length > 0;
  return (isKnown ? undefined : texts.find(({ name }) => /(^|_)(title|heading)$/.test(name))) ?? texts[0];
}

export function headingLevel(part: Part): number | undefined {
  const [setting, usual] = (!part.item && HEADING_TAGS[typeOf(part.element)]) || [];
  if (typeof setting !== 'string') return undefined;
  return (
    Number(/^h([1-6])$/.exec(String(unwrap(settingsOf(part)[setting]) ?? `h${usual}`))?.[1]) || undefined
  );
}

export const isImage = (value: unknown): value is JsonObject =>
  isObject(value) && 'url' in value && 'id' in value;

export function isDynamic(part: Part, name: string): boolean {
  const settings = settingsOf(part);
  return isAtomic(part.element)
    ? JSON.stringify(settings[name] ?? null).includes('"$$type":"dynamic"')
    : Boolean(asObject(settings.__dynamic__)[name]);
}

function kindOfSetting(name: string, value: unknown): SettingKind | undefined {
  if (isImage(value) || isObject(asObject(value).src)) return 'image';
  if (isObject(value)) return typeof value.url === 'string' || 'destination' in value ? 'link' : undefined;
  if (typeof value !== 'string' || value === '') return undefined;
  const kind = kindOfData([name], value);
  if (kind === 'setting' || kind === 'code') return undefined;
  return kind === 'address' ? kind : hasParagraphs(value) ? 'html' : 'line';
}

function read(part: Part, name: string, kind: SettingKind, stored: unknown): Content {
  const { id, url, alt, destination } = asObject(valueAt(stored, 'src') ?? stored);
  const value = kind === 'link' || kind === 'image' ? (url ?? destination) : stored;
  return {
    name,
    kind,
    value: typeof value === 'string' || typeof value === 'number' ? String(value) : '',
    imageId: kind === 'image' ? Number(id) || undefined : undefined,
    alt: typeof alt === 'string' ? alt : undefined,
    isDynamic: isDynamic(part, name),
  };
}

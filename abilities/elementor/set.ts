import { asObject, isObject, type JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { findImages } from '../media/library.js';
import { MEDIA_ROUTE } from '../records/media.js';
import { invalid, notApplicable } from '../support/refusal.js';
import { fetchRecord } from '../support/rest.js';
import { string } from '../support/schema.js';
import { atomicImage, atomicLink, atomicScalar, atomicText } from './atomic.js';
import { isAtomic, nameOf, newId, type Part, pairedRepeater, settingsOf, typeOf } from './elements.js';
import { type Content, contentOf, isDynamic, isText, mainTextOf } from './settings.js';
import { stylesOf, toStyle } from './styles.js';
import { HEADING_TAGS, switchesFor } from './widgets.js';

export interface SetContext {
  readonly context: AbilityContext;
  /** Whether another part of this type stores the setting, which proves that the type has it. */
  isUsedByOthers(part: Part, setting: string): boolean;
}

/** Changes settings by their own names, or by those that blocks use: text, content, url, alt and level. Null removes one. */
export async function setSettings(part: Part, changes: JsonObject, setContext: SetContext): Promise<void> {
  if (!part.item && !isObject(part.element.settings)) part.element.settings = {};
  // An alt text belongs to the image, which may be set in the same call.
  const entries = Object.entries(changes).sort(([a], [b]) => Number(a === 'alt') - Number(b === 'alt'));
  for (const [given, value] of entries) {
    const [name = '', ...path] = given.split('.');
    const [settings, contents] = [settingsOf(part), contentOf(part)];
    const content =
      contents.find((each) => each.name === name) ??
      (name in settings ? undefined : alias(name, value, part, contents));
    const tag = name === 'level' ? HEADING_TAGS[nameOf(part)]?.[0] : undefined;
    const style = content || path.length > 0 ? undefined : toStyle(part, name, value);
    if (isDynamic(part, content?.name ?? style?.[0] ?? name))
      throw notApplicable(
        `${given} comes from a dynamic tag, so visitors would see no change`,
        'Change it where the tag takes it from, such as the title or a custom field.',
      );
    if (path.length > 0) await setInside(part, name, path, value, setContext);
    else if (tag) setOther(part, tag, headingTag(value));
    else if (content && name === 'alt') setAlt(part, content, String(value ?? ''));
    else if (content) await setContent(part, content, value, setContext.context);
    else if (style) setOther(part, ...style);
    else if (Object.hasOwn(settings, name) || setContext.isUsedByOthers(part, name))
      setOther(part, name, value);
    else throw unknownSetting(part, name);
  }
}

export function unknownSetting(part: Part, name: string): Error {
  const names = contentOf(part).map((each) => each.name);
  const styles = Object.keys(stylesOf(part));
  return notApplicable(
    `This ${nameOf(part)} has no ${name} that we know of`,
    `${names.length > 0 ? `Its content is in ${names.join(', ')}. ` : ''}${styles.length > 0 ? `Its styles include ${styles.join(', ')}. ` : ''}Its items and inner widgets have refs of their own. To add any other setting, read its markup with wp/get-outline and replace it.`,
  );
}

function alias(name: string, value: unknown, part: Part, contents: readonly Content[]): Content | undefined {
  const first = (...kinds: string[]) => contents.find(({ kind }) => kinds.includes(kind));
  const showsImage = /(^|-)image$/.test(typeOf(part.element)) || !first('link', 'address');
  if (name === 'text') return mainTextOf(part);
  if (name === 'content') return first('html') ?? mainTextOf(part);
  if (name === 'alt' || (name === 'url' && showsImage)) return first('image');
  if (name !== 'url' && name !== 'href') return undefined;
  // A video has one setting for each host, such as vimeo_url.
  const ofHost = contents.find(
    (each) =>
      each.name.endsWith('_url') &&
      String(value).includes(each.name.slice(0, -'url'.length).replace('_', '.')),
  );
  return ofHost ?? first('link', 'address');
}

function headingTag(level: unknown): string {
  if (!/^[1-6]$/.test(String(level))) throw invalid('level is a number from 1 to 6');
  return `h${level}`;
}

async function setContent(
  part: Part,
  content: Content,
  value: unknown,
  context: AbilityContext,
): Promise<void> {
  const [settings, { name, kind }] = [settingsOf(part), content];
  const [stored, atomic] = [settings[name], isAtomic(part.element)];
  if (atomic && (asObject(value).$$type || asObject(stored).$$type === 'overridable'))
    return setOther(part, name, value);
  if (value === null && kind !== 'line' && kind !== 'html') return setOther(part, name, null);
  if (kind === 'image') {
    const image = await imageFrom(value, context);
    if (part.item && !(name in settings) && 'url' in settings)
      Object.assign(settings, { id: image.id, url: image.url });
    else settings[name] = atomic ? atomicImage(image, stored) : { ...asObject(stored), ...image };
  } else if (kind === 'link') {
    const link = isObject(value) ? value : { url: value };
    if (typeof (link.url ?? content.value) !== 'string') throw invalid(`${name} is an address`);
    settings[name] = atomic
      ? atomicLink(String(link.url ?? content.value), stored)
      : { ...asObject(stored), ...link };
  } else {
    if (typeof value === 'object' && value !== null) throw invalid(`${name} is a text`);
    // Without the setting, Elementor would show its sample text.
    const text = value ?? '';
    settings[name] = !atomic
      ? text
      : isText(content)
        ? atomicText(String(text), stored)
        : atomicScalar(text, stored);
  }
  if (value) switchOn(part, name);
}

/** Elementor shows an image by its id, so an address alone would leave the old image on the page. */
async function imageFrom(value: unknown, context: AbilityContext): Promise<JsonObject> {
  const given = isObject(value) ? value : /^\d+$/.test(String(value)) ? { id: value } : { url: value };
  if (typeof given.url === 'string' && /^(https?:)?\//i.test(given.url)) {
    const known = (await findImages([given.url], context)).get(given.url);
    if (known || !given.id)
      return { alt: known?.alt ?? '', ...given, id: known?.id ?? '', source: known ? 'library' : 'url' };
  }
  if (!Number(given.id)) throw invalid('An image is the id of a file in the media library, or an address');
  const request = { route: `${MEDIA_ROUTE}/${Number(given.id)}`, query: { context: 'view' } };
  const file = await fetchRecord(context.rest, { source_url: string(), alt_text: string() }, request);
  return { ...given, id: Number(given.id), url: file.source_url, alt: file.alt_text, source: 'library' };
}

function setAlt(part: Part, { name, imageId, value: url, alt: stored }: Content, alt: string): void {
  if (imageId && alt !== stored)
    throw notApplicable(
      "Elementor shows the media library's alt text for this image",
      `Set alt_text with wp/update-media, whose id is ${imageId}.`,
    );
  const settings = settingsOf(part);
  if (isAtomic(part.element)) settings[name] = atomicImage({ url, alt }, settings[name]);
  else asObject(settings[name] ?? settings).alt = alt;
}

/** A path such as `link.url` or `tabs.1.tab_title`. */
async function setInside(
  part: Part,
  name: string,
  [key = '', ...rest]: readonly string[],
  value: unknown,
  setContext: SetContext,
): Promise<void> {
  const stored = settingsOf(part)[name];
  const item =
    Array.isArray(stored) && rest.length > 0
      ? stored.find((each, at) => `${at}` === key || each?._id === key)
      : undefined;
  if (isObject(item))
    return setSettings(
      { ...part, item: { list: name, settings: item } },
      { [rest.join('.')]: value },
      setContext,
    );
  if (rest.length > 0 || Array.isArray(stored)) throw unknownSetting(part, [name, key, ...rest].join('.'));
  const isContent = contentOf(part).some((each) => each.name === name);
  return setSettings(part, { [name]: { ...(!isContent && asObject(stored)), [key]: value } }, setContext);
}

function setOther(part: Part, name: string, value: unknown): void {
  const settings = settingsOf(part);
  if (
    !part.item &&
    name === pairedRepeater(part.element) &&
    Object.keys(value ?? []).length !== part.element.elements?.length
  )
    throw notApplicable(`Each item of ${name} has a container`, 'Copy or remove an item by its ref.');
  if (asObject(settings[name]).$$type === 'overridable' && !asObject(value).$$type)
    throw notApplicable(
      `${name} is a property of a component`,
      'Read its markup with wp/get-outline, and set the whole value.',
    );
  if (value === null) return void delete settings[name];
  const withId = (item: unknown) => (isObject(item) && !('url' in item) ? { _id: newId(), ...item } : item);
  settings[name] = isAtomic(part.element)
    ? atomicScalar(value, settings[name])
    : Array.isArray(value)
      ? value.map(withId)
      : value;
  switchOn(part, name);
}

/** Makes a setting count: Elementor ignores one that has a global value, or whose group is switched off. */
function switchOn(part: Part, name: string): void {
  if (isAtomic(part.element)) return;
  const settings = settingsOf(part);
  const globals = asObject(settings.__globals__);
  const typography = /^(.*typography)_(?!typography)/.exec(name)?.[1];
  const background = /^(_?background)_(color|image)$/.exec(name)?.[1];
  if (typography && globals[`${typography}_typography`])
    throw notApplicable(
      `This ${nameOf(part)} has a global font, which overrides ${name}`,
      `To give it a font of its own, first set __globals__.${typography}_typography to "".`,
    );
  if (globals[name]) globals[name] = '';
  if (typography) settings[`${typography}_typography`] = 'custom';
  if (background && (background.startsWith('_') || part.element.elType !== 'widget'))
    settings[`${background}_background`] ||= 'classic';
  Object.assign(settings, switchesFor(part, name));
}

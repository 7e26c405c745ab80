import { unescape as decode } from 'node:querystring';
import { asObject, asStrings, type JsonObject, valueAt } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { fetchAll } from '../support/paging.js';
import { unlessMissing } from '../support/rest.js';
import { surveySite } from '../support/site-model.js';
import { mayRead } from '../support/type-groups.js';
import { searchStoredText } from '../text/stored-search.js';
import { textOfResponse } from '../visitor/fresh-copy.js';
import { nameRecord, readSite } from '../visitor/read-site.js';
import { STORED_TEXT } from './stored-text.js';
import { activeStyles, STYLES } from './styles/index.js';

const USES_NAMED = 5;
const NEVER_SEARCHED = "comments, users' profiles, links to a file's own page, the trash, and other sites";
const BEYOND_REST =
  "plugins' and themes' own data, such as custom fields, backgrounds and social images, unless the HTML of an opened page names the file";
const BEYOND_STORED_TEXT =
  "plugins' own tables, and their data that names a file only by its id, unless an opened page shows it";
/** The folder in the address of every uploaded file, unless the site has renamed it. */
const UPLOADS = 'uploads';
/** A file's name, without the size that WordPress adds for a smaller copy. */
const FILE_NAME = /\/([^/\\\s"'<>?#]+?)(?:-\d+x\d+|-scaled|-rotated)?\.([a-z\d]{2,5})(?![\w/-])/gi;
/** How blocks, shortcodes and builders name files by their ids. */
const FILE_IDS =
  /(?:wp-image-|attachment_id=|\b(?:ids?|mediaId|include)\\*["']?\s*[:=]\s*\\*["'[]*)(\d+(?:\s*,\s*\d+)*)/g;
/** Without ids, these show the files that are attached to their post. */
const SHOWS_ATTACHED = /\[(gallery|playlist)(?![^\]]*\b(ids|include)=)/;
/** A number in a custom field may be a file's id. */
const MAY_HOLD_ID = /^(featured_media$|meta\.|plugin_fields\.)/;

/** Where the site uses files, as far as the user can read it. */
export class FileUses {
  /** By a file's name or id, the first few places. */
  readonly #places = new Map<string, string[]>();
  notSearched: readonly string[] = [];

  /** Reads the site once for all the files of a call. */
  static of(context: AbilityContext): Promise<FileUses> {
    return context.once('file uses', () => new FileUses().#read(context));
  }

  /** Names the places that use a file. */
  placesOf({ id, source_url, post }: JsonObject): string[] {
    return [
      ...new Set(
        [String(id), `attached to ${post}`, ...namesIn(String(source_url))].flatMap(
          (key) => this.#places.get(key) ?? [],
        ),
      ),
    ];
  }

  async #read(context: AbilityContext): Promise<this> {
    const { rest } = context;
    const model = await context.once('site model', () => surveySite(rest));
    const [unread, unlisted, { body: index }, unreadStyles, stored] = await Promise.all([
      readSite(model, 'any', context, {
        onRecord: (record) => this.#addRecord(record),
        onPage: (page, name) => this.#add(namesIn(textOfResponse(page)), name),
      }),
      this.#readPluginLists(context),
      rest.request({ route: '/', query: { _fields: 'site_logo,site_icon' } }),
      this.#readStyles(context),
      searchStoredText(UPLOADS, context),
    ]);
    for (const record of stored?.records ?? [])
      if (record.type.name !== STORED_TEXT.media.name)
        this.#add(namesIn(JSON.stringify(record.fields)), nameRecord(record));
    this.#add([String(asObject(index).site_logo)], "the site's logo");
    this.#add([String(asObject(index).site_icon)], "the site's icon");
    this.notSearched = [
      ...unread,
      ...unlisted,
      ...unreadStyles,
      stored?.isComplete ? BEYOND_STORED_TEXT : BEYOND_REST,
      NEVER_SEARCHED,
    ];
    return this;
  }

  #addRecord(record: StoredRecord): void {
    const keys = Object.entries(record.fields).flatMap(([field, value]) => {
      const text = typeof value === 'string' ? value : JSON.stringify(value ?? '');
      const isNumbers = MAY_HOLD_ID.test(field) && (typeof value !== 'string' || /^[\d,]+$/.test(value));
      const ids = isNumbers ? [text] : [...text.matchAll(FILE_IDS)].map(([, list]) => list);
      return [...namesIn(text), ...(ids.join().match(/\d+/g) ?? [])];
    });
    const attached = SHOWS_ATTACHED.test(String(record.fields.content)) ? [`attached to ${record.id}`] : [];
    this.#add([...keys, ...attached], nameRecord(record));
  }

  /** Names them if they could not be read. */
  async #readStyles(context: AbilityContext): Promise<string[]> {
    const styles = mayRead(STYLES, context) ? await activeStyles(context).catch(() => undefined) : undefined;
    if (styles) this.#addRecord(styles);
    return styles ? [] : ["the theme's styles"];
  }

  /** Gives the lists that could not be read. */
  async #readPluginLists({ rest, site, caller }: AbilityContext): Promise<string[]> {
    const lists = site.packs.flatMap((pack) => (pack.media_lists ?? []).map((list) => ({ ...list, pack })));
    const failed = lists.map(async ({ route, kind, title, fields, pack }) => {
      const shape = Object.fromEntries(['id', title, ...fields].map((field) => [field, {}]));
      const page = caller.isPluginOff(pack)
        ? undefined
        : await fetchAll(rest, shape, route, { context: 'view' }).catch(unlessMissing);
      for (const item of page?.items ?? []) {
        const name = nameRecord({
          type: { label: kind },
          id: Number(item.id),
          title: asStrings(valueAt(item, title)).join(),
        });
        this.#add(namesIn(JSON.stringify(fields.map((field) => item[field]))), name);
      }
      return page ? [] : [`${pack.name}'s images of each ${kind}`];
    });
    return (await Promise.all(failed)).flat();
  }

  #add(keys: readonly string[], place: string): void {
    for (const key of new Set(keys)) {
      const places = this.#places.get(key) ?? [];
      if (places.length < USES_NAMED) this.#places.set(key, [...places, place]);
    }
  }
}

/** A name is copied, since a part of a string would keep the whole text in memory. */
const namesIn = (text: string): string[] =>
  [...text.replaceAll('\\/', '/').matchAll(FILE_NAME)].map(([, stem]) =>
    Buffer.from(`/${decode(String(stem)).normalize()}`).toString(),
  );

/** Says where the site shows a file. */
export async function findUseOfFile(
  { id, fields, details }: StoredRecord<JsonObject>,
  context: AbilityContext,
): Promise<string | undefined> {
  const places = (await FileUses.of(context)).placesOf({ id, ...fields, ...details });
  return places.length > 0 ? `it is used in ${places.join(', ')}` : undefined;
}

import { AdapterError } from '../../src/util/errors.js';
import { type JsonObject, valueAt } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { BUILDERS } from '../documents/builder-data.js';
import { MEDIA_FILES, MEDIA_ROUTE } from '../records/media.js';
import { postRecords, queryPosts } from '../records/posts/index.js';
import { fetchAll, fetchPage } from '../support/paging.js';
import { can, unlessMissing } from '../support/rest.js';
import { integer, string } from '../support/schema.js';
import { isFromPlugin, type PostType, type SiteModel, slugsOf } from '../support/site-model.js';

/** Reading this many items is cheaper than a search for each spelling, and misses none. */
const FEW_ITEMS = 300;
const MOST_CHECKED_FOR_BUILDER = 2000;

/** What WordPress's own search is asked for. */
export interface SearchTerms {
  readonly searches: readonly string[];
  /** They take the place of `searches` where those find too much to read. */
  readonly phrases?: readonly string[];
}

/** Finds the posts and files that may hold a text, and keeps track of what it may have missed. */
export class PostSearch {
  readonly #model: SiteModel;
  readonly #terms: SearchTerms;
  readonly #context: AbilityContext;
  readonly #searchedByPhrase: string[] = [];
  readonly #partlyChecked: string[] = [];
  #inSiteSearch: Promise<JsonObject[]> | undefined;

  constructor(model: SiteModel, terms: SearchTerms, context: AbilityContext) {
    this.#model = model;
    this.#terms = terms;
    this.#context = context;
  }

  files(): Promise<StoredRecord[]> {
    return this.#search('file', MEDIA_ROUTE, {}, async (query) => {
      const { items } = await fetchAll(this.#context.rest, MEDIA_FILES.shape, MEDIA_ROUTE, query);
      return items.map(MEDIA_FILES.toRecord);
    });
  }

  /** A plugin may leave items out of its type's list, as a calendar does past events. The site's search still has them. */
  async posts(type: PostType): Promise<StoredRecord[]> {
    const { slug, route, editing } = type;
    const found = await Promise.all([
      this.#search(slug, route, { status: 'any' }, (query) =>
        queryPosts(this.#model, slug, query, this.#context),
      ),
      this.#builderPages(type),
    ]);
    const listed = [...new Map(found.flat().map((post) => [post.id, post])).values()];
    if (!isFromPlugin(type) || !editing || !can(this.#context, editing.othersCapability)) return listed;
    this.#inSiteSearch ??= this.#searchSite();
    const ids = new Set(listed.map(({ id }) => id));
    const unlisted = (await this.#inSiteSearch)
      .filter(({ id, subtype }) => subtype === slug && !ids.has(Number(id)))
      .map(({ id }) =>
        this.#context.records.read(postRecords(this.#model, slug), Number(id)).catch(unlessMissing),
      );
    return [...listed, ...(await Promise.all(unlisted)).filter((post) => post !== undefined)];
  }

  notSearched(): (string | false)[] {
    const fromPlugins = slugsOf(this.#model.postTypes.filter((type) => type.editing && isFromPlugin(type)));
    return [
      this.#searchedByPhrase.length > 0 &&
        `rare spellings of it, such as with a line break inside, in the many items of ${this.#searchedByPhrase.sort().join(', ')}`,
      this.#partlyChecked.length > 0 &&
        `what only a page builder's own data holds, in all but the ${MOST_CHECKED_FOR_BUILDER} last saved items of ${this.#partlyChecked.sort().join(', ')}`,
      fromPlugins.length > 0 &&
        `any items of ${fromPlugins.join(', ')} that their plugin leaves out of its list and of the site's search`,
    ];
  }

  /** WordPress searches only the plain copy of a builder's page, which can be stale and lacks some texts. So all are read. */
  async #builderPages({ slug, route, customFields }: PostType): Promise<StoredRecord[]> {
    const marks = BUILDERS.map(({ mark }) => mark).filter(({ field }) => valueAt(customFields, field));
    if (marks.length === 0) return [];
    const query = {
      status: 'any',
      orderby: 'modified',
      _fields: ['id', ...marks.map(({ field }) => field)].join(),
    };
    const { items, total } = await fetchAll(
      this.#context.rest,
      { id: integer(), meta: {} },
      route,
      query,
      MOST_CHECKED_FOR_BUILDER,
    );
    if (Number(total) > MOST_CHECKED_FOR_BUILDER) this.#partlyChecked.push(slug);
    const pages = items.filter((item) => marks.some(({ field, value }) => valueAt(item, field) === value));
    return Promise.all(
      pages.map(({ id }) => this.#context.records.read(postRecords(this.#model, slug), Number(id))),
    );
  }

  async #searchSite(): Promise<JsonObject[]> {
    const [route, shape] = ['/wp/v2/search', { id: integer(), subtype: string() }];
    const read = async (query: JsonObject) => (await fetchAll(this.#context.rest, shape, route, query)).items;
    return (
      (await this.#search("the site's search", route, { context: 'view' }, read).catch(unlessMissing)) ?? []
    );
  }

  async #search<Item extends { readonly id?: unknown }>(
    label: string,
    route: string,
    filter: JsonObject,
    read: (query: JsonObject) => Promise<Item[]>,
  ): Promise<Item[]> {
    const { searches, phrases = [] } = this.#terms;
    const readEach = async (terms: readonly string[]) => {
      const found = new Map<unknown, Item>();
      for (const search of terms)
        for (const item of await read({ ...filter, search, orderby: 'id' })) found.set(item.id, item);
      return [...found.values()];
    };
    const count = async () =>
      (await fetchPage(this.#context.rest, { id: integer() }, route, { ...filter, per_page: 1 })).total;
    const isFew = searches.length > 1 && Number(await count()) <= FEW_ITEMS;
    return readEach(isFew ? [''] : searches)
      .catch((error) => {
        if (!isTooMany(error) || phrases.length === 0) throw error;
        this.#searchedByPhrase.push(label);
        return readEach(phrases);
      })
      .catch((error) => {
        throw isTooMany(error) ? error.withHint('Give a longer text, with the words around it.') : error;
      });
  }
}

const isTooMany = (error: unknown): error is AdapterError =>
  error instanceof AdapterError && error.code === 'too_many_items';

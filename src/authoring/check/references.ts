import type { Ability } from '../../catalog/ability.js';
import { valueAt } from '../../util/json.js';
import { type Item, itemsNamedBy } from './items.js';
import { singularWords } from './purpose.js';

/** The ID of something that exists on the site, by its kind: a post type, a taxonomy, `user` or `comment`. */
export type KnownIds = Readonly<Record<string, number>>;

const OTHER_NAMES = {
  media: 'attachment',
  image: 'attachment',
  tag: 'post_tag',
  term: 'category',
  author: 'user',
  customer: 'user',
  member: 'user',
  assignee: 'user',
  recipient: 'user',
};
/** Besides an ID, these can say which item is meant. */
const IDENTIFIES = /(^|_)(key|slug|code|sku|uuid|ref|reference|number|token|hash)$/i;

export const isIdName = (name: string): boolean => /(^|[_-])(ids?|ID|identifier)$|[a-z]I[dD]s?$/.test(name);

/** What the parameters of one ability can refer to. */
export class References {
  constructor(
    private readonly ability: Ability,
    private readonly ids: KnownIds,
    private readonly items: readonly Item[] = [],
    /** The item that the ability works on. */
    private readonly subject?: Item | undefined,
    /** Further parameters that take the subject's values, such as the name by which a delete finds it. */
    private readonly repeated: readonly string[] = [],
  ) {}

  /** Undefined for a parameter that refers to nothing. The empty name stands for an input that is one value. */
  valueFor(name: string): unknown {
    const { subject } = this;
    if (name && !isIdName(name)) {
      if (IDENTIFIES.test(name) || this.repeated.includes(name)) {
        const value = subject?.fields[name] ?? subject?.fields[name.replace(/^.*_/, '')];
        if (value) return value;
      }
      // A parameter such as `room` holds the room's ID. One such as `note` may hold its text.
      const item = this.items.find(({ nouns, fields }) => nouns.includes(name) && fields[name] === undefined);
      return this.#takesNumber(name) ? (item?.id ?? this.#siteId(`x/${name}`)) : undefined;
    }
    return (
      this.#namedId(name) ??
      subject?.id ??
      this.#siteId(`x/${this.ability.name.replace('/', '-')}`) ??
      this.#pluginPostId() ??
      1
    );
  }

  /** Whether the name of an ID says what it refers to, and such a thing exists. */
  isKnown(name: string): boolean {
    return this.#namedId(name) !== undefined;
  }

  #namedId(name: string): unknown {
    const candidates = this.subject ? [this.subject, ...this.items] : this.items;
    const [item] = itemsNamedBy(`x/${name}`, candidates);
    if (item) return item.id;
    // WordPress calls every item a post, so `post_id` in `delete-event` is the event.
    if (/^post_?ids?$/i.test(name) && this.subject?.record?.row.table === 'wp_posts') return this.subject.id;
    return this.#siteId(`x/${name}`);
  }

  #takesNumber(name: string): boolean {
    const type = valueAt(this.ability.inputSchema, `properties.${name}.type`);
    // `page` is the number of a page of results, and no post.
    return type === 'integer' && name !== 'page' && singularWords(`x/${name}`).join('_') === name;
  }

  /** The last kind that the words name: `post-comment` is a comment, and `event` is the post type `acme_event`. */
  #siteId(name: string): number | undefined {
    const own = Object.keys(this.ids);
    const kinds = [
      ...own.map((kind) => [kind.replaceAll('-', '_'), kind] as const),
      ...own
        .filter((kind) => !isOfWordPress(kind))
        .map((kind) => [singularWords(`x/${kind}`).at(-1), kind] as const),
      ...Object.entries(OTHER_NAMES),
    ];
    const words = singularWords(name);
    for (const end of words.keys()) {
      const phrase = `_${words.slice(0, words.length - end).join('_')}`;
      const [, kind] =
        kinds
          .filter(([word]) => phrase.endsWith(`_${word}`))
          .sort(([a = ''], [b = '']) => b.length - a.length)[0] ?? [];
      if (kind) return this.ids[kind];
    }
    return undefined;
  }

  /** Where the plugin has one kind of content, that is what a bare `id` means. */
  #pluginPostId(): number | undefined {
    const [only, ...others] = Object.keys(this.ids).filter((kind) => !isOfWordPress(kind));
    return only && others.length === 0 ? this.ids[only] : undefined;
  }
}

export const isOfWordPress = (kind: string): boolean =>
  /^(post|page|attachment|comment|user|category|post_(tag|format)|wp_\w+)$/.test(kind);

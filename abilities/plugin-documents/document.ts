import type { PartRules } from '../../src/packs/sections/documents.js';
import { isObject, type JsonObject, valueAt } from '../../src/util/json.js';
import { clip } from '../../src/util/text.js';
import { positionOf } from '../documents/excerpt.js';
import type { Document, Operation } from '../documents/format.js';
import { keysOf, readJson, writeJson } from '../documents/json-text.js';
import {
  anchorOf,
  applyInOrder,
  hasChanges,
  type Place,
  placeOf,
  staleRef,
} from '../documents/operations.js';
import type { PluginDocument } from '../records/plugin-documents.js';
import { invalid, notApplicable } from '../support/refusal.js';
import { plainText } from '../support/text.js';
import type { Collection, Item, Slot } from './collection.js';
import { objects } from './objects.js';
import { paragraphs } from './paragraphs.js';
import { rows } from './rows.js';

/** An agent sends a text back whole, so the outline cuts only a very long one. With `markup` it cuts none. */
const TEXT_LENGTH = 1000;

export function declaredDocument({ fields, details: { rules } }: PluginDocument): Document {
  const decoded = new Set(
    Object.keys(fields).filter(
      (field) =>
        /^[[{]/.test(String(fields[field])) && typeof fields[field] === 'string' && readJson(fields[field]),
    ),
  );
  const values = Object.fromEntries(
    Object.entries(fields).map(([field, value]) => [
      field,
      decoded.has(field) ? readJson(String(value)) : structuredClone(value),
    ]),
  );
  const collections = () => rules.parts.flatMap((part) => collectionsOf(part, rules.parts, values));
  const itemsIn = (all: readonly Collection[]) =>
    all.flatMap((collection) => collection.items.map((stored): Item => ({ collection, stored })));
  const notes = new Set<string>();
  return {
    get notes() {
      return [...notes];
    },
    outline: ({ search, name, withMarkup } = {}) =>
      itemsIn(collections()).flatMap(({ collection, stored }) => {
        const { text, text_in, attributes } = collection.describe(stored);
        const texts = [
          text,
          ...Object.values(attributes),
          ...(collection.rules.form === 'rows' ? [] : [text_in, ...Object.keys(attributes)]),
        ];
        if (name && name !== collection.rules.name) return [];
        if (
          search &&
          !texts.some((each) =>
            [String(each), plainText(each)].some((form) => positionOf(search, form) !== undefined),
          )
        )
          return [];
        const cut = (value: unknown) =>
          typeof value === 'string' && !withMarkup ? clip(value, TEXT_LENGTH) : value;
        const entries = Object.entries(attributes).map(([key, value]) => [key, cut(value)]);
        return {
          ref: collection.refOf(stored),
          name: collection.rules.name,
          text: cut(text) || undefined,
          text_in,
          attributes: entries.length > 0 ? Object.fromEntries(entries) : undefined,
        };
      }),
    async edit(operations) {
      const all = collections();
      const byRef = new Map(itemsIn(all).map((item) => [item.collection.refOf(item.stored), item]));
      const edit = new Edit(all, byRef, notes);
      const touched = [...(await applyInOrder(operations, async (operation) => edit.apply(operation)))];
      for (const collection of all) collection.store();
      return touched
        .filter(({ collection, stored }) => collection.items.includes(stored))
        .map(({ collection, stored }) => ({ ref: collection.refOf(stored), name: collection.rules.name }));
    },
    serialize: () =>
      Object.fromEntries(
        Object.entries(values).map(([field, value]) => [
          field,
          decoded.has(field) ? writeJson(value) : value,
        ]),
      ),
  };
}

/** A path starts with the name of a field. Undefined if the document has nothing that could hold its last key. */
function slotAt(values: JsonObject, path: string | undefined): Slot | undefined {
  const field = Object.keys(values).find((each) => `${path}.`.startsWith(`${each}.`));
  if (!path || !field) return undefined;
  if (field === path) return { owner: values, key: field };
  const keys = path.slice(field.length + 1).split('.');
  const owner = keys.length > 1 ? valueAt(values[field], keys.slice(0, -1).join('.')) : values[field];
  return isObject(owner) ? { owner, key: String(keys.at(-1)) } : undefined;
}

function collectionsOf(part: PartRules, parts: readonly PartRules[], values: JsonObject): Collection[] {
  const [outer = '', inner] = part.at.split('.*');
  const parent = slotAt(values, outer);
  const parentName = parts.find(({ at }) => at === outer)?.name;
  const places =
    inner === undefined
      ? [[part.at, part.name]]
      : keysOf(parent?.owner[parent.key]).map((id) => [
          `${outer}.${id}${inner}`,
          `${parentName}.${id}.${part.name}`,
        ]);
  return places.flatMap(([path, prefix = '']): Collection[] => {
    const slot = slotAt(values, path);
    if (!slot || (inner !== undefined && !slot.owner[slot.key])) return [];
    if (part.form === 'rows')
      return Array.isArray(slot.owner[slot.key]) ? [rows(part, slot, slotAt(values, part.flags))] : [];
    return [
      part.form === 'paragraphs'
        ? paragraphs(part, slot)
        : objects(part, slot, prefix, slotAt(values, part.next_id)),
    ];
  });
}

class Edit {
  readonly #collections: readonly Collection[];
  readonly #byRef: ReadonlyMap<string, Item>;
  readonly #notes: Set<string>;
  /** The last item that was put after an item, so that the next follows it. */
  readonly #followers = new Map<unknown, unknown>();

  constructor(collections: readonly Collection[], byRef: ReadonlyMap<string, Item>, notes: Set<string>) {
    this.#collections = collections;
    this.#byRef = byRef;
    this.#notes = notes;
  }

  apply(operation: Operation): Item[] {
    const { action, ref, through = ref, attributes = {}, markdown = operation.markup } = operation;
    const given = placeOf<Item | undefined>(operation, undefined, (each) => this.#find(each));
    const [first, last] = [ref, through].map((each) => (each === undefined ? undefined : this.#find(each)));
    if (first && action === 'set') {
      first.collection.set(first.stored, attributes, markdown);
      return [first];
    }
    const anchor = given && anchorOf(given);
    const collection = (first ?? anchor)?.collection ?? this.#collections.find(({ rules }) => isOpen(rules));
    if (!collection || !isOpen(collection.rules))
      throw notApplicable(
        `No ${collection?.rules.name ?? 'item'} can be added, moved or removed here`,
        'Use set.',
      );
    const { items, rules } = collection;
    if (anchor && (anchor.collection !== collection || (given && 'into' in given)))
      throw notApplicable(
        `A ${rules.name} can stand only before or after another ${rules.name} of the same list`,
      );
    const range =
      first && last ? items.slice(items.indexOf(first.stored), items.indexOf(last.stored) + 1) : [];
    if (first && range.length === 0) throw notApplicable('through must name a later item of the same list');
    if (action === 'move' && range.includes(anchor?.stored))
      throw notApplicable('An item cannot be moved to a place beside itself');
    if (operation.pattern !== undefined)
      throw notApplicable('A pattern cannot be part of a form or a table', 'Give markdown.');

    const added =
      action === 'copy'
        ? range.map(collection.copy)
        : markdown === undefined
          ? []
          : collection.create(markdown);
    if (action === 'copy' && hasChanges(operation)) collection.set(added[0], attributes, markdown);
    if (action === 'replace' || action === 'remove' || action === 'move')
      items.splice(items.indexOf(range[0]), range.length, ...(action === 'replace' ? added : []));
    if (action === 'move') this.#put(items, range, given);
    if (action === 'insert' || action === 'copy') this.#put(items, added, given ?? (last && { after: last }));
    if (rules.note && action !== 'move') this.#notes.add(rules.note);
    return added.map((stored) => ({ collection, stored }));
  }

  #find(ref: string): Item {
    const item = this.#byRef.get(ref.trim());
    if (!item) throw staleRef(`Nothing has the ref ${ref}: it has changed or gone`);
    if (!item.collection.items.includes(item.stored))
      throw invalid(`An earlier operation removed or replaced ${ref}`);
    return item;
  }

  #put(items: unknown[], added: readonly unknown[], place: Place<Item | undefined> | undefined): void {
    const anchor = place && anchorOf(place)?.stored;
    if (!place || 'into' in place)
      return void items.splice(place?.at === 'start' ? 0 : items.length, 0, ...added);
    if ('before' in place) return void items.splice(items.indexOf(anchor), 0, ...added);
    const follower = this.#followers.get(anchor);
    items.splice(items.indexOf(items.includes(follower) ? follower : anchor) + 1, 0, ...added);
    this.#followers.set(anchor, added.at(-1));
  }
}

const isOpen = ({ form, fixed }: PartRules): boolean => form !== 'one' && !fixed;

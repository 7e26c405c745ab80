import type { PartRules } from '../../src/packs/sections/documents.js';
import type { JsonObject } from '../../src/util/json.js';

/** One row, field, message or the like. Only its own collection knows what `stored` is. */
export interface Item<Stored = unknown> {
  readonly collection: Collection<Stored>;
  readonly stored: Stored;
}

/** The items of one kind in a document. Each form that a pack can name has its own implementation. */
export interface Collection<Stored = unknown> {
  readonly rules: PartRules;
  /** In their order. Operations change this list, and `store` then writes it into the document. */
  readonly items: Stored[];
  refOf(item: Stored): string;
  /** Its main text, and its other values by the names that `set` takes. */
  describe(item: Stored): { text: string; text_in?: string | undefined; attributes: JsonObject };
  set(item: Stored, attributes: JsonObject, markdown: string | undefined): void;
  create(markdown: string): Stored[];
  copy(item: Stored): Stored;
  /** Throws if the new order of the items would break something. */
  store(): void;
}

/** Where a value stands in a document. */
export interface Slot {
  readonly owner: JsonObject;
  readonly key: string;
}

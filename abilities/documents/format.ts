import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { PlannedStep } from '../../src/writes/plan.js';
import type { StoredRecord } from '../../src/writes/record-type.js';

/** One way in which a page's layout and text are stored, such as blocks or a page builder's JSON. */
export interface DocumentFormat {
  /** Set if a page builder keeps the document beside the post's content. */
  readonly builder?: Builder;
  /** The field that holds a record's document, then any that hold a copy. Undefined if the record is not its own. */
  fieldsOf(record: StoredRecord): readonly [document: string, ...copies: string[]] | undefined;
  /** Import the code that reads the format here, to keep it out of start-up. */
  parse(record: StoredRecord): Promise<Document>;
  /** A builder's colours for the whole site. Undefined if it is not active, or this caller cannot reach them. */
  readPalette?(context: AbilityContext): Promise<Palette | undefined>;
}

export interface Builder {
  readonly name: string;
  /** The field that holds a page as JSON. WordPress's search does not look there. */
  readonly field: string;
  /** How a post says that the builder makes its page. */
  readonly mark: { readonly field: string; readonly value: string };
  /** Other fields that belong to the page, and that its revisions keep. */
  readonly settings: readonly string[];
  /** The post type of its templates and site-wide styles. It belongs to the group of themes. */
  readonly designType: string;
}

export interface Palette {
  readonly colors: readonly Readonly<Record<'id' | 'label' | 'value', string>>[];
  /** The id of the main colour. */
  readonly main: string;
  /** The step that gives these ids new colours. */
  change(colors: JsonObject): PlannedStep;
}

/** One record's document. Its methods change only what `serialize` gives, and save nothing. */
export interface Document {
  /** What the agent should know of the edits so far. */
  readonly notes?: readonly string[];
  /** Its parts in order, each with the `ref` that operations take. */
  outline(filter?: OutlineFilter): JsonObject[];
  /** Gives the new refs of the parts that were added or changed. */
  edit(operations: readonly Operation[], context: AbilityContext): Promise<{ ref: string; name: string }[]>;
  /** Passes each place that holds text through `rewrite`. Absent where the companion's search reaches that text. */
  rewriteTexts?(rewrite: Rewrite): void;
  /** Changes the alt text of an image wherever it is empty or `from`. */
  setAltText?(change: AltChange): void;
  /** The fields that hold a copy of it, as they should be. */
  copies?(): JsonObject;
  /** The fields to store, copies included. What was not changed keeps its bytes. */
  serialize(): JsonObject;
}

/** What a stored string is. A `setting` is for the program. So is `code`, as far as we know, and matches in it are reported. */
export type ValueKind = 'html' | 'plain' | 'address' | 'setting' | 'code';
export type Rewrite = (value: string, kind: ValueKind) => string;
export type AltChange = Readonly<{ id: number; from: string; to: string }>;

export interface OutlineFilter {
  /** A part must hold one of these texts. */
  readonly search?: readonly string[] | undefined;
  readonly name?: string | undefined;
  readonly withMarkup?: boolean | undefined;
}

export interface Operation {
  action: 'insert' | 'replace' | 'copy' | 'move' | 'remove' | 'set';
  ref?: string;
  through?: string;
  before?: string;
  after?: string;
  into?: string;
  at?: 'start' | 'end';
  markdown?: string;
  markup?: string;
  pattern?: string;
  attributes?: JsonObject;
}

import { type JsonObject, pointerTo } from '../json.js';
import type { Allowance } from '../limits.js';
import type { JsonSchema, JsonType, Report } from '../model.js';
import { noteFor, withNote } from '../notes.js';

/** One place in a schema under repair. */
export interface Site {
  readonly root: unknown;
  readonly pointer: string;
  readonly depth: number;
  /** False where WordPress never looks, as behind a `$ref`. */
  readonly enforced: boolean;
  /** The targets of the references that are being expanded. */
  readonly expanding: readonly unknown[];
  readonly allowance: Allowance;
  readonly report: Report;
}

export type RepairPart = (raw: unknown, site: Site) => JsonSchema;

/** One part of a schema as the passes build it up. */
export class Draft {
  schema: JsonSchema = {};
  /** The types whose keywords WordPress applies to every value of that type. */
  enforcedTypes: readonly JsonType[] = [];

  constructor(
    readonly raw: JsonObject,
    readonly site: Site,
    readonly repairPart: RepairPart,
  ) {}

  child(raw: unknown, keys: (string | number)[], enforced: boolean): JsonSchema {
    const { site } = this;
    const pointer = pointerTo(site.pointer, ...keys);
    return this.repairPart(raw, { ...site, pointer, depth: site.depth + 1, enforced });
  }

  report(rule: string, keyword: string, message: string, lossy = false): void {
    this.site.report({ pointer: pointerTo(this.site.pointer, keyword), rule, message, lossy });
  }

  note(text: string | undefined): void {
    this.schema = withNote(this.schema, text);
  }

  /** States a constraint as a keyword where WordPress enforces it, and in words where it does not. */
  constrain(keyword: string, value: unknown, enforced: boolean): void {
    if (enforced) {
      this.schema[keyword] = value;
      return;
    }
    this.note(noteFor(keyword, value));
    const message = `WordPress does not enforce ${keyword} here, so it moved to the description.`;
    this.report('unenforced-keyword', keyword, message, true);
  }

  dropInvalid(keyword: string, expected: string): void {
    this.report('invalid-keyword', keyword, `${keyword} is not ${expected}, so it was removed.`, true);
  }
}

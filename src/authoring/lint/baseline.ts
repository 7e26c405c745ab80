import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod';
import { readJsonFile, readText } from '../../config/json-file.js';
import { UsageError } from '../../util/errors.js';
import { replaceFile } from '../../util/files.js';

const entrySchema = z.object({ ability: z.string(), rule: z.string(), pointer: z.string() });
const fileSchema = z.strictObject({ version: z.literal(1), findings: z.array(entrySchema) });

/** One fault. It has no line and no message, so it outlives edits around it and new wording. */
type Entry = z.infer<typeof entrySchema>;

const MAX_MEGABYTES = 64;

const keyOf = ({ ability, rule, pointer }: Entry): string => JSON.stringify({ ability, rule, pointer });

/** The faults that a plugin had when it adopted lint. Each serves one run. */
export class Baseline {
  readonly #path: string;
  /** Undefined while the file is being updated, when every fault is accepted. */
  readonly #accepted: ReadonlySet<string> | undefined;
  readonly #seen = new Set<string>();

  private constructor(path: string, accepted: readonly Entry[] | undefined) {
    this.#path = path;
    this.#accepted = accepted && new Set(accepted.map(keyOf));
  }

  static read(path: string): Baseline {
    if (!existsSync(path))
      throw new UsageError(`There is no baseline ${path}.`, 'Add --update-baseline to write it.');
    return new Baseline(path, entriesIn(path));
  }

  static forUpdate(path: string): Baseline {
    // A mistyped path must not cost someone another file.
    if (existsSync(path) && readText(path, MAX_MEGABYTES).trim()) entriesIn(path);
    return new Baseline(path, undefined);
  }

  accepts(entry: Entry): boolean {
    const key = keyOf(entry);
    const isAccepted = this.#accepted?.has(key) ?? true;
    if (isAccepted) this.#seen.add(key);
    return isAccepted;
  }

  get counts(): { known: number; gone: number } {
    const known = this.#seen.size;
    return { known, gone: (this.#accepted?.size ?? known) - known };
  }

  /** Sorted, with one fault on each line, so that a change to it is easy to review. */
  async save(): Promise<void> {
    const lines = [...this.#seen].sort().map((key) => `\n    ${key}`);
    try {
      await mkdir(dirname(this.#path), { recursive: true });
      await replaceFile(this.#path, `{\n  "version": 1,\n  "findings": [${lines.join(',')}\n  ]\n}\n`);
    } catch (error) {
      throw new UsageError(`Cannot write ${this.#path} (${(error as NodeJS.ErrnoException).code}).`);
    }
  }
}

function entriesIn(path: string): Entry[] {
  const { data } = fileSchema.safeParse(readJsonFile(path, MAX_MEGABYTES));
  if (data) return data.findings;
  throw new UsageError(
    `${path} is not a baseline of version 1.`,
    'Give another path, with --update-baseline.',
  );
}

import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { visit } from 'jsonc-parser';
import * as z from 'zod';
import { readJsonFile, readText } from '../../config/json-file.js';
import { UsageError } from '../../util/errors.js';
import { replaceFile } from '../../util/files.js';
import { likelyMeant, oneLine } from '../../util/text.js';
import { quoted } from '../lint/wording.js';
import { roleKey } from '../plugin/roles.js';
import type { AbilityAccess } from './access.js';
import { VISITOR } from './model.js';

const MAX_MEGABYTES = 4;
const EXAMPLE = '{"version": 1, "abilities": {"shop/list-orders": ["administrator", "editor"]}}';

const fileSchema = z.strictObject({
  version: z.literal([1, '1']),
  abilities: z.record(z.string(), z.union([z.array(z.string()), z.string()])),
});

export interface AccessDifference {
  readonly ability: string;
  readonly message: string;
}

/** Who should get in to each ability, as its author has committed it. */
export class AccessFile {
  private constructor(
    private readonly path: string,
    private readonly expected: ReadonlyMap<string, readonly string[]>,
    private readonly isUpdate: boolean,
  ) {}

  /** An update reads the file too, so that a mistyped path does not cost someone another file. */
  static open(path: string, isUpdate: boolean): AccessFile {
    if (!existsSync(path) && !isUpdate)
      throw new UsageError(`There is no access file ${path}.`, 'Add --update-access to write it.');
    const isNew = isUpdate && (!existsSync(path) || !readText(path, MAX_MEGABYTES).trim());
    return new AccessFile(path, isNew ? new Map() : entriesIn(path), isUpdate);
  }

  /** Throws if the file names a role that the site does not have. */
  assertRoles(siteRoles: readonly string[]): void {
    const known = [...siteRoles.map(roleKey), VISITOR];
    for (const [ability, roles] of this.isUpdate ? [] : this.expected) {
      const unknown = roles.find((role) => !known.includes(role));
      if (unknown === undefined) continue;
      const meant = likelyMeant(unknown, known);
      throw new UsageError(
        `${this.path} gives ${quoted(ability)} the role ${quoted(unknown)}, which the site does not have.`,
        meant ? `Did you mean ${meant}?` : `The roles are ${known.join(', ')}.`,
      );
    }
  }

  /** How the access that was seen differs from the file. An update writes it there. `existing` includes what filters left out. */
  async compare(seen: readonly AbilityAccess[], existing: readonly string[]): Promise<AccessDifference[]> {
    if (this.isUpdate) {
      const kept = [...this.expected].filter(([ability]) => existing.includes(ability));
      await this.#save(
        new Map([...kept, ...seen.map(({ ability, allowed }) => [ability, allowed] as const)]),
      );
      return [];
    }
    const gone = [...this.expected.keys()].filter((ability) => !existing.includes(ability));
    return [
      ...seen.flatMap((access) => {
        const message = this.#differenceOf(access);
        return message ? { ability: access.ability, message } : [];
      }),
      ...gone.map((ability) => ({
        ability,
        message: `It is in ${this.path}, and the plugin has no such ability. A route needs --routes.`,
      })),
    ];
  }

  #differenceOf(access: AbilityAccess): string {
    const [allowed, refused] = [access.allowed.map(roleKey), access.refused.map(roleKey)];
    const expected = this.expected.get(access.ability);
    if (!expected) return `It is not in ${this.path}. Who gets in: ${allowed.join(', ') || 'nobody'}.`;
    const unseen = expected.filter((role) => !allowed.includes(role));
    const sentence = (opening: string, roles: readonly string[]) =>
      roles.length > 0 ? [`${opening}: ${roles.join(', ')}.`] : [];
    return [
      ...sentence(
        `Got in, though not listed in ${this.path}`,
        allowed.filter((role) => !expected.includes(role)),
      ),
      ...sentence(
        `Refused, though listed in ${this.path}`,
        unseen.filter((role) => refused.includes(role)),
      ),
      ...sentence(
        'Could not be tried, since no input was accepted',
        unseen.filter((role) => !refused.includes(role)),
      ),
    ].join(' ');
  }

  /** Sorted, with one ability on each line, so that a change to it is easy to review. */
  async #save(entries: ReadonlyMap<string, readonly string[]>): Promise<void> {
    const lines = [...entries]
      .map(
        ([ability, roles]) =>
          `\n    ${JSON.stringify(ability)}: [${roles.map((role) => JSON.stringify(role)).join(', ')}]`,
      )
      .sort();
    try {
      await mkdir(dirname(this.path), { recursive: true });
      await replaceFile(this.path, `{\n  "version": 1,\n  "abilities": {${lines.join(',')}\n  }\n}\n`);
    } catch (error) {
      throw new UsageError(`Cannot write ${this.path} (${(error as NodeJS.ErrnoException).code}).`);
    }
  }
}

function entriesIn(path: string): Map<string, string[]> {
  const { data, error } = fileSchema.safeParse(readJsonFile(path, MAX_MEGABYTES));
  if (!data) {
    const [{ path: keys, message }] = error.issues as [z.core.$ZodIssue];
    const cause = oneLine(`${keys.join('.') || 'the file'}: ${message}`, 200);
    throw new UsageError(
      `${path} is not an access file of version 1 (${cause}).`,
      `It looks like ${EXAMPLE}`,
    );
  }
  assertListedOnce(path);
  const rolesIn = (typed: string | string[]) =>
    [typed]
      .flat()
      .flatMap((text) => text.split(',').map(roleKey))
      .filter(Boolean);
  return new Map(Object.entries(data.abilities).map(([name, typed]) => [name.trim(), rolesIn(typed)]));
}

/** JSON keeps only the last of two equal keys, and a reviewer may have read the first. */
function assertListedOnce(path: string): void {
  const names = new Set<string>();
  visit(readText(path, MAX_MEGABYTES), {
    onObjectProperty(name) {
      if (names.has(name.trim())) throw new UsageError(`${path} lists ${quoted(name)} twice.`);
      names.add(name.trim());
    },
  });
}

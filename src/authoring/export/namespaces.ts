import { freeName } from '../../schema/dialects/pass.js';
import { listWithin } from '../../schema/text.js';
import type { ToolDefinition } from '../../surfaces/surface.js';
import { groupBy } from '../../util/group-by.js';

/** OpenAI loads a namespace whole, and advises fewer than ten functions in each. */
const MAX_MEMBERS = 9;

interface Member {
  readonly definition: ToolDefinition;
  readonly group: string;
}

export interface Namespace<T> {
  readonly name: string;
  /** All that the model sees until it searches, so it names every member. */
  readonly description: string;
  readonly members: readonly T[];
}

/** Sorted from the last word, so that `create-order` and `delete-order` land together. */
const subjectFirst = ({ definition }: Member): string =>
  definition.name.split(/__|-/).slice(1).reverse().join(' ');

/** One namespace for each group, or several of even size for a large one. */
export function inNamespaces<T extends Member>(tools: readonly T[]): Namespace<T>[] {
  const taken = new Set<string>();
  return groupBy(tools, ({ group }) => group).flatMap((members) => {
    const [{ group }] = members;
    const sorted = members.toSorted((a, b) => (subjectFirst(a) < subjectFirst(b) ? -1 : 1));
    const count = Math.ceil(sorted.length / MAX_MEMBERS);
    const boundary = (part: number) => Math.floor((part * sorted.length) / count);
    return Array.from({ length: count }, (_, part) => {
      const slice = sorted.slice(boundary(part), boundary(part + 1));
      // The prefix keeps clear of names that OpenAI's own tools have, such as `web`.
      const name = freeName(`wp_${group.replace(/\W+/g, '_').slice(0, 48)}`, (other) => taken.has(other));
      taken.add(name);
      const titles = slice.map(({ definition }) => definition.title ?? definition.name);
      return { name, description: `WordPress, ${group}: ${listWithin(titles, 600)}.`, members: slice };
    });
  });
}

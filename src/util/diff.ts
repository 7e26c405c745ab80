import { createRequire } from 'node:module';

const TIMEOUT_MS = 500;

/** One field's text before and after. */
interface Change {
  readonly field: string;
  readonly before: string;
  readonly after: string;
}

/** The fields that differ, as a unified diff. `gap` goes between each line's mark and its text. */
export function unifiedDiff(changes: readonly Change[], gap = ''): string {
  // Loaded here, since most runs show no diff.
  const { structuredPatch }: typeof import('diff') = createRequire(import.meta.url)('diff');
  const options = { context: 2, timeout: TIMEOUT_MS };
  const sections = changes
    .filter(({ before, after }) => before !== after)
    .flatMap(({ field, before, after }) => {
      const patch = structuredPatch(
        field,
        field,
        before && `${before}\n`,
        after && `${after}\n`,
        undefined,
        undefined,
        options,
      );
      if (!patch)
        return `@@ ${field} @@\n It is rewritten, from ${before.length} characters to ${after.length}.`;
      return patch.hunks.flatMap(({ lines }) => [
        `@@ ${field} @@`,
        ...lines.map((line) => line[0] + gap + line.slice(1)),
      ]);
    });
  return sections.join('\n');
}

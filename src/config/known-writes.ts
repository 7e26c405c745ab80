import type { Pack } from '../packs/format.js';
import { shippedPacks } from '../packs/shipped.js';

/** What a shipped profile promises that its writes are limited to. */
export type Job = keyof NonNullable<Pack['vouches']>;

type WritesByJob = Partial<Record<Job, readonly string[]>>;

const everyWrite = (namespace: string, nouns: readonly string[]): string[] =>
  nouns.flatMap((noun) => ['create', 'update', 'delete'].map((verb) => `${namespace}/${verb}-${noun}`));

const MEDIA = ['wp/upload-media', 'wp/update-media', 'wp/delete-media'];

const BUILT_IN: WritesByJob = {
  content: [
    ...everyWrite('wp', ['content', 'term']),
    'wp/copy-content',
    'wp/restore-revision',
    'wp/replace-text',
    'wp/edit-blocks',
    'wp/create-comment',
    'wp/moderate-comment',
    'wp/delete-comment',
    'wp/get-preview-link',
    'wp/clear-cache',
    ...MEDIA,
  ],
  site: [
    'wp/save-menu',
    'wp/save-menu-item',
    'wp/delete-menu-item',
    'wp/reset-template',
    'wp/save-widget',
    'wp/delete-widget',
    'wp/update-theme-styles',
    'wp/update-theme-settings',
    'wp/update-custom-css',
  ],
  store: MEDIA,
  upkeep: [
    'wp/update-settings',
    'wp/update-permalinks',
    'wp/set-plugin-status',
    'wp/delete-plugin',
    'wp/install-plugin',
    'wp/update-plugin',
    'wp/update-theme',
    'wp/clear-cache',
    'wp/update-theme-styles',
  ],
  recovery: ['wp/set-plugin-status', 'wp/restore-revision', 'wp/moderate-comment'],
};

/**
 * The exact names of the writes that are known to stay within a job. A word in a name is no evidence: an ability
 * called `fix-site-seo` may change the permalinks. Undo fits every job, since each of its steps is judged by itself.
 */
export function writesKnownFor(...jobs: Job[]): string[] {
  const known = jobs.flatMap((job) => [
    ...(BUILT_IN[job] ?? []),
    ...shippedPacks().flatMap(({ vouches }) => vouches?.[job] ?? []),
  ]);
  return [...new Set([...known, 'wp/undo-change'])];
}

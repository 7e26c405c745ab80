import type { Builtin, BuiltinSet } from '../src/catalog/builtin.js';
import { COMMENT_ABILITIES } from './comments.js';
import { getContent, listContent } from './content-reading.js';
import { createContent, deleteContent, updateContent } from './content-writing.js';
import { getSiteHealth } from './health.js';
import { MEDIA_ABILITIES } from './media.js';
import { MENU_ABILITIES } from './menus.js';
import { PLUGIN_ABILITIES } from './plugins.js';
import { listRevisions, restoreRevision } from './revisions.js';
import { SETTINGS_ABILITIES } from './settings.js';
import { type SiteModel, surveySite } from './support/site-model.js';
import { termAbilities } from './terms.js';
import { THEME_ABILITIES } from './themes.js';
import { USER_ABILITIES } from './users.js';

const CONTENT = [
  listContent,
  getContent,
  createContent,
  updateContent,
  deleteContent,
  listRevisions,
  restoreRevision,
];

/** The `wp/*` abilities, which make a stock site useful with nothing installed on it. */
export const BUILTINS: BuiltinSet<SiteModel> = {
  categories: [
    { slug: 'wp-content', label: 'Content', description: 'Posts, pages, custom types and their revisions.' },
    { slug: 'wp-terms', label: 'Terms', description: 'Categories, tags and custom taxonomies.' },
    { slug: 'wp-media', label: 'Media', description: 'Images and other files.' },
    { slug: 'wp-comments', label: 'Comments', description: 'Comments and their moderation.' },
    { slug: 'wp-users', label: 'Users', description: 'Accounts and their roles.' },
    { slug: 'wp-menus', label: 'Menus', description: 'Navigation menus.' },
    { slug: 'wp-settings', label: 'Settings', description: "The site's general settings." },
    { slug: 'wp-plugins', label: 'Plugins', description: 'Installed plugins.' },
    { slug: 'wp-themes', label: 'Themes', description: 'Installed themes and global styles.' },
    { slug: 'wp-health', label: 'Health', description: 'Site Health tests.' },
  ],
  survey: surveySite,
  abilities: (model): Builtin[] => [
    ...(model?.postTypes.length ? CONTENT.map((define) => define(model)) : []),
    ...(model?.taxonomies.length ? termAbilities(model) : []),
    ...MEDIA_ABILITIES,
    ...COMMENT_ABILITIES,
    ...USER_ABILITIES,
    ...MENU_ABILITIES,
    ...SETTINGS_ABILITIES,
    ...PLUGIN_ABILITIES,
    ...THEME_ABILITIES,
    getSiteHealth,
  ],
};

import { CUSTOM_CSS_ABILITIES } from './appearance/custom-css.js';
import { TEMPLATE_ABILITIES } from './appearance/templates.js';
import { THEME_SETTING_ABILITIES } from './appearance/theme-settings.js';
import { WIDGET_ABILITIES } from './appearance/widgets.js';
import { listChanges } from './changes/list.js';
import { undoChange } from './changes/undo.js';
import { CODE_ABILITIES } from './code/abilities.js';
import { PLUGIN_RELEASES, THEME_RELEASES } from './code/releases.js';
import { COMMENT_ABILITIES } from './comments.js';
import { copyContent } from './content/copy.js';
import { createContent } from './content/create.js';
import { deleteContent } from './content/delete.js';
import { getContent } from './content/get.js';
import { listContent } from './content/list.js';
import { listRevisions, restoreRevision } from './content/revisions.js';
import { updateContent } from './content/update.js';
import { editBlocks } from './editor/edit-blocks.js';
import { getOutline } from './editor/get-outline.js';
import { listPatterns } from './editor/patterns.js';
import { getSiteHealth } from './health.js';
import { MEDIA_ABILITIES } from './media.js';
import { MENU_ABILITIES } from './menus.js';
import { PERMALINK_ABILITIES } from './permalinks.js';
import { listFormsAndTables } from './plugin-documents/list.js';
import { PLUGIN_ABILITIES } from './plugins.js';
import { COMMENTS } from './records/comments.js';
import { CUSTOM_CSS } from './records/custom-css.js';
import { MEDIA_FILES } from './records/media.js';
import { MENU_ITEMS, MENUS } from './records/menus.js';
import { PERMALINKS } from './records/permalinks.js';
import { PLUGIN_DOCUMENTS } from './records/plugin-documents.js';
import { PLUGINS } from './records/plugins.js';
import { postRecords } from './records/posts/index.js';
import { REDIRECTS } from './records/redirects.js';
import { SETTINGS } from './records/settings.js';
import { STORED_TEXT } from './records/stored-text.js';
import { STYLES } from './records/styles/index.js';
import { TEMPLATE_PARTS, TEMPLATES } from './records/templates.js';
import { termRecords } from './records/terms.js';
import { THEME_SETTINGS } from './records/theme-settings.js';
import { USERS } from './records/users.js';
import { WIDGETS } from './records/widgets.js';
import { postsWithSeo } from './seo/posts.js';
import { SETTINGS_ABILITIES } from './settings.js';
import type { Builtin, BuiltinSet } from './support/builtin.js';
import { type SiteModel, surveySite } from './support/site-model.js';
import { withoutGroupsThatAreOff } from './support/type-groups.js';
import { termAbilities } from './terms.js';
import { findText } from './text/find.js';
import { replaceText } from './text/replace.js';
import { THEME_ABILITIES } from './themes.js';
import { listUpdates } from './updates.js';
import { USER_ABILITIES } from './users.js';
import { afterWrite } from './visitor/after-write.js';
import { clearCache } from './visitor/caches.js';
import { checkLinks } from './visitor/check-links.js';
import { getPreviewLink, PREVIEW_LINKS } from './visitor/previews.js';
import { viewPage } from './visitor/view-page.js';

const CONTENT = [
  listContent,
  getContent,
  createContent,
  updateContent,
  copyContent,
  deleteContent,
  listRevisions,
  restoreRevision,
  findText,
  replaceText,
  getOutline,
  editBlocks,
  checkLinks,
  getPreviewLink,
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
    { slug: 'wp-themes', label: 'Themes', description: 'Themes, templates and global styles.' },
    { slug: 'wp-widgets', label: 'Widgets', description: "A classic theme's widgets." },
    { slug: 'wp-health', label: 'Health', description: 'Site Health tests.' },
    { slug: 'wp-changes', label: 'Changes', description: 'What this agent has changed, and undoing it.' },
  ],
  survey: surveySite,
  narrow: withoutGroupsThatAreOff,
  abilities: (model): Builtin[] => [
    ...(model?.postTypes.length ? CONTENT.map((define) => define(model)) : []),
    ...(model?.taxonomies.length ? termAbilities(model) : []),
    ...MEDIA_ABILITIES,
    ...COMMENT_ABILITIES,
    ...USER_ABILITIES,
    ...MENU_ABILITIES,
    ...SETTINGS_ABILITIES,
    ...PERMALINK_ABILITIES,
    ...PLUGIN_ABILITIES,
    ...CODE_ABILITIES,
    ...THEME_ABILITIES,
    ...THEME_SETTING_ABILITIES,
    ...CUSTOM_CSS_ABILITIES,
    ...TEMPLATE_ABILITIES,
    ...WIDGET_ABILITIES,
    ...(model?.documentPlugins?.length ? [listFormsAndTables(model.documentPlugins)] : []),
    listPatterns,
    viewPage(model?.postTypes.length ? model : undefined),
    clearCache,
    getSiteHealth,
    listUpdates,
    listChanges,
    undoChange,
  ],
  recordTypes: (model) => [
    ...(model?.postTypes.map(({ slug }) => postRecords(model, slug)) ?? []),
    ...(model?.seoPlugin ? model.postTypes.map(({ slug }) => postsWithSeo(model, slug)) : []),
    ...(model?.taxonomies.map(({ slug }) => termRecords(model, slug)) ?? []),
    ...[
      MEDIA_FILES,
      COMMENTS,
      USERS,
      MENUS,
      MENU_ITEMS,
      SETTINGS,
      PERMALINKS,
      PLUGINS,
      PLUGIN_RELEASES,
      THEME_RELEASES,
      STYLES,
      TEMPLATES,
      TEMPLATE_PARTS,
      WIDGETS,
      CUSTOM_CSS,
      PLUGIN_DOCUMENTS,
      ...Object.values(THEME_SETTINGS),
      ...Object.values(STORED_TEXT),
      PREVIEW_LINKS,
      REDIRECTS,
    ],
  ],
  afterWrite,
};

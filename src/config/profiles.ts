import { ConfigError, unknownName } from './errors.js';
import { writesKnownFor } from './known-writes.js';
import type { Config, Scope } from './schema.js';

/** Matches names that hold one of these words. That is enough to show a read; a write must also be in `allowWrites`. */
const about = (words: string) => `/(^|[/_-])(${words.replaceAll(' ', '|')})(e?s)?($|[/_-])/`;

/** As `about`, but for the Customizer's settings, which are part of how the site looks. */
const aboutExceptThemeSettings = (words: string) =>
  `/^(?!wp/(list|update)-theme-settings$).*${about(words).slice(1)}`;

const CONTENT =
  'content post page draft revision block outline pattern media image term tag category categories comment excerpt seo';
const APPEARANCE = 'menu navigation template widget sidebar style css cache link';
/** What plugins add to the pages that visitors see. */
const PLUGIN_CONTENT = 'form event venue organizer table redirect language translation';
/** What visitors have sent or done. */
const VISITORS_DATA = 'entry entries submission attendee log';
const SITE_CONFIGURATION = 'plugin option setting network cron';
const CODE_AND_ACCOUNTS =
  'user role capability capabilities password session token key file database db sql cli';
const CONFIGURATION = 'plugin theme option setting network cron';
const COMMERCE =
  'product order coupon customer refund stock inventory shipping tax variation sale subscription';
/** Each of their steps is held to the rest of the profile. */
const UNDO = ['wp/list-changes', 'wp/undo-change'];

const SITE_EDITOR = {
  include: [
    about(`${CONTENT} ${APPEARANCE} ${PLUGIN_CONTENT}`),
    'wp/*-text',
    'wp/list-themes',
    'wp/*-theme-settings',
    ...writesKnownFor('site'),
    ...UNDO,
  ],
  exclude: [aboutExceptThemeSettings(`${CODE_AND_ACCOUNTS} ${SITE_CONFIGURATION} ${VISITORS_DATA}`)],
  pin: ['wp/list-content', 'wp/get-content'],
  confirm: 'destructive',
  maxWrites: 500,
  maxDestructive: 30,
  budgetWindow: 3600,
} satisfies Scope;

const SHIPPED_PROFILES: Readonly<Record<string, Scope>> = {
  'read-only': { description: 'Reads and nothing else.', allow: 'read' },
  'no-delete': { description: 'Reads, and writes that are declared to destroy nothing.', allow: 'write' },
  incident: {
    description: 'Reads, and the few writes that bring a broken site back.',
    allowWrites: writesKnownFor('recovery'),
    confirm: 'writes',
    maxWrites: 20,
    budgetWindow: 3600,
  },
  supervised: { description: 'A person approves every write.', confirm: 'writes', requireHuman: true },
  'content-editor': {
    description: 'Posts, pages, media, terms and comments.',
    include: [
      about(CONTENT),
      'wp/*-text',
      'wp/clear-cache',
      'wp/check-links',
      'wp/get-preview-link',
      ...UNDO,
    ],
    exclude: [about(`${CODE_AND_ACCOUNTS} ${CONFIGURATION} ${COMMERCE}`)],
    allowWrites: writesKnownFor('content'),
    pin: ['wp/list-content', 'wp/get-content'],
    confirm: 'destructive',
    maxWrites: 300,
    maxDestructive: 30,
    budgetWindow: 3600,
  },
  'site-editor': {
    ...SITE_EDITOR,
    description: 'All that visitors see: content, menus, templates, widgets, styles and caches.',
    exclude: [...SITE_EDITOR.exclude, about(COMMERCE)],
    allowWrites: writesKnownFor('content', 'site'),
  },
  'site-and-store': {
    ...SITE_EDITOR,
    description: 'All that visitors see, and also products, orders, customers and coupons.',
    include: [...SITE_EDITOR.include, about(`${COMMERCE} report review`)],
    exclude: [...SITE_EDITOR.exclude, about('gateway webhook')],
    allowWrites: writesKnownFor('content', 'site', 'store'),
  },
  'store-manager': {
    description: 'Products, orders, customers, coupons and their images.',
    include: [about(`${COMMERCE} report review media`), ...UNDO],
    exclude: [about(`${CODE_AND_ACCOUNTS} ${CONFIGURATION} gateway webhook`)],
    allowWrites: writesKnownFor('store'),
    confirm: 'destructive',
    maxWrites: 500,
    maxDestructive: 20,
    budgetWindow: 3600,
  },
  'site-maintainer': {
    description: 'Plugins, themes, settings, caches and site health.',
    include: [
      about(`${CONFIGURATION} health cache transient backup environment log rewrite permalink`),
      'core/*',
      '*updates*',
      ...UNDO,
    ],
    exclude: [about(`${CODE_AND_ACCOUNTS} ${COMMERCE}`)],
    allowWrites: writesKnownFor('upkeep'),
    confirm: 'writes',
    maxWrites: 100,
    maxDestructive: 20,
    budgetWindow: 3600,
  },
  full: { description: 'All that the user may do, also to users and plugins.' },
};

/** A profile in the config file replaces a shipped one of the same name. */
export function allProfiles(config: Config): Map<string, Scope> {
  const entries = [...Object.entries(SHIPPED_PROFILES), ...Object.entries(config.profiles ?? {})];
  return new Map(entries.map(([name, scope]) => [name.toLowerCase(), scope]));
}

export function findProfile(config: Config, name: string): Scope {
  const profiles = allProfiles(config);
  const profile = profiles.get(name.toLowerCase());
  if (!profile) throw new ConfigError(unknownName('profile', name, [...profiles.keys()]));
  return profile;
}

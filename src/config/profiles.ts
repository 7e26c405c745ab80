import { ConfigError, unknownName } from './errors.js';
import { writesKnownFor } from './known-writes.js';
import type { Config, Scope } from './schema.js';

/** Matches names that hold one of these words. That is enough to show a read; a write must also be in `allowWrites`. */
const about = (words: string) => `/(^|[/_-])(${words.replaceAll(' ', '|')})(e?s)?($|[/_-])/`;

const CODE_AND_ACCOUNTS =
  'user role capability capabilities password session token key file database db sql cli';
const CONFIGURATION = 'plugin theme option setting network cron';
const COMMERCE =
  'product order coupon customer refund stock inventory shipping tax variation sale subscription';
/** Each of their steps is held to the rest of the profile. */
const UNDO = ['wp/list-changes', 'wp/undo-change'];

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
      about(
        'content post page draft revision block outline pattern media image term tag category categories comment excerpt seo',
      ),
      'wp/*-text',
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

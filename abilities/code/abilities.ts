import { basename } from 'node:path';
import { AdapterError } from '../../src/util/errors.js';
import { nearest } from '../../src/util/text.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { createStep, type Plan, type PlannedStep, recordAfter, updateStep } from '../../src/writes/plan.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { findPlugin, listPlugins, PLUGINS } from '../records/plugins.js';
import type { Builtin } from '../support/builtin.js';
import { refuseCompanion, requireCompanion } from '../support/companion.js';
import { defineAbility } from '../support/define.js';
import { planOf } from '../support/plans.js';
import { invalid, refusal } from '../support/refusal.js';
import { fetchList } from '../support/rest.js';
import { object, string } from '../support/schema.js';
import { plainText } from '../support/text.js';
import { fromDirectory, fromZip } from './install.js';
import { type Installed, readRelease } from './releases.js';
import { CODE_FEATURE, type CodeType, nameRelease, requireCompatible } from './site.js';
import { findZip, inspectZip, type Zip } from './zip.js';

const INSTALLED = { plugin: string(), name: string(), version: string(), status: string() };
const VERSIONS = { name: string(), version: string(), previous_version: string() };
const PATH_LIMITS = { minLength: 1, maxLength: 4096 };
const UPDATE_PATH = string('A zip on this computer, in place of its update source.', PATH_LIMITS);
const UPDATE_HINTS = {
  side_effects:
    "A person must approve it. If the site breaks, the old files are put back, but the new version's database changes stay.",
  errors: {
    site_broken: 'A page that worked failed afterwards. The message has the PHP error.',
    guard_not_written: 'The site could not go back after a bad update, so it makes none.',
  },
};

export const CODE_ABILITIES: readonly Builtin[] = [
  defineAbility<{ slug?: string; path?: string }>({
    name: 'wp/install-plugin',
    label: 'Install a plugin',
    description:
      'Installs a new plugin from wordpress.org, or from a zip on this computer. It is left inactive.',
    category: 'wp-plugins',
    effect: 'destructive',
    capability: 'install_plugins',
    input: {
      slug: string('Its slug on wordpress.org, such as akismet.', { minLength: 1, maxLength: 200 }),
      path: string('In place of slug, a zip on this computer. It needs the companion plugin.', PATH_LIMITS),
    },
    output: object(INSTALLED),
    ai: {
      use_when: 'The site should get a plugin that it does not have. Activate it with wp/set-plugin-status.',
      side_effects: 'A person must approve it.',
      examples: [{ slug: 'classic-editor' }, { path: '~/Downloads/bookings.zip' }],
      keywords: ['add', 'download', 'upload zip', 'directory'],
    },
    async plan({ slug, path }, context) {
      if ((slug === undefined) === (path === undefined)) throw invalid('Give one of slug and path');
      const [installation, plugins] = await Promise.all([
        path ? fromZip(path, context) : fromDirectory(String(slug), context),
        context.once('plugins', () => listPlugins(context.rest)),
      ]);
      const { name, version, folder, zip } = installation;
      const present = plugins.find(
        (each) =>
          String(each.plugin).toLowerCase().startsWith(`${folder.toLowerCase()}/`) ||
          (zip && each.name === name && `${basename(String(each.plugin))}.php` === zip.mainFiles[0].filename),
      );
      if (present)
        throw refusal(
          'folder_exists',
          `The site already has ${present.plugin}, in version ${present.version}`,
          'To replace it, use wp/update-plugin.',
        );
      const fields = { name, version: version || undefined, status: 'inactive' };
      return planOf(createStep(PLUGINS, fields, { ...installation }), INSTALLED);
    },
  }),

  defineAbility<{ plugin: string; path?: string }>({
    name: 'wp/update-plugin',
    label: 'Update a plugin',
    description:
      'Updates a plugin to its newest version, checks the site, and goes back if it breaks. It needs the companion plugin.',
    category: 'wp-plugins',
    effect: 'destructive',
    capability: 'update_plugins',
    input: { plugin: string('Its id from wp/list-updates, or its name.'), path: UPDATE_PATH },
    required: ['plugin'],
    output: object({ plugin: string(), ...VERSIONS }),
    ai: {
      ...UPDATE_HINTS,
      use_when: 'A plugin is out of date. For several, use inputs.',
      examples: [{ plugin: 'akismet' }],
      keywords: ['upgrade', 'latest version', 'new release', 'patch'],
    },
    plan: ({ plugin, path }, context) =>
      planUpdate('plugin', async () => String((await findPlugin(plugin, context)).id), path, context),
  }),

  defineAbility<{ theme: string; path?: string }>({
    name: 'wp/update-theme',
    label: 'Update a theme',
    description:
      'Updates a theme to its newest version, checks the site, and goes back if it breaks. It needs the companion plugin.',
    category: 'wp-themes',
    effect: 'destructive',
    capability: 'update_themes',
    input: { theme: string('Its id from wp/list-updates, or its name.'), path: UPDATE_PATH },
    required: ['theme'],
    output: object({ theme: string(), ...VERSIONS }),
    ai: {
      ...UPDATE_HINTS,
      use_when: 'A theme is out of date.',
      avoid_when: 'Its colours or fonts should change: use wp/update-theme-styles.',
      examples: [{ theme: 'twentytwentyfive' }],
      keywords: ['upgrade', 'latest version', 'new release', 'patch'],
    },
    plan: ({ theme, path }, context) => planUpdate('theme', () => findTheme(theme, context), path, context),
  }),
];

async function planUpdate(
  type: CodeType,
  findId: () => Promise<string>,
  path: string | undefined,
  context: AbilityContext,
): Promise<Plan> {
  const file = path === undefined ? undefined : await findZip(path, context);
  requireCompanion(context, CODE_FEATURE, 'update-core.php');
  const id = await findId();
  const before = await readRelease(type, id, context, file ? { source: 'zip' } : { refresh: 1 });
  const { details: installed } = before;
  refuseCompanion(type === 'plugin' && installed.text_domain);
  const step = file ? stepFromZip(before, await inspectZip(file, type, installed)) : stepFromOffer(before);
  const isCurrent = step.fields.version === undefined;
  return {
    steps: [step],
    notes: isCurrent ? [`WordPress knows of no newer version of ${nameRelease(installed)}.`] : [],
    result([outcome]) {
      const { name, version } = recordAfter<Installed>(outcome).details;
      return { [type]: id, name, version, previous_version: isCurrent ? undefined : installed.version };
    },
  };
}

function stepFromOffer(before: StoredRecord<Installed>): PlannedStep<Installed> {
  const { name, offer } = before.details;
  if (!offer) return updateStep(before, {});
  requireCompatible({ name, ...offer }, before.details);
  return updateStep(before, { version: offer.version }, { source: 'offer', host: offer.host });
}

function stepFromZip(before: StoredRecord<Installed>, zip: Zip): PlannedStep<Installed> {
  const { id, details: installed } = before;
  const release = zip.mainFiles.find(
    ({ filename, name, text_domain }) =>
      ['style.css', `${basename(String(id))}.php`].includes(filename) &&
      // Authors do rename their work, but keep its text domain.
      (name === installed.name || (text_domain !== '' && text_domain === installed.text_domain)),
  );
  if (!release)
    throw refusal(
      'wrong_package',
      `The zip holds ${nameRelease(zip.mainFiles[0])} in ${zip.mainFiles[0].filename}, which is not ${id}`,
    );
  // Versions are what tells an update from its undo.
  if (release.version === installed.version)
    throw refusal(
      'version_installed',
      `The site already has ${nameRelease(release)}`,
      'If the zip has other code, its Version header must differ.',
    );
  requireCompatible(release, installed);
  return updateStep(before, { version: release.version }, { source: 'zip', zip });
}

async function findTheme(typed: string, { rest, once }: AbilityContext): Promise<string> {
  const shape = { stylesheet: string(), name: string() };
  const themes = await once('themes', () => fetchList(rest, shape, { route: '/wp/v2/themes' }));
  const wanted = typed.trim().toLowerCase();
  const by = (key: string) => themes.filter((theme) => plainText(theme[key]).toLowerCase() === wanted);
  const [found, another] = by('stylesheet').length > 0 ? by('stylesheet') : by('name');
  if (found && !another) return String(found.stylesheet);
  const meant = nearest(
    wanted,
    themes.map(({ stylesheet }) => String(stylesheet)),
  );
  throw new AdapterError(
    'rest_theme_not_found',
    `${another ? 'More than one' : 'No'} installed theme has that name.`,
    {
      hint: meant && `The nearest is ${meant}.`,
    },
  );
}

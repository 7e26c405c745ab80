import { allProfiles } from '../../config/profiles.js';
import { defaultConfigPath } from '../../config/resolve.js';
import { DIALECTS } from '../../schema/index.js';

import { endpoint, viewpoint } from './endpoint.js';

/** The page asks this every second, so it never waits for a site. */
export const status = endpoint({ site: viewpoint.site }, async (workbench, input) => {
  const { adapter, plugin, watching, switches } = workbench;
  const { settings, services } = adapter;
  const session = workbench.session();
  const site = session.site(input.site);
  workbench.follow(site);
  const { snapshot, problem } = site.catalog;
  if (snapshot) services.search.prepare(snapshot.abilities);
  const [pending, reports] = await Promise.all([services.approvals.pending(), services.health.report()]);
  const kind = plugin ? 'plugin' : settings.catalog?.length ? 'snapshot' : 'site';
  return {
    revision: workbench.revision,
    source: {
      kind: kind as typeof kind,
      name: snapshot?.facts.site?.name,
      address: site.address,
      user: snapshot?.facts.user?.login,
      loaded: snapshot !== undefined,
      watching,
    },
    sites: session.sites.map(({ name }) => name),
    profiles: [...allProfiles(settings)].map(([name, { description }]) => ({ name, description })),
    dialects: DIALECTS,
    dialect: settings.dialect,
    configFile: switches.path,
    isDefaultConfig: switches.path === defaultConfigPath(settings.stateDir),
    waiting: pending.length + workbench.held.filter(({ excluded }) => !excluded).length,
    quarantined: reports.filter(({ quarantined }) => quarantined).length,
    problem: problem && { message: problem.message, hint: problem.hint },
  };
});

export const reload = endpoint({}, async (workbench) => {
  await workbench.reload();
  return {};
});

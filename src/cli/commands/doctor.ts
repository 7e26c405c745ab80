import type { Adapter } from '../../adapter/adapter.js';
import type { Site } from '../../sessions/site.js';
import { Logins } from '../../settings/logins.js';
import type { SurfaceSession } from '../../surfaces/session.js';
import { checkClients } from '../clients/checks.js';
import type { CommandAction } from '../context.js';
import { diagnose, type Finding, failure } from '../diagnosis.js';
import { visibilitySummary } from '../hidden.js';
import { styled } from '../terminal.js';

const MARKS = {
  ok: styled('green', 'ok     '),
  warning: styled('yellow', 'warning'),
  failed: styled('red', 'failed '),
};

export const doctor: CommandAction = async ({ options, open, terminal, signal }) => {
  // The findings say it all, so the adapter's own warnings would only repeat them.
  const adapter = await open({ warn: () => {} });
  const findings: (Finding & { site?: string | undefined })[] = [];
  const show = async (found: AsyncIterable<Finding>, site?: string) => {
    if (site && !options.json) terminal.print(styled('bold', site));
    for await (const finding of found) {
      findings.push({ site, ...finding });
      if (options.json) continue;
      terminal.print(MARKS[finding.status], `  ${finding.check.padEnd(12)} ${finding.message}`);
      if (finding.hint) terminal.print(styled('dim', `${' '.repeat(22)}${finding.hint}`));
    }
  };
  const logins = loginsToCheck(adapter);
  try {
    for (const login of logins.length > 1 ? logins : [undefined]) {
      const opened = login ? await open({ warn: () => {}, settings: { site: login } }) : adapter;
      const session = opened.session();
      for (const site of session.sites)
        await show(examine(opened, session, site, signal), session.sites.length > 1 ? site.name : login);
    }
  } finally {
    // Also without a site, since the clients' entries name their own.
    await show(checkClients(adapter, signal));
  }
  const ok = findings.every(({ status }) => status !== 'failed');
  if (options.json) terminal.json({ ok, checks: findings });
  return ok ? 0 : 1;
};

/** With no site named, every site that has a login is checked. */
function loginsToCheck({ settings: { site, sites, catalog, servers, stateDir } }: Adapter): string[] {
  return site || sites || catalog || servers ? [] : new Logins(stateDir).all().map((login) => login.site);
}

async function* examine(
  adapter: Adapter,
  session: SurfaceSession,
  site: Site,
  signal: AbortSignal,
): AsyncGenerator<Finding> {
  for (const message of adapter.startupWarnings) yield { check: 'settings', status: 'warning', message };
  const target = adapter.targets().find(({ name }) => name === site.name);
  for await (const finding of target ? diagnose(adapter.sites.http(target), target, signal) : []) {
    yield finding;
    if (finding.status === 'failed') return;
  }
  try {
    const view = session.viewOf(site, await site.catalog.read('reloaded'));
    const { companion } = view.snapshot.facts;
    const hint =
      view.hidden().length > 0 ? '`wp-abilities list --hidden` gives the reason for each.' : undefined;
    yield {
      check: 'abilities',
      status: view.abilities.length > 0 ? 'ok' : 'warning',
      message: visibilitySummary(view),
      hint,
    };
    for (const message of adapter.review(view)) yield { check: 'abilities', status: 'warning', message };
    if (!target) return;
    const message = companion?.active
      ? `Version ${companion.version} is active.`
      : 'It is not active, so abilities that this user may not run can still be listed. It is optional.';
    yield { check: 'companion', status: 'ok', message };
  } catch (error) {
    yield failure(error, 'abilities');
  }
}

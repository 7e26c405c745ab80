import type { Adapter } from '../../adapter/adapter.js';
import type { CompanionFacts } from '../../catalog/listing.js';
import type { Site } from '../../sessions/site.js';
import { Logins } from '../../settings/logins.js';
import { ListingCache } from '../../sources/listing-cache.js';
import { discover } from '../../sources/wordpress/discovery.js';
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

export const doctor: CommandAction<{ clearSwitches?: boolean }> = async ({
  options,
  open,
  terminal,
  signal,
}) => {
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
      if (options.clearSwitches) await clearSwitches(opened, signal);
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

/** A companion that is still there gives its switches again with the next read. */
async function clearSwitches(adapter: Adapter, signal: AbortSignal): Promise<void> {
  for (const target of adapter.targets()) {
    const { site } = await discover(adapter.sites.http(target), target.address, signal);
    await ListingCache.clear(adapter.settings.stateDir, site.url);
  }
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
    yield companionFinding(companion, target.address.home.href);
  } catch (error) {
    yield failure(error, 'abilities');
  }
}

function companionFinding(companion: CompanionFacts | undefined, site: string): Finding {
  const check = 'companion';
  if (companion?.active) return { check, status: 'ok', message: `Version ${companion.version} is active.` };
  if (!companion) {
    const message =
      'It is not active, so abilities that this user may not run can still be listed. It is optional.';
    return { check, status: 'ok', message };
  }
  return {
    check,
    status: 'warning',
    message: `It ${companion.failing ? 'is failing' : 'has been removed or deactivated'}, and its last switches still apply${companion.toggles.readOnly ? ', Read-only among them' : ''}.`,
    hint: companion.failing
      ? "Look in the site's PHP error log, or update the plugin."
      : `To clear them, quit your MCP clients and run: wp-abilities doctor ${site} --clear-switches`,
  };
}

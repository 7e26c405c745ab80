import type { Adapter } from '../../adapter/adapter.js';
import type { Site } from '../../sessions/site.js';
import type { SurfaceSession } from '../../surfaces/session.js';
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
  const session = adapter.session();
  const findings: (Finding & { site?: string })[] = [];
  for (const site of session.sites) {
    const name = session.sites.length > 1 ? site.name : undefined;
    if (name && !options.json) terminal.print(styled('bold', name));
    for await (const finding of examine(adapter, session, site, signal)) {
      findings.push({ site: name, ...finding });
      if (options.json) continue;
      terminal.print(MARKS[finding.status], `  ${finding.check.padEnd(12)} ${finding.message}`);
      if (finding.hint) terminal.print(styled('dim', `${' '.repeat(22)}${finding.hint}`));
    }
  }
  const ok = findings.every(({ status }) => status !== 'failed');
  if (options.json) terminal.json({ ok, checks: findings });
  return ok ? 0 : 1;
};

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

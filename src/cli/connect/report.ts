import { findProfile } from '../../config/profiles.js';
import type { Settings } from '../../config/schema.js';
import { slug } from '../../sources/routes/namespaces.js';
import { plural } from '../../util/text.js';
import type { Started } from '../clients/try-launch.js';
import { styled, type Terminal } from '../terminal.js';
import type { Outcome } from './install.js';
import { AUTO } from './plugins.js';

/** By the group that each needs. None of them changes the site. */
const FIRST_PROMPTS = [
  ['wp-content', 'List the five newest posts on SITE, and suggest a better title for each.'],
  ['wp-health', 'Check the health of SITE, and tell me what needs attention.'],
] as const;

export function firstPrompt(site: string, started: Started | undefined): string {
  const prompt = FIRST_PROMPTS.find(([group]) => started?.groups.includes(group))?.[1];
  return (prompt ?? 'What can you do on SITE?').replace(
    'SITE',
    () => `my WordPress site ${new URL(site).host}`,
  );
}

export function printOutcome(
  terminal: Terminal,
  { client, name, backup, started, advice, error }: Outcome,
): void {
  const detail = (text: string) => terminal.print(styled('dim', `  ${text}`));
  if (started) {
    const offers =
      started.abilities === undefined
        ? plural(started.tools, 'tool')
        : plural(started.abilities, 'ability', 'abilities');
    terminal.print(styled('green', '✓ '), `${client.title}: "${name}" starts, with ${offers}.`);
  } else terminal.print(styled('red', '✗ '), `${client.title}: ${error?.message}`);
  if (started && advice) terminal.print(styled('yellow', `  ${advice}`));
  if (error?.hint) detail(error.hint);
  detail(
    name
      ? `Config: ${client.path}`
      : `Its config was not changed. \`wp-abilities setup ${client.id}\` prints the entry.`,
  );
  if (backup) detail(`Backup: ${backup}`);
}

export function printNextSteps(
  terminal: Terminal,
  {
    site,
    settings,
    profile,
    routes,
  }: { site: string; settings: Settings; profile: string; routes: readonly string[] },
  working: readonly Outcome[],
): void {
  const started = working[0]?.started;
  const titlesOf = (outcomes: readonly Outcome[]) =>
    new Intl.ListFormat('en').format(outcomes.map(({ client }) => client.title));
  terminal.print();
  for (const name of new Set(working.map((each) => each.profile ?? profile))) {
    const sharing = working.filter((each) => each.profile === name);
    const where = sharing.length < working.length ? `In ${titlesOf(sharing)}, the` : 'The';
    terminal.print(
      `${where} agent has the profile ${name}. ${findProfile(settings, name).description ?? ''}`,
    );
  }
  const hidden = routes.filter(
    (name) =>
      name !== AUTO && started?.abilities && !started.groups.some((group) => group.startsWith(slug(name))),
  );
  if (hidden.length > 0) terminal.warn(`This profile shows none of the routes of ${hidden.join(', ')}.`);
  terminal.print(`Restart ${titlesOf(working)}, and try:\n`);
  terminal.print(styled('cyan', `  ${firstPrompt(site, started)}\n`));
  terminal.print(
    styled('dim', `To switch single abilities, or to undo changes: wp-abilities console ${site}`),
  );
}

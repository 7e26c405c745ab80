import { type CommandSpec, EMBEDDED_SITE_AS_ROLE } from './spec.js';

export const FOR_ADMINS: readonly CommandSpec[] = [
  {
    usage: 'console [site]',
    headline: 'Switch abilities, approve calls and read the log, in a browser',
    summary: 'Open a local web app: see what agents see, switch abilities, approve calls',
    options: { ...EMBEDDED_SITE_AS_ROLE, '--watch': 'Follow edits', '--no-open': 'Only print the address' },
    examples: ['console https://example.com', 'console --plugin ./shop --watch'],
    load: async () => (await import('../commands/console.js')).consoleCommand,
  },
  {
    usage: 'companion [file]',
    summary: "Write the companion plugin's zip, to upload in wp-admin",
    hasNoSite: true,
    examples: ['companion wp-abilities-companion.zip'],
    load: async () => (await import('../commands/companion.js')).companion,
  },
  {
    usage: 'approve [id...]',
    summary: 'Approve calls that wait for a person, or accept changed abilities',
    options: {
      '--refuse': 'Refuse in place of approving',
      '--drift': 'Accept new and changed abilities into the --lock file; the arguments are then names',
      '--yes': 'Do not ask',
    },
    examples: ['approve', 'approve --drift --lock abilities.lock'],
    load: async () => (await import('../commands/approve.js')).approve,
  },
  {
    usage: 'changes [id]',
    summary: 'List what agents have changed on a site, or show one change with its diff',
    options: {
      '--since <time>': 'A date, today, or a span such as 30m, 12h or 7d',
      '--limit <n>': 'Only the last n (default: 50 on screen)',
    },
    examples: ['changes --since today', 'changes ch4f09a1c2d3'],
    load: async () => (await import('../commands/changes.js')).changes,
  },
  {
    usage: 'undo <id>',
    summary: 'Take a change back',
    options: {
      '--dry-run': 'Only say what would change',
      '--yes': 'Confirm it, if it must delete something',
    },
    examples: ['undo ch4f09a1c2d3'],
    load: async () => (await import('../commands/undo.js')).undo,
  },
  {
    usage: 'audit',
    hasNoSite: true,
    summary: 'Show what agents have done',
    options: {
      '--ability <pattern>': 'Only these abilities: a name, a word of one, a * wildcard or a /regex/',
      '--user <login>': 'Only this WordPress user. It can have a * wildcard',
      '--target <text>': 'Only calls with a target whose id is this, or whose title holds it',
      '--changes': 'Only calls that changed something, or may have',
      '--client <text>': 'Only clients whose name holds this',
      '--effect <effect>': 'Only read, write or destructive',
      '--outcome <code>':
        'Only ok, error, refused, waiting, unknown, decided (what people did), or one error code',
      '--since <time>': 'A date, today, or a span such as 30m, 12h or 7d',
      '--until <time>': 'The same, for the end',
      '--limit <n>': 'Only the last n (default: 50 on screen, all in an export)',
      '--follow': 'Keep printing new calls',
      '--csv': 'Print CSV that is safe in a spreadsheet',
      '--health': "Show each ability's timings and failure rates",
      '--release <name>': "End an ability's quarantine",
    },
    examples: ['audit --since 1d --effect destructive', 'audit --csv > audit.csv'],
    load: async () => (await import('../commands/audit.js')).audit,
  },
];

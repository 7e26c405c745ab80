import { type CommandSpec, EMBEDDED_SITE_AS_ROLE } from './spec.js';

export const FOR_ADMINS: readonly CommandSpec[] = [
  {
    usage: 'console',
    summary: 'Open a local web app: see what agents see, switch abilities, approve calls',
    options: { ...EMBEDDED_SITE_AS_ROLE, '--watch': 'Follow edits', '--no-open': 'Only print the address' },
    examples: ['console --config abilities.jsonc', 'console --plugin ./shop --watch'],
    load: async () => (await import('../commands/console.js')).consoleCommand,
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
    usage: 'audit',
    summary: 'Show what agents have done',
    options: {
      '--ability <pattern>': 'Only these abilities: a name, a * wildcard or a /regex/',
      '--user <login>': 'Only this WordPress user',
      '--client <text>': 'Only clients whose name holds this',
      '--effect <effect>': 'Only read, write or destructive',
      '--outcome <code>': 'Only ok, error, refused, unknown, or one error code',
      '--since <time>': 'A date, or a span such as 30m, 12h or 7d',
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

import type { CommandSpec } from './spec.js';

export const FOR_OPERATORS: readonly CommandSpec[] = [
  {
    usage: 'keys [action] [name]',
    summary: 'Manage API keys and OAuth grants: create, list, revoke or reseal',
    options: {
      '--user <login>': 'Act as this user, whose application password is read from stdin (default: as you)',
      '--all-sites': "For all of the config file's sites; --site chooses some",
      '--servers <list>': 'Other MCP servers that the key may use',
      '--days <n>': 'Expire after this many days',
    },
    examples: [
      'keys create support-bot --site https://example.com --user editor --profile no-delete --include "wp/*"',
      'keys revoke support-bot',
    ],
    load: async () => (await import('../commands/keys.js')).keys,
  },
];

import type { CommandAction } from './context.js';

export interface CommandSpec {
  /** The name and the arguments, as commander reads them. */
  readonly usage: string;
  readonly summary: string;
  readonly audience: 'For everyone:' | 'For plugin authors:' | 'For site admins:';
  /** Flags to their descriptions. `--json` is added to them. */
  readonly options?: Readonly<Record<string, string>>;
  readonly examples: readonly string[];
  /** A command's code loads only when it runs, which keeps `serve` quick to start. */
  load(): Promise<CommandAction<never>>;
}

const AUTHOR_SOURCE = {
  '--plugin <dir>': 'Use a throwaway WordPress with this plugin, in place of a site',
  '--watch': 'Do it again after every edit',
};

export const COMMANDS: readonly CommandSpec[] = [
  {
    usage: 'serve',
    summary: 'Serve MCP over stdio (the default)',
    audience: 'For everyone:',
    examples: ['--site https://example.com --profile content-editor'],
    load: async () => (await import('./commands/serve.js')).serve,
  },
  {
    usage: 'login [site]',
    summary: 'Get an application password from a site, and store it',
    audience: 'For everyone:',
    options: {
      '--paste': 'Paste the password, for when the browser is on another machine',
      '--no-open': 'Print the address and do not open a browser',
    },
    examples: ['login https://example.com'],
    load: async () => (await import('./commands/login.js')).login,
  },
  {
    usage: 'doctor',
    summary: 'Find out why a connection fails, and what is hidden',
    audience: 'For everyone:',
    examples: ['doctor --site https://example.com'],
    load: async () => (await import('./commands/doctor.js')).doctor,
  },
  {
    usage: 'list',
    summary: 'List the abilities that an agent sees',
    audience: 'For everyone:',
    options: { '--hidden': 'List the hidden ones in their place, each with its reason' },
    examples: ['list --groups wp-content', 'list --read-only --hidden'],
    load: async () => (await import('./commands/list.js')).list,
  },
  {
    usage: 'search <query...>',
    summary: 'Search as an agent does',
    audience: 'For everyone:',
    options: {
      '--limit <n>': 'How many results (default: 5)',
      '--group <name>': 'Only this group',
      '--effect <effect>': 'Only read, write or destructive',
      '--explain': "Show the top 30 with each stage's score, and why",
    },
    examples: ['search write a blog post', 'search "turn off a plugin" --explain'],
    load: async () => (await import('./commands/search.js')).search,
  },
  {
    usage: 'explain <name>',
    summary: "Show an ability's card, and why it is visible or hidden",
    audience: 'For everyone:',
    examples: ['explain wp/delete-content'],
    load: async () => (await import('./commands/explain.js')).explain,
  },
  {
    usage: 'run <name> [json]',
    summary: 'Run an ability. The input is JSON, @FILE, or - for stdin',
    audience: 'For everyone:',
    options: {
      '--fields <list>': 'Keep only these dotted paths of the result',
      '--yes': 'Confirm the call, unless --require-human is set',
      '--page': 'Cut the result to --max-result-tokens, as for an agent',
      '--cursor <value>': 'Read on in a result that was cut',
    },
    examples: [
      `run wp/list-content '{"status": "draft"}' --fields id,title`,
      'run wp/create-content @post.json',
    ],
    load: async () => (await import('./commands/run.js')).run,
  },
  {
    usage: 'snapshot [file]',
    summary: "Save a site's abilities, to work on them with --catalog",
    audience: 'For plugin authors:',
    options: { '--out <file>': 'The same as the file argument. Without either, it goes to stdout' },
    examples: ['snapshot site.json'],
    load: async () => (await import('./commands/snapshot.js')).snapshot,
  },
  {
    usage: 'preview <name>',
    summary: 'Show exactly what an agent gets of an ability',
    audience: 'For plugin authors:',
    options: { ...AUTHOR_SOURCE, '--query <task>': 'Show where it ranks for this task' },
    examples: ['preview shop/list-orders --plugin ./shop --query "unpaid orders"'],
    load: async () => (await import('./commands/preview.js')).preview,
  },
  {
    usage: 'lint',
    summary: 'Find what breaks clients or misleads agents, with fixes in PHP',
    audience: 'For plugin authors:',
    options: {
      ...AUTHOR_SOURCE,
      '--format <format>': 'text (default), json, sarif or github',
      '--disable <rules>': 'Turn these rules off',
      '--fail-on <severity>': 'Exit with 1 from this severity up: error (default), warning or note',
      '--rules': 'List the rules',
    },
    examples: ['lint --plugin ./shop --watch', 'lint --catalog site.json --namespace shop --format sarif'],
    load: async () => (await import('./commands/lint.js')).lint,
  },
  {
    usage: 'diff <before> [after]',
    summary: 'Compare two snapshots or plugin folders, or one with the site',
    audience: 'For plugin authors:',
    examples: ['diff v1.json v2.json', 'diff ./shop-1.4 ./shop'],
    load: async () => (await import('./commands/diff.js')).diff,
  },
  {
    usage: 'export',
    summary: "Print abilities as tools in the request format of --dialect's provider",
    audience: 'For plugin authors:',
    options: {
      ...AUTHOR_SOURCE,
      '--defer': "Load all but the orientation tools on demand, by the provider's tool search",
      '--chat-completions': 'For OpenAI: the Chat Completions format, not that of Responses',
    },
    examples: ['export --dialect anthropic --defer', 'export --dialect openai-strict --groups orders'],
    load: async () => (await import('./commands/export.js')).exportCommand,
  },
  {
    usage: 'approve [id...]',
    summary: 'Approve calls that wait for a person, or accept changed abilities',
    audience: 'For site admins:',
    options: {
      '--refuse': 'Refuse in place of approving',
      '--drift': 'Accept new and changed abilities into the --lock file; the arguments are then names',
      '--yes': 'Do not ask',
    },
    examples: ['approve', 'approve --drift --lock abilities.lock'],
    load: async () => (await import('./commands/approve.js')).approve,
  },
  {
    usage: 'audit',
    summary: 'Show what agents have done',
    audience: 'For site admins:',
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
    load: async () => (await import('./commands/audit.js')).audit,
  },
];

import { withPlugins } from '../with-plugins.js';
import { type CommandSpec, EMBEDDED_SITE_AS_ROLE } from './spec.js';

const LOGIN = {
  '--paste': 'Paste the password, for when the browser is on another machine',
  '--no-open': 'Print the address and do not open a browser',
};

export const FOR_EVERYONE: readonly CommandSpec[] = [
  {
    usage: 'connect [site]',
    summary: "Log in to a site, write your MCP clients' config, and test it",
    headline: 'Set up an AI agent for a WordPress site, in your MCP clients',
    options: {
      '--client <name>':
        'claude-code, claude-desktop, cursor, vscode, codex or gemini. Repeatable (default: those that are installed)',
      '--name <name>': 'What the client calls this server (default: wordpress)',
      '--yes': 'Ask nothing. --profile, --routes and --files give answers',
      ...LOGIN,
    },
    examples: [
      'connect https://example.com',
      'connect example.com --client cursor --profile read-only --yes',
    ],
    load: async () => (await import('../commands/connect.js')).connect,
  },
  {
    usage: 'serve [site]',
    headline: 'Serve MCP: what a client starts. The default command',
    summary: 'Serve MCP over stdio (the default), or with --http as a service',
    options: {
      '--login': 'Over stdio: log in through the browser if there is no working login',
      '--no-open': 'With --login: only give the address',
      ...EMBEDDED_SITE_AS_ROLE,
    },
    examples: [
      '--site https://example.com --profile site-editor',
      'serve --http --site https://example.com',
      'serve --plugin ./shop --as editor',
    ],
    load: async () => withPlugins((await import('../commands/serve.js')).serve),
  },
  {
    usage: 'login [site]',
    summary: 'Get an application password from a site, and store it',
    headline: 'Get an application password from a site, and store it',
    options: LOGIN,
    examples: ['login https://example.com'],
    load: async () => (await import('../commands/login.js')).login,
  },
  {
    usage: 'logout [site]',
    summary: 'Revoke the stored application password, and forget it',
    headline: 'Revoke that password, and forget it',
    options: {
      '--yes': 'Go ahead even if API keys use the password',
      '--no-revoke': 'Only forget it, as for a site that is gone',
    },
    examples: ['logout https://example.com'],
    load: async () => (await import('../commands/logout.js')).logout,
  },
  {
    usage: 'setup [client...]',
    summary: 'Print the config for claude-code, claude-desktop, cursor, vscode, codex or gemini',
    options: { '--name <name>': 'What the client calls this server (default: wordpress)' },
    examples: ['setup claude-code https://example.com', 'setup cursor --profile content-editor'],
    load: async () => (await import('../commands/setup.js')).setup,
  },
  {
    usage: 'doctor [site]',
    headline: 'Find out why a connection or a client fails',
    summary: 'Find out why a connection or a client fails, and what is hidden',
    options: { '--clear-switches': 'Forget the switches of a companion plugin that has been removed' },
    examples: ['doctor https://example.com'],
    load: async () => (await import('../commands/doctor.js')).doctor,
  },
  {
    usage: 'list [site]',
    headline: 'List the abilities that an agent sees',
    summary: 'List the abilities that an agent sees',
    options: {
      '--hidden': 'List the hidden ones in their place, each with its reason',
      ...EMBEDDED_SITE_AS_ROLE,
    },
    examples: ['list --groups wp-content', 'list --read-only --hidden'],
    load: async () => withPlugins((await import('../commands/list.js')).list),
  },
  {
    usage: 'search <query...>',
    headline: 'Search them as an agent does',
    summary: 'Search as an agent does',
    options: {
      '--limit <n>': 'How many results (default: 5)',
      '--group <name>': 'Only this group',
      '--effect <effect>': 'Only read, write or destructive',
      '--explain': "Show the top 30 with each stage's score, and why",
      ...EMBEDDED_SITE_AS_ROLE,
    },
    examples: ['search write a blog post', 'search "turn off a plugin" --explain'],
    load: async () => withPlugins((await import('../commands/search.js')).search),
  },
  {
    usage: 'explain <name>',
    summary: "Show an ability's card, and why it is visible or hidden",
    examples: ['explain wp/delete-content'],
    load: async () => (await import('../commands/explain.js')).explain,
  },
  {
    usage: 'run <name> [json]',
    headline: 'Run one',
    summary: 'Run an ability. The input is JSON, @FILE, or - for stdin',
    options: {
      '--fields <list>': 'Keep only these dotted paths of the result',
      '--inputs': 'The JSON is a list, with one input for each item',
      '--dry-run': 'Only say what would change',
      '--yes': 'Confirm the call, unless --require-human is set',
      '--page': 'Cut the result to --max-result-tokens, as for an agent',
      '--cursor <value>': 'Read on in a result that was cut',
      ...EMBEDDED_SITE_AS_ROLE,
    },
    examples: [
      `run wp/list-content '{"status": "draft"}' --fields id,title`,
      'run wp/create-content @post.json',
    ],
    load: async () => withPlugins((await import('../commands/run.js')).run),
  },
];

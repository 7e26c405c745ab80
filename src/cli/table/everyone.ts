import { withPlugins } from '../with-plugins.js';
import { type CommandSpec, EMBEDDED_SITE_AS_ROLE } from './spec.js';

export const FOR_EVERYONE: readonly CommandSpec[] = [
  {
    usage: 'serve',
    summary: 'Serve MCP over stdio (the default), or with --http as a service',
    options: EMBEDDED_SITE_AS_ROLE,
    examples: [
      '--site https://example.com --profile content-editor',
      'serve --http --site https://example.com',
      'serve --plugin ./shop --as editor',
    ],
    load: async () => withPlugins((await import('../commands/serve.js')).serve),
  },
  {
    usage: 'login [site]',
    summary: 'Get an application password from a site, and store it',
    options: {
      '--paste': 'Paste the password, for when the browser is on another machine',
      '--no-open': 'Print the address and do not open a browser',
    },
    examples: ['login https://example.com'],
    load: async () => (await import('../commands/login.js')).login,
  },
  {
    usage: 'setup [client...]',
    summary: 'Print the config for claude-code, claude-desktop, cursor, vscode, codex or gemini',
    options: { '--name <name>': 'What the client calls this server (default: wordpress)' },
    examples: ['setup claude-code --site https://example.com', 'setup cursor --profile content-editor'],
    load: async () => (await import('../commands/setup.js')).setup,
  },
  {
    usage: 'doctor',
    summary: 'Find out why a connection fails, and what is hidden',
    examples: ['doctor --site https://example.com'],
    load: async () => (await import('../commands/doctor.js')).doctor,
  },
  {
    usage: 'list',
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

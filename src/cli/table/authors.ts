import { AUTHOR_SOURCE, type CommandSpec, EMBEDDED_SITE, EMBEDDED_SITE_AS_ROLE } from './spec.js';

const FINDINGS = {
  '--format <format>': 'text (default), json, sarif or github',
  '--disable <rules>': 'Turn these rules off',
  '--fail-on <severity>': 'Exit with 1 from this severity up: error (default), warning or note',
  '--baseline <file>': 'Report only the findings that this file does not hold',
  '--update-baseline': "Write today's findings to that file",
  '--rules': 'List the rules',
};

export const FOR_AUTHORS: readonly CommandSpec[] = [
  {
    usage: 'snapshot [file]',
    summary: "Save a site's abilities, to work on them with --catalog",
    options: {
      ...EMBEDDED_SITE,
      '--out <file>': 'The same as the file argument. Without either, it goes to stdout',
    },
    examples: ['snapshot site.json'],
    load: async () => (await import('../commands/snapshot.js')).snapshot,
  },
  {
    usage: 'preview <name>',
    summary: 'Show exactly what an agent gets of an ability',
    options: { ...AUTHOR_SOURCE, '--query <task>': 'Show where it ranks for this task' },
    examples: ['preview shop/list-orders --plugin ./shop --query "unpaid orders"'],
    load: async () => (await import('../commands/preview.js')).preview,
  },
  {
    usage: 'lint [site]',
    summary: 'Find what breaks clients or misleads agents, with fixes in PHP',
    options: {
      ...AUTHOR_SOURCE,
      ...FINDINGS,
    },
    examples: ['lint --plugin ./shop --watch', 'lint --catalog site.json --namespace shop --format sarif'],
    load: async () => (await import('../commands/lint.js')).lint,
  },
  {
    usage: 'check',
    hasNoSite: true,
    summary: "Run a plugin's abilities as a visitor and as each role, and report what goes wrong",
    options: {
      ...EMBEDDED_SITE,
      ...FINDINGS,
      '--fail-on-unexercised': 'Exit with 1 also if an ability was not exercised',
      '--access <file>': 'Fail where who gets in differs from this file',
      '--update-access': 'Write who gets in today to that file',
    },
    examples: [
      'check --plugin ./shop',
      'check --plugin . --routes shop/v1 --access access.json --fail-on-unexercised',
      'check --plugin shop.zip --plugin ./gifts --namespace gifts --setup seed.php',
    ],
    load: async () => (await import('../commands/check.js')).check,
  },
  {
    usage: 'diff <before> [after]',
    summary: 'Compare two snapshots or versions of a plugin, or one with the site',
    options: {
      ...EMBEDDED_SITE,
      '--plugin <path>': 'Another plugin or theme that both versions need. Repeatable',
    },
    examples: ['diff v1.json v2.json', 'diff ./shop-1.4 ./shop'],
    load: async () => (await import('../commands/diff.js')).diff,
  },
  {
    usage: 'scaffold <dir>',
    summary: "Write a plugin that registers a plugin's REST routes as abilities, in PHP",
    options: EMBEDDED_SITE,
    examples: ['scaffold ./shop-abilities --plugin ./shop --routes shop/v1'],
    load: async () => (await import('../commands/scaffold.js')).scaffold,
  },
  {
    usage: 'export [site]',
    summary: "Print abilities as tools in the request format of --dialect's provider",
    options: {
      ...AUTHOR_SOURCE,
      '--defer': "Load all but the orientation tools on demand, by the provider's tool search",
      '--chat-completions': 'For OpenAI: the Chat Completions format, not that of Responses',
      '--skills <dir>': 'Write one Agent Skill for each group into this folder',
    },
    examples: ['export --dialect anthropic --defer', 'export --dialect openai-strict --groups orders'],
    load: async () => (await import('../commands/export.js')).exportCommand,
  },
  {
    usage: 'eval <tasks>',
    summary: 'Measure how well abilities are found and used, on a JSON or CSV file of tasks',
    options: {
      ...EMBEDDED_SITE_AS_ROLE,
      '--threshold <limits>': 'Exit with 1 under this hit@5, or past limits such as hit@1=70,mrr=0.8',
      '--model-url <url>': 'An OpenAI-compatible API whose model does each task with the tools of --surface',
      '--model-name <name>': 'The model to ask there; its key is WP_ABILITIES_MODEL_KEY',
      '--max-turns <count>': 'The most replies of the model for one task (10)',
      '--send-writes': "Send the model's writes to the site. By default they are only checked",
    },
    examples: [
      'eval tasks.csv --plugin ./shop --threshold 90',
      'eval tasks.json --surface code --model-url http://localhost:11434/v1 --model-name qwen3',
    ],
    load: async () => (await import('../commands/eval.js')).evalCommand,
  },
];

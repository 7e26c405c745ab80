import * as z from 'zod';
import {
  choice,
  conditions,
  count,
  list,
  listOf,
  matching,
  seconds,
  secret,
  section,
  text,
  toggle,
} from './values.js';

const effect = () => choice(['read', 'write', 'destructive']);
const lines = () => z.union([z.string(), z.array(z.string())]);
const paths = () => z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(text()));
const budget = () => count(0, 1_000_000);

/** What a profile, a header or a URL may set. Each of them can only narrow a connection. */
export const scopeShape = {
  namespace: list().describe('Show only these namespaces'),
  category: list().describe('Show only these categories'),
  groups: list().describe('Show only these groups'),
  disableGroups: list().describe('Hide these groups'),
  meta: conditions().describe('Show only abilities whose meta has PATH=VALUE'),
  include: list().describe('Show only these: exact names, * wildcards or /regex/'),
  exclude: list().describe('Hide these, even if included'),
  exposure: choice(['rest', 'opt-in', 'all']).describe(
    'What REST lists, only what is marked public, or all that the source gives',
  ),
  allow: effect().describe('The highest effect that may run'),
  readOnly: toggle().describe('The same as --allow read'),
  allowWrites: list().describe('Hide everything but reads and these names or patterns'),
  confirm: choice(['none', 'destructive', 'writes']).describe('What needs confirmation'),
  requireHuman: toggle().describe('Only a person can confirm: by elicitation, or with the approve command'),
  pin: list().describe('Abilities to list as always-loaded tools of their own'),
  maxCalls: budget().describe('Calls per caller and window, each weighed by its cost'),
  maxWrites: budget().describe('Writes per caller and window, destructive ones included'),
  maxDestructive: budget().describe('Destructive calls per caller and window'),
  budgetWindow: seconds().describe('The length of a budget window, in seconds'),
};

/** Each of these is a flag, a WP_ABILITIES_* variable and a config key. */
export const optionShape = {
  site: text().describe('The address of the WordPress site, or names from the config file'),
  catalog: paths().describe('Work offline on a snapshot file; repeatable'),
  builtin: toggle().describe('Leave out the built-in wp/* abilities'),
  routes: list().describe(
    'REST namespaces whose routes become abilities, such as wc/v3; auto for those that packs offer',
  ),
  packs: paths().describe('A file that describes one more plugin; repeatable'),
  capabilityCheck: toggle().describe("Do not hide abilities by the user's stored capabilities"),
  elicitation: toggle().describe('Treat the client as one that cannot ask a person'),
  ...scopeShape,
  profile: text().describe('A named persona, shipped or from the config file'),
  lock: text().describe('Hold abilities that differ from this lock file'),
  files: paths().describe('A folder whose media files may be uploaded without approval; repeatable'),
  browser: text().describe('The Chrome, Edge or Chromium for screenshots. Over HTTP, setting it allows them'),
  surface: choice(['search', 'toolsets', 'facades', 'code', 'direct', 'mcp-adapter']).describe(
    'How abilities are shown as tools',
  ),
  dialect: choice(['mcp', 'anthropic', 'anthropic-strict', 'openai', 'openai-strict', 'gemini']).describe(
    'The schema rules that tools must meet',
  ),
  maxNameLength: count(20, 128).describe('The longest tool name'),
  maxResultTokens: count(500, 1_000_000).describe('The budget for one result'),
  maxTools: count(1, 1000).describe('The most tools that toolsets attaches or facades derives'),
  passiveContext: toggle().describe('On toolsets, attach what is near the recent calls'),
  codeTimeout: seconds().describe('On code, the seconds that one script may take'),
  codeMaxCalls: count(1, 1000).describe('On code, the abilities that one script may run'),
  ranker: choice(['auto', 'lexical', 'semantic']).describe('How search ranks'),
  model: text().describe('The embedding model: a Hugging Face name or a folder'),
  reranker: text().describe('A cross-encoder that reorders the top 30: a Hugging Face name or a folder'),
  rerankUrl: text().describe('An OpenAI-compatible API whose model reorders the top 30'),
  rerankModel: text().describe('The model to ask at --rerank-url; its key is WP_ABILITIES_RERANK_KEY'),
  rerankTimeout: seconds().describe('Seconds after which the earlier order stands'),
  selectionLog: text().describe('Append the evidence for each search to this file'),
  allowHttp: toggle().describe('Send credentials over plain HTTP to an http:// address that is not local'),
  timeout: seconds().describe('Seconds to wait for one request to the site'),
  refresh: seconds().describe('Seconds after which the catalogue is read again'),
  concurrency: count(1, 256).describe('Requests in flight per site'),
  stateDir: text().describe('Where logins, caches and the audit log are kept'),
  store: matching(/^rediss?:\/\/[^/]/, 'a redis:// or rediss:// address').describe(
    'Share state between instances through Redis or Valkey',
  ),
  http: toggle().describe('Serve MCP over HTTP in place of stdio'),
  port: count(0, 65_535).describe('The port of serve --http or console; 0 takes a free one'),
  host: text().describe('The address that serve --http listens on'),
  publicUrl: matching(
    /^https?:\/\/[^/?#@]+(\/[^?#]*)?$/,
    'an address such as https://mcp.example.com',
  ).describe('Where clients reach the service, without /mcp'),
  auth: listOf(choice(['basic', 'keys', 'oauth']), 1).describe('How callers may sign in: basic, keys, oauth'),
  allowedHosts: list().describe('Host names to answer to, beside loopback and --public-url'),
  allowedOrigins: listOf(
    matching(/^[a-z][\w+.-]*:\/\/[^/?#@*]+\/?$/i, 'an origin such as https://app.example.com'),
  ).describe('Origins of web pages that may call the service'),
  trustProxy: count(0, 10).describe('How many proxies stand in front, for reading X-Forwarded-For'),
  maxBody: count(1, 48).describe('The largest request, in megabytes'),
  rateLimit: count(1, 100_000_000).describe('Requests per caller and minute, on each instance'),
  maxSessions: count(1, 1_000_000).describe('Connections that one instance holds in memory'),
};

const abilityOverride = section({
  effect: effect(),
  capability: lines().describe('The user needs all of these'),
  description: z.string(),
  use_when: lines(),
  avoid_when: lines(),
  keywords: lines(),
  examples: z.array(z.unknown()),
  errors: z.union([lines(), z.record(z.string(), z.string())]),
  fixed: z.record(z.string(), z.unknown()).describe('Arguments that the model neither sees nor changes'),
  input_schema: z
    .record(z.string(), z.unknown())
    .describe(
      'For an ability derived from a route, by its exact name: properties to add, and those required',
    ),
  reveal: toggle().describe('Do not mask passwords and keys in its results'),
  cost: count(0, 1000).describe('What one call counts against maxCalls'),
  backup: text().describe('An ability to use when this one is failing'),
});

export const scopeSchema = section({ description: z.string(), ...scopeShape });

const siteEntry = section({
  url: text(),
  username: text(),
  password: secret(),
  token: secret(),
  headers: z.record(z.string(), secret()).describe("Sent with the operator's own requests"),
  firewallHeaders: z.record(z.string(), secret()).describe("Sent with every caller's requests"),
});

const serverEntry = section({
  url: text().describe('A Streamable HTTP endpoint'),
  username: text(),
  password: secret(),
  token: secret(),
  headers: z.record(z.string(), secret()),
  command: text().describe('A program that speaks MCP on stdio'),
  args: z.array(z.string()),
  env: z.record(z.string(), secret()),
  shared: toggle().describe("Every caller of the HTTP service may use it, with this entry's credentials"),
}).refine(({ url, command }) => !url !== !command, 'give either url or command');

export const configSchema = section({
  $schema: z.string(),
  version: z.literal(1, 'must be the number 1; a higher one is from a newer release'),
  ...optionShape,
  defineGroups: z.record(z.string(), list()).describe('Group name to the names or patterns of its members'),
  abilities: z.record(z.string(), abilityOverride).describe('Overrides, by name or pattern'),
  lint: section({
    rules: z
      .record(z.string(), z.enum(['off', 'note', 'warning', 'error']))
      .describe('Rule id to its severity'),
    ignore: z.record(z.string(), list()).describe('Name or pattern to the rules that do not apply to it'),
  }),
  facades: z.record(z.string(), list()).describe('Facade name to the names or patterns of its members'),
  profiles: z.record(z.string(), scopeSchema).describe('Named personas'),
  sites: z.record(z.string().regex(/^[\w.-]{1,64}$/), siteEntry).describe('Several sites, by name'),
  servers: z
    .record(z.string().regex(/^[a-z][a-z0-9-]{0,39}$/), serverEntry)
    .describe('Other MCP servers, by the namespace that their tools get'),
});

export type Config = z.output<typeof configSchema>;
export type Scope = z.output<typeof scopeSchema>;
export type SiteEntry = z.output<typeof siteEntry>;
export type ServerEntry = z.output<typeof serverEntry>;
export type OptionKey = keyof typeof optionShape;

export const DEFAULTS = {
  builtin: true,
  capabilityCheck: true,
  elicitation: true,
  exposure: 'rest',
  allow: 'destructive',
  confirm: 'destructive',
  budgetWindow: 3600,
  surface: 'search',
  dialect: 'mcp',
  maxNameLength: 48,
  maxResultTokens: 6000,
  maxTools: 28,
  codeTimeout: 55,
  codeMaxCalls: 200,
  ranker: 'auto',
  rerankTimeout: 3,
  timeout: 60,
  refresh: 60,
  concurrency: 4,
  host: '127.0.0.1',
  auth: ['basic', 'keys'],
  trustProxy: 0,
  maxBody: 16,
  rateLimit: 1200,
  maxSessions: 2000,
} as const satisfies Config;

/** Config with the defaults filled in. */
export type Settings = Config & Required<Pick<Config, keyof typeof DEFAULTS | 'stateDir'>>;

// Usage: generate.ts [--check]. Writes the published schemas, the companion's copies of the risk rules, the built-in abilities and the packs, and the generated parts of the docs.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { CHECK_RULES } from '../src/authoring/check/rules/index.js';
import { rulesMarkdown } from '../src/authoring/lint/reference.js';
import { LINT_RULES } from '../src/authoring/lint/rules/index.js';
import { auditRecordSchema } from '../src/calls/audit/record.js';
import { metaHintsSchema } from '../src/catalog/hints.js';
import { ONLY_LOOKS, RISK_RULES } from '../src/catalog/risk-rules.js';
import { configSchema } from '../src/config/schema.js';
import { packSchema } from '../src/packs/format.js';
import { lockFileSchema } from '../src/settings/lock-file.js';
import { snapshotSchema } from '../src/sources/snapshot-format.js';
import { changeSchema } from '../src/writes/change-schema.js';
import { builtInsFile } from './built-ins.js';
import { companionPacksFile } from './packs.js';
import { builtInsMarkdown, commandsMarkdown, profilesMarkdown, settingsMarkdown } from './references.js';

const SCHEMAS = {
  config: configSchema,
  snapshot: snapshotSchema,
  'meta-hints': metaHintsSchema,
  'audit-record': auditRecordSchema,
  lock: lockFileSchema,
  change: changeSchema,
  pack: packSchema,
};

const inRoot = (path: string) => new URL(`../${path}`, import.meta.url);
const read = (path: string) => (existsSync(inRoot(path)) ? readFileSync(inRoot(path), 'utf8') : '');

function schemaFile(name: string, schema: z.ZodType): [string, string] {
  const document = z.toJSONSchema(schema.meta({ title: `wp-abilities-adapter: ${name}` }));
  return [`schemas/${name}.schema.json`, `${JSON.stringify(document, null, 2)}\n`];
}

/** A page, with what stands between `<!-- marker -->` and `<!-- /marker -->` replaced. */
function page(path: string, marker: string, markdown: string): [string, string] {
  const part = new RegExp(`(?<=<!-- ${marker} -->).*(?=<!-- /${marker} -->)`, 's');
  if (!part.test(read(path))) throw new Error(`${path} has no part marked ${marker}.`);
  return [path, read(path).replace(part, () => `\n\n${markdown}\n\n`)];
}

const stale = [
  ...Object.entries(SCHEMAS).map(([name, schema]) => schemaFile(name, schema)),
  [
    'wp-plugin-stub/includes/risk-rules.json',
    `${JSON.stringify({ only_looks: ONLY_LOOKS, rules: RISK_RULES }, null, 2)}\n`,
  ],
  ['wp-plugin-stub/includes/built-ins.json', builtInsFile()],
  ['wp-plugin-stub/includes/packs/packs.json', companionPacksFile()],
  page('docs/lint.md', 'rules', rulesMarkdown(LINT_RULES)),
  page('docs/check.md', 'rules', rulesMarkdown(CHECK_RULES)),
  page('docs/built-in-abilities.md', 'abilities', builtInsMarkdown()),
  page('docs/cli.md', 'commands', commandsMarkdown()),
  page('docs/configuration.md', 'settings', settingsMarkdown()),
  page('docs/safety.md', 'profiles', profilesMarkdown()),
].filter(([path, text]) => read(path) !== text);

if (process.argv.includes('--check')) {
  for (const [path] of stale) console.error(`${path} is stale. Run npm run generate.`);
  process.exitCode = stale.length > 0 ? 1 : 0;
} else {
  mkdirSync(inRoot('schemas'), { recursive: true });
  for (const [path, text] of stale) writeFileSync(inRoot(path), text);
}

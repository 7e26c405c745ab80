// Usage: conformance.ts SCRATCH_DIR NODE SUITE. `.ci/conformance` installs the last two and runs this.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliEnv } from '../support/cli.js';
import { startSite } from '../wordpress/site.js';
import { basic, ERAS, spawnService, startProxy } from './support.js';

/** These call a tool, a prompt or a resource that only the suite's own test server has. */
const SCENARIOS_WITH_FIXTURES =
  /^(tools-call-|prompts-get-|resources-(read-|templates-read|(un)?subscribe)|elicitation-|input-required-result-|completion-complete|json-schema-2020-12|server-sse-polling|http-custom-header-)/;
/** The two checks of `server-stateless` that call the tool `test_missing_capability`. */
const CHECKS_WITH_FIXTURES = /^sep-2575-(server-rejects-undeclared-capability|missing-capability-http-400)$/;

const [scratch, node, suite] = process.argv.slice(2);

async function runSuite(url: string, era: string) {
  const output = join(scratch, era);
  const args = ['server', '--url', url, '--suite', 'all', '--spec-version', era, '--output-dir', output];
  await once(spawn(node, [suite, ...args], { stdio: ['ignore', 'ignore', 'inherit'] }), 'close');
  return readdirSync(output)
    .map((folder) => ({ folder, name: folder.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, '') }))
    .filter(({ name }) => !SCENARIOS_WITH_FIXTURES.test(name))
    .map(({ folder, name }) => {
      const checks = JSON.parse(readFileSync(join(output, folder, 'checks.json'), 'utf8'));
      return { name, checks: checks.filter(({ id }) => !CHECKS_WITH_FIXTURES.test(id)) };
    });
}

const site = await startSite();
const service = await spawnService(['--site', site.url], cliEnv(join(scratch, 'state')));
// The suite sends no credentials, so a proxy adds them and changes nothing else.
const proxy = await startProxy([service.mcp], { authorization: basic(site.users.admin) });
try {
  for (const era of ERAS) {
    const scenarios = await runSuite(`${proxy.url}/mcp`, era);
    if (scenarios.length === 0) process.exitCode = 1;
    for (const { name, checks } of scenarios) {
      const failed = checks.filter(({ status }) => status === 'FAILURE');
      const passed = checks.filter(({ status }) => status === 'SUCCESS');
      console.log(`${era} ${name}: ${passed.length} passed, ${failed.length} failed`);
      for (const { id, errorMessage } of failed) console.log(`  ${id}: ${errorMessage}`);
      if (failed.length > 0 || passed.length === 0) process.exitCode = 1;
    }
  }
} finally {
  await Promise.all([proxy.stop(), service.stop(), site.stop()]);
}

import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { scratchFolder } from './support.js';

it('says which command installs it, when npm is asked for a global install from git', () => {
  const [repository, prefix] = [scratchFolder(), scratchFolder()];
  // Without its dependencies, so that the test needs no registry.
  const { name, version, scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  writeFileSync(join(repository, 'package.json'), JSON.stringify({ name, version, scripts }));
  cpSync('scripts/prepare.mjs', join(repository, 'scripts/prepare.mjs'));
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Start']])
    execFileSync('git', args, { cwd: repository, stdio: 'ignore' });

  const { status, stderr } = spawnSync('npm', ['install', '-g', `git+${pathToFileURL(repository)}`], {
    cwd: prefix,
    encoding: 'utf8',
    env: {
      ...process.env,
      npm_config_prefix: prefix,
      npm_config_cache: join(prefix, 'cache'),
      npm_config_offline: 'true',
    },
  });
  expect([status, stderr]).toEqual([1, expect.stringContaining('npm run install:global')]);
});

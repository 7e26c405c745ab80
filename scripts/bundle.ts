// Usage: bundle.ts [FILE]. Packs the built package and its dependencies as an extension for Claude Desktop.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { packExtension } from '@anthropic-ai/mcpb/cli';
import { PACKAGE_ROOT } from '../src/util/optional.js';
import { MANIFEST } from './bundle-manifest.js';

const target = resolve(process.argv[2] ?? `${MANIFEST.name}.mcpb`);

function packageFiles(): string[] {
  const listing = execSync('npm pack --dry-run --json --ignore-scripts', {
    cwd: PACKAGE_ROOT,
    encoding: 'utf8',
  });
  return JSON.parse(listing)[0].files.map(({ path }: { path: string }) => path);
}

function dependencyFolders(): string[] {
  const { packages } = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package-lock.json'), 'utf8'));
  return Object.keys(packages).filter(
    (path) =>
      path && !packages[path].dev && !packages[path].devOptional && existsSync(join(PACKAGE_ROOT, path)),
  );
}

const staging = mkdtempSync(join(tmpdir(), 'wp-abilities-bundle-'));
try {
  for (const path of [...packageFiles(), ...dependencyFolders()])
    cpSync(join(PACKAGE_ROOT, path), join(staging, path), { recursive: true, dereference: true });
  writeFileSync(join(staging, 'manifest.json'), JSON.stringify(MANIFEST, null, 2));
  if (!(await packExtension({ extensionPath: staging, outputPath: target, silent: true })))
    throw new Error('The bundle could not be packed.');
  console.log(target);
} finally {
  rmSync(staging, { recursive: true, force: true });
}

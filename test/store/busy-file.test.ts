import fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { replaceFile, replaceFileSync } from '../../src/util/files.js';
import { scratchDir, scratchFile } from '../support/lifetime.js';

afterEach(() => vi.restoreAllMocks());

/** What Windows answers while another program has the file open. */
const busy = () => Object.assign(new Error('operation not permitted'), { code: 'EPERM', syscall: 'rename' });

it('replaces a file that another program holds for a moment', async () => {
  const path = scratchFile('old');
  vi.spyOn(fs, 'rename').mockImplementationOnce((_from, _to, done) => done(busy()));
  await replaceFile(path, 'new');
  expect([fs.readFileSync(path, 'utf8'), vi.mocked(fs.rename).mock.calls.length]).toEqual(['new', 2]);

  vi.spyOn(fs, 'renameSync').mockImplementationOnce(() => {
    throw busy();
  });
  replaceFileSync(path, 'newer');
  expect([fs.readFileSync(path, 'utf8'), vi.mocked(fs.renameSync).mock.calls.length]).toEqual(['newer', 2]);
});

it('reports any other fault', async () => {
  await expect(replaceFile(join(scratchDir(), 'missing/file'), '')).rejects.toThrow('ENOENT');
});

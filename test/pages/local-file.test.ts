import { execFileSync } from 'node:child_process';
import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { findLocalFile, readLocalFile } from '../../abilities/files/local-file.js';
import { scratchDir } from '../support/lifetime.js';
import { png } from './support.js';

function folders() {
  const root = realpathSync(scratchDir());
  const [shared, other] = ['photos', 'photos-private'].map((name) => join(root, name));
  for (const folder of [shared, other]) {
    mkdirSync(folder);
    writeFileSync(join(folder, 'shop front.png'), png());
  }
  return { root, shared, other };
}

it('finds a file however its path was pasted', async () => {
  const { shared } = folders();
  const path = join(shared, 'shop front.png');
  for (const typed of [
    path,
    `"${path}" `,
    path.replace(' ', '\\ '),
    pathToFileURL(path).href,
    'shop front.png',
  ])
    expect(await findLocalFile(typed, [shared])).toMatchObject({ path, isShared: true });
});

it('counts a file as shared only if it is in the folder once links are resolved', async () => {
  const { root, shared, other } = folders();
  symlinkSync(other, join(shared, 'link'));
  symlinkSync(shared, join(root, 'alias'));
  for (const typed of [
    join(other, 'shop front.png'),
    '../photos-private/shop front.png',
    'link/shop front.png',
    join(shared, 'link/missing.png'),
  ])
    expect((await findLocalFile(typed, [shared])).isShared).toBe(false);
  expect((await findLocalFile(join(shared, 'shop front.png'), [join(root, 'alias')])).isShared).toBe(true);
});

it('judges a file by its content', async () => {
  const { shared } = folders();
  const read = async (name) => readLocalFile(await findLocalFile(name, [shared]));
  writeFileSync(join(shared, 'photo.txt'), png());
  expect((await read('photo.txt')).filename).toBe('photo.png');
  writeFileSync(join(shared, 'keys.png'), 'SECRET=1');
  writeFileSync(join(shared, 'notes.bmp'), 'BMW service notes, with the door code');
  writeFileSync(join(shared, 'logo.svg'), '<svg xmlns="http://www.w3.org/2000/svg"/>');
  execFileSync('mkfifo', [join(shared, 'pipe.png')]);
  for (const name of ['keys.png', 'notes.bmp', 'logo.svg', 'pipe.png', 'missing.png', '.', 'a\0.png'])
    await expect(read(name)).rejects.toMatchObject({ code: 'file_not_usable' });
});

it('does not read a file that changed after it was checked', async () => {
  const { shared } = folders();
  const file = await findLocalFile('shop front.png', [shared]);
  expect((await readLocalFile(file)).bytes).toEqual(png());
  writeFileSync(file.path, png(9));
  await expect(readLocalFile(file)).rejects.toMatchObject({ code: 'file_changed' });
});

import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { download, isPublicAddress } from '../../src/sources/web/download.js';
import { mockServer, png } from './support.js';

const signal = new AbortController().signal;
/** Lets the first server stand for the public internet. */
const asPublic = { signal, mayConnect: (address: string) => address === '127.0.0.1' };

it('tells public addresses from private ones', () => {
  const hidden = [
    '127.0.0.1',
    '0.0.0.0',
    '10.1.2.3',
    '172.16.0.1',
    '192.168.1.1',
    '169.254.1.1',
    '100.64.0.1',
  ];
  const hiddenV6 = [
    '::1',
    '::',
    'fe80::1',
    'fd00::1',
    '::ffff:7f00:1',
    '::7f00:1',
    '64:ff9b::7f00:1',
    '2002:7f00:1::',
  ];
  expect([...hidden, ...hiddenV6].filter(isPublicAddress)).toEqual([]);
  expect(['93.184.216.34', '2606:2800:220:1::1'].filter(isPublicAddress)).toHaveLength(2);
});

it('never connects to a private address, however it is written', async () => {
  const { port, seen } = await mockServer((_request, response) => response.end(png()));
  for (const host of ['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]']) {
    await expect(download(`http://${host}:${port}/a.png`, { signal })).rejects.toMatchObject({
      code: 'url_not_allowed',
    });
  }
  expect(seen).toEqual([]);
});

it('follows a redirect without credentials, but not to a private address or a file', async () => {
  const inside = await mockServer((_request, response) => response.end(png()), '127.0.0.2');
  const targets = {
    '/ok': '/a.png',
    '/inside': inside.url,
    '/file': 'file:///nothing.png',
    '/loop': '/loop',
  };
  const { url, seen } = await mockServer(({ url: path }, response) =>
    targets[path]
      ? response.writeHead(302, { location: targets[path], 'set-cookie': 'a=b' }).end()
      : response.end(png()),
  );
  expect(Buffer.from((await download(`${url}/ok`, asPublic)).body)).toEqual(png());
  expect(JSON.stringify(seen)).not.toMatch(/authorization|cookie/);
  for (const address of [`${url}/inside`, `${url}/file`, url.replace('//', '//me:secret@')])
    await expect(download(address, asPublic)).rejects.toMatchObject({ code: 'url_not_allowed' });
  await expect(download(`${url}/loop`, asPublic)).rejects.toMatchObject({ code: 'too_many_redirects' });
  expect(inside.seen).toEqual([]);
});

it('stops at the size limit, also for an answer that is small until it is unpacked', async () => {
  const { url } = await mockServer((_request, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(3 * 1024 * 1024))),
  );
  await expect(download(url, { ...asPublic, maxMegabytes: 1 })).rejects.toMatchObject({
    code: 'file_too_large',
  });
});

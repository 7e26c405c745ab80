import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import type { Site, SiteOptions, UserName } from '../wordpress/site.js';
import { startVariant } from './variants.js';

export const CHANGES = '/wp-abilities-companion/v1/changes';

export const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
export const newChange = () => `ch${randomBytes(5).toString('hex')}`;
export const recordHeader = (fields: object) => ({
  'x-wp-abilities-record': encodeURIComponent(
    JSON.stringify({ step: 0, ability: 'acme/write', client: 'Test client', ...fields }),
  ),
});

interface WriteOptions {
  user?: UserName;
  method?: string;
  change?: string;
  step?: number;
  ability?: string;
  client?: string;
  keep_data?: boolean;
}

export type RecordingSite = Awaited<ReturnType<typeof startRecordingSite>>;

export async function startRecordingSite(options: SiteOptions = {}) {
  const site = await startVariant({
    fixture: false,
    companion: true,
    ...options,
    mustUse: [here('fixture.php')],
  });
  return { ...site, ...helpers(site) };
}

function helpers(site: Site) {
  /** A route that runs this PHP, as a plugin's own route would. */
  function routeFor(code: string) {
    const name = randomUUID();
    writeFileSync(join(site.contentDir, `write-${name}.php`), `<?php ${code};return null;`);
    return `/recorded/v1/${name}`;
  }

  async function send(route: string, body: unknown, options: WriteOptions = {}) {
    const { user = 'admin', method = 'POST', change = newChange(), ...fields } = options;
    const answer = await site.rest(user, route, {
      method,
      body,
      headers: recordHeader({ change, ...fields }),
    });
    const header = answer.headers.get('x-wp-abilities-recorded');
    return Object.assign(answer, { change, recorded: header && JSON.parse(decodeURIComponent(header)) });
  }

  const undo = (change: string, body: object = {}, options: WriteOptions = {}) =>
    send(`${CHANGES}/${change}/undo`, body, { ability: 'wp/undo-change', ...options });
  const dump = (like = '') => site.php<string[]>(`return recorded_dump('${like}');`);

  /** The rows that are gone since an earlier dump, and those that are new. */
  async function differences(before: string[], like = '') {
    const [earlier, now] = [new Set(before), new Set(await dump(like))];
    return [
      ...[...earlier].filter((row) => !now.has(row)).map((row) => `- ${row}`),
      ...[...now].filter((row) => !earlier.has(row)).map((row) => `+ ${row}`),
    ];
  }

  return {
    routeFor,
    send,
    undo,
    dump,
    differences,
    write: (code: string, options?: WriteOptions) => send(routeFor(code), undefined, options),
    change: async (change: string, user: UserName = 'admin') =>
      (await site.rest(user, `${CHANGES}/${change}`)).body,
    /** The outcome of undoing a change that has one step. */
    undoStep: async (change: string, options?: WriteOptions) =>
      (await undo(change, {}, options)).body.steps[0],
    /** Makes a write, undoes it, checks that the database is as before, and gives the write's answer. */
    async roundTrip(write: () => ReturnType<typeof send>) {
      const before = await dump();
      const answer = await write();
      expect(answer.status, answer.text).toBeLessThan(300);
      expect(await differences(before)).not.toEqual([]);
      expect((await undo(answer.change)).body.steps).toMatchObject([{ status: 'restored' }]);
      expect(await differences(before)).toEqual([]);
      return answer;
    },
    log() {
      const file = join(site.contentDir, 'debug.log');
      return existsSync(file) ? readFileSync(file, 'utf8') : '';
    },
  };
}

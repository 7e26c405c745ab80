import { randomUUID } from 'node:crypto';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { AdapterError } from '../util/errors.js';
import { oneLine } from '../util/text.js';

type SetupStep =
  | 'install'
  | 'configure'
  | 'create_network'
  | 'activate'
  | 'switch_theme'
  | 'run_setup_file'
  | 'user_with_role'
  | 'save_database';

/** Runs PHP inside a site, with WordPress loaded. */
export class Jobs {
  readonly #folder: string;
  readonly #url: string;

  constructor(folder: string, url: string) {
    this.#folder = folder;
    this.#url = url;
  }

  /** Gives what `code` returns, through JSON. A `WP_Error`, an exception or a fatal error rejects. */
  async run<T>(code: string, query = '', headers: Readonly<Record<string, string>> = {}): Promise<T> {
    const name = `jobs/${randomUUID()}.php`;
    const file = join(this.#folder, name);
    await writeFile(file, `<?php ${code}\n;return null;`);
    try {
      const output = await new Promise<string>((resolve, reject) => {
        // Its own agent, so that no proxy applies.
        get(`${this.#url}/${name}?${query}`, { agent: false, headers }, (answer) => resolve(text(answer))).on(
          'error',
          reject,
        );
      });
      const outcome = await readFile(`${file}.out`, 'utf8').then(JSON.parse, () => ({
        error: `PHP ended early. ${oneLine(output.replace(/<style.*<\/style>|<[^>]*>/gs, ' '), 500)}`,
      }));
      if ('error' in outcome) throw new AdapterError('php_failed', outcome.error);
      return outcome.value;
    } finally {
      await Promise.all([file, `${file}.out`].map((path) => rm(path, { force: true })));
    }
  }

  /** Calls `embedded_<step>` of setup.php. */
  setUp<T>(step: SetupStep, ...args: string[]): Promise<T> {
    const literals = args.map((arg) => `'${arg.replace(/[\\']/g, '\\$&')}'`).join(', ');
    const code = `require dirname(__DIR__) . '/setup.php'; return embedded_${step}(${literals});`;
    return this.run(code, step === 'install' ? 'installing' : '');
  }
}

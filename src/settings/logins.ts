import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { readJsonFile } from '../config/json-file.js';
import { parseWith } from '../config/parse.js';
import { homesOf, isSameSite, type SiteAddress } from '../sources/wordpress/address.js';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../store/files.js';
import { replaceFile } from '../util/files.js';

const login = z.looseObject({
  site: z.url(),
  username: z.string(),
  password: z.string(),
  fromBrowser: z.boolean().optional(),
});
const loginsFile = z.looseObject({
  version: z.literal(1, 'this release reads version 1; the file is from a newer one'),
  logins: z.array(login),
});

export type Login = z.output<typeof login>;

/** The application passwords that `login` has stored, one for each site. */
export class Logins {
  readonly path: string;
  readonly #stateDir: string;

  constructor(stateDir: string) {
    this.#stateDir = stateDir;
    this.path = join(stateDir, 'credentials.json');
  }

  all(): Login[] {
    if (!existsSync(this.path)) return [];
    return parseWith(loginsFile, readJsonFile(this.path, 8), (at) => `${this.path}: ${at}`).logins;
  }

  /** The login of the site that holds this address. Sites in subdirectories of one host are told apart. */
  find(address: SiteAddress): Login | undefined {
    const holds = ({ site }: Login) =>
      homesOf(address).some(
        (home) => isSameSite(home, new URL(site)) && home.pathname.startsWith(new URL(site).pathname),
      );
    return this.all()
      .filter(holds)
      .sort((a, b) => b.site.length - a.site.length)[0];
  }

  /** What is stored now for the site of an earlier login. A file that has become unreadable must not stop a running server. */
  current(earlier: Login): Login | undefined {
    try {
      return this.all().find(({ site }) => site === earlier.site);
    } catch {
      return undefined;
    }
  }

  /** Logins stay in the order in which their sites were first logged in to. */
  async save(added: Login): Promise<void> {
    await this.#write([...new Map([...this.all(), added].map((each) => [each.site, each])).values()]);
  }

  async remove(removed: Login): Promise<void> {
    await this.#write(this.all().filter(({ site }) => site !== removed.site));
  }

  async #write(logins: readonly Login[]): Promise<void> {
    await mkdir(this.#stateDir, PRIVATE_FOLDER);
    await replaceFile(this.path, `${JSON.stringify({ version: 1, logins }, null, 2)}\n`, {
      mode: PRIVATE_FILE,
    });
  }
}

import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import pLimit from 'p-limit';
import type { RestRequest } from '../../src/site/rest.js';
import { AdapterError } from '../../src/util/errors.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { findLocalFile, type LocalFile, readAsFound } from '../files/local-file.js';
import { refusal } from '../support/refusal.js';
import type { CodeType, Release, SiteLimits } from './site.js';

const MEGABYTE = 2 ** 20;
const MAX_ZIP_MEGABYTES = 64;
const MAX_UNPACKED_MEGABYTES = 512;
const MAX_FILES = 50_000;
/** For all the files together that could hold the headers, which are the only ones that we unpack. */
const MAX_MAIN_FILES_MEGABYTES = 32;
/** WordPress reads this much of a file for its headers. */
const HEADER_BYTES = 8192;
/** Folders, and what macOS and editors leave beside the content. */
const IGNORED = /\/$|^__MACOSX\/|^\./;

/** The plans of a batch are made together, and each reads its whole zip. */
const oneZipAtATime = pLimit(1);

/** A file that has the header of a plugin or theme. */
export interface MainFile extends Release {
  readonly filename: string;
  readonly text_domain: string;
}

/** A zip that has been checked. Its bytes are not kept, since a batch may name many. */
export interface Zip {
  readonly file: LocalFile;
  readonly sha256: string;
  /** The folder that WordPress would install it in. */
  readonly folder: string;
  readonly mainFiles: readonly [MainFile, ...MainFile[]];
}

/** Finds the file that a caller named, and refuses what can be refused without reading it or asking the site. */
export async function findZip(path: string, { caller: { folders } }: AbilityContext): Promise<LocalFile> {
  if (/^["']?(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(path.trim()))
    throw refusal('url_not_allowed', 'Code is never taken from an address', 'Ask the user for the zip file.');
  if (!folders)
    throw refusal('path_not_allowed', "This connection cannot read files on the server's computer");
  const file = await findLocalFile(path, folders);
  requireSize(file, MAX_ZIP_MEGABYTES * MEGABYTE, 'The limit is');
  return file;
}

export function inspectZip(file: LocalFile, type: CodeType, site: SiteLimits): Promise<Zip> {
  requireSize(file, site.max_zip_bytes, "The site's post_max_size allows");
  return oneZipAtATime(async () => {
    const bytes = await read(file);
    const { unzipSync } = await import('../../src/util/unzip.js');
    const unpack = (filter: (entry: Entry) => boolean) => {
      try {
        return unzipSync(bytes, { filter });
      } catch (error) {
        throw error instanceof AdapterError ? error : unreadable(file, bytes);
      }
    };
    const names: string[] = [];
    const countSize = sizeCounter(file, MAX_UNPACKED_MEGABYTES);
    unpack((entry) => {
      countSize(entry);
      if (names.push(entry.name) > MAX_FILES)
        throw refusal('file_too_large', `${file.typed} holds more than ${MAX_FILES} files`);
      return false;
    });
    const root = rootOf(names, file);
    const isCandidate = type === 'plugin' ? /^[^/.][^/]*\.php$/ : /^style\.css$/;
    const countMain = sizeCounter(file, MAX_MAIN_FILES_MEGABYTES);
    const candidates = unpack(
      (entry) =>
        entry.name.startsWith(root) && isCandidate.test(entry.name.slice(root.length)) && countMain(entry),
    );
    const [first, ...others] = Object.entries(candidates).flatMap(([name, content]) =>
      headersOf(name, content, type),
    );
    if (!first)
      throw refusal(
        'wrong_package',
        `${file.typed} holds no ${type} in its top folder`,
        names.some((name) => /\.zip$/i.test(name))
          ? 'It holds another zip, which may be the right one.'
          : undefined,
      );
    const folder = root.slice(0, -1) || basename(file.path).replace(/\.zip$/i, '');
    return { file, sha256: hashOf(bytes), folder, mainFiles: [first, ...others] };
  });
}

/** The parts of a request that carry the zip. The site installs it only if it has the hash that was approved. */
export async function zipRequest({ file, sha256 }: Zip): Promise<Pick<RestRequest, 'body' | 'headers'>> {
  const body = await read(file);
  if (hashOf(body) !== sha256) throw refusal('file_changed', `${file.typed} changed after it was approved`);
  return { body, headers: { 'content-type': 'application/zip' } };
}

/** The hash comes before the path, since a client may cut a long line. */
export const describeZip = ({ file, sha256 }: Zip): string =>
  `the zip with SHA-256 ${sha256} at ${file.path}`;

interface Entry {
  readonly name: string;
  readonly originalSize: number;
}

const hashOf = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

const read = (file: LocalFile): Promise<Buffer> =>
  readAsFound(file, refusal('file_not_usable', `${file.typed} is not a zip file that can be read`));

function requireSize({ typed, stats }: LocalFile, mostBytes: number, limit: string): void {
  if (!stats || stats.size <= mostBytes) return;
  const megabytes = (bytes: number) => `${Math.ceil((10 * bytes) / MEGABYTE) / 10} MB`;
  throw refusal('file_too_large', `${typed} has ${megabytes(stats.size)}. ${limit} ${megabytes(mostBytes)}`);
}

/** Adds up the sizes of the entries that it is given, and throws when they pass the limit. */
function sizeCounter({ typed }: LocalFile, megabytes: number): (entry: Entry) => true {
  let total = 0;
  return ({ originalSize }) => {
    total += originalSize;
    if (total <= megabytes * MEGABYTE) return true;
    throw refusal('file_too_large', `${typed} unpacks to more than ${megabytes} MB`);
  };
}

function unreadable({ typed }: LocalFile, bytes: Buffer): AdapterError {
  return bytes.toString('latin1', 0, 2) === 'PK'
    ? refusal('file_incomplete', `${typed} is cut short or damaged`, 'Download it again.')
    : refusal('file_not_usable', `${typed} is not a zip file`);
}

/** The one folder that holds everything, with its slash. Empty if the files are at the top of the zip. */
function rootOf(names: readonly string[], { typed }: LocalFile): string {
  if (names.some((name) => name.includes('\\')))
    throw refusal(
      'file_not_usable',
      `The paths in ${typed} have backslashes, which WordPress does not read as folders`,
      "Zip the folder again with another program than PowerShell's Compress-Archive.",
    );
  if (names.some((name) => /^\/|(^|\/)\.\.(\/|$)/.test(name)))
    throw refusal('file_not_usable', `A path in ${typed} leads out of its folder`);
  const files = names.filter((name) => !IGNORED.test(name));
  const root = /^[^/]+\//.exec(files[0] ?? '')?.[0] ?? '';
  return files.every((name) => name.startsWith(root)) ? root : '';
}

/** Reads the headers as WordPress's `get_file_data()` does. */
function headersOf(path: string, content: Uint8Array, type: CodeType): MainFile[] {
  const text = new TextDecoder().decode(content.subarray(0, HEADER_BYTES));
  const header = (name: string) =>
    (new RegExp(`^(?:[ \\t]*<\\?php)?[ \\t/*#@]*${name}:(.*)$`, 'im').exec(text)?.[1] ?? '')
      .replace(/(\*\/|\?>).*/, '')
      .trim();
  const found = {
    filename: basename(path),
    name: header(`${type} Name`),
    version: header('Version'),
    text_domain: header('Text Domain'),
    requires_php: header('Requires PHP'),
    requires_wp: header('Requires at least'),
  };
  return found.name ? [found] : [];
}

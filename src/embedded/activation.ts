import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AdapterError, messageOf, UsageError } from '../util/errors.js';
import type { Extension } from './extensions.js';
import type { Jobs } from './jobs.js';

/** Activates the plugins, and then the theme. */
export async function activateAll(jobs: Jobs, extensions: readonly Extension[]): Promise<void> {
  const slugsOf = (kind: Extension['kind']) =>
    extensions.filter((each) => each.kind === kind).map(({ slug }) => slug);
  await activatePlugins(jobs, slugsOf('plugin'));
  const themes = slugsOf('theme');
  if (themes.length === 0) return;
  await jobs.setUp('switch_theme', ...themes).catch((cause) => {
    throw activationError(themes.join(' and '), cause);
  });
}

/** An add-on may be given before the plugin that it needs, so one that fails gets a turn after the others. */
async function activatePlugins(jobs: Jobs, slugs: readonly string[]): Promise<void> {
  const failures = new Map<string, unknown>();
  for (const slug of slugs) await jobs.setUp('activate', slug).catch((cause) => failures.set(slug, cause));
  const [first] = failures;
  if (!first) return;
  if (failures.size === slugs.length) throw activationError(...first);
  await activatePlugins(jobs, [...failures.keys()]);
}

function activationError(slug: string, cause: unknown): AdapterError {
  return new AdapterError('plugin_failed', `WordPress could not activate ${slug}. ${messageOf(cause)}`, {
    hint: 'If it needs another plugin or a parent theme, give that too, with another --plugin.',
    cause,
  });
}

/** Reads a set-up file. PHP would print one without an opening tag, and report no fault. */
export async function readSetupFile(path: string): Promise<Buffer> {
  const code = await readFile(path).catch((error) => {
    throw new UsageError(`Cannot read the set-up file ${path} (${error.code}).`);
  });
  if (/<\?php/i.test(String(code))) return code;
  throw new UsageError(`${path} has no <?php tag.`, 'A set-up file is PHP, saved as UTF-8.');
}

export async function runSetupFile(jobs: Jobs, folder: string, path: string, code: Buffer): Promise<void> {
  await writeFile(join(folder, 'user-setup.php'), code);
  await jobs.setUp('run_setup_file').catch((cause) => {
    const reason = messageOf(cause).replace(/[^\s(]*user-setup\.php/g, () => path);
    throw new AdapterError('setup_failed', `The set-up file ${path} failed. ${reason}`, { cause });
  });
}

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { zipSync } from 'fflate';
import { expect, onTestFinished } from 'vitest';
import type { AgentOptions } from '../support/agent.js';
import { agentFor, scratchDir } from '../support/lifetime.js';
import type { Site, SiteOptions } from '../wordpress/site.js';

export type Files = Record<string, string | Uint8Array>;

/** WordPress is copied, since maintenance mode writes to its folder. */
export const UPDATABLE: SiteOptions = {
  fixture: false,
  companion: true,
  copyFiles: true,
  mustUse: [fileURLToPath(new URL('update-source.php', import.meta.url))],
};

/** A plugin that prints its version in the footer. Each version also has a file that the others lack. */
export function plugin(slug: string, version: string, code = '', headers = ''): Files {
  return {
    [`${slug}/${slug}.php`]: `<?php\n/*\nPlugin Name: The ${slug}\nVersion: ${version}\n${headers}\n*/
      add_action( 'wp_footer', fn() => print '[${slug} ${version}]' );\n${code}`,
    [`${slug}/lib/only-in-${version}.txt`]: `Private to ${slug} ${version}`,
  };
}

export function theme(slug: string, version: string, code = ''): Files {
  return {
    [`${slug}/style.css`]: `/*\nTheme Name: The ${slug}\nVersion: ${version}\n*/`,
    [`${slug}/index.php`]: `<html>[${slug} ${version}]<?php wp_footer(); ?></html>`,
    [`${slug}/functions.php`]: `<?php ${code}`,
  };
}

export const zipOf = (files: Files): Uint8Array =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)])), {
    level: 1,
  });

export function zipFile(content: Files | Uint8Array, name = 'package.zip'): string {
  const path = join(scratchDir(), name);
  writeFileSync(path, content instanceof Uint8Array ? content : zipOf(content));
  return path;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** The files under `folder/slug`, with paths as `plugin()` gives them. */
export function readFiles(
  folder: string,
  slug: string,
  encoding: BufferEncoding = 'utf8',
): Record<string, string> {
  const paths = readdirSync(join(folder, slug), { recursive: true }).map((path) => `${slug}/${path}`);
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(folder, path), encoding)]));
}

/** What the tests do to one site, round the adapter. */
export function toolsFor(site: Site) {
  const content = (...path: string[]) => join(site.contentDir, ...path);
  const guards = () => readdirSync(content('mu-plugins')).filter((name) => name.includes('guard'));
  const home = async () => (await fetch(site.url)).text();
  return {
    content,
    guards,
    home,

    /** Puts version 1.0 of a plugin on the site, for this test. */
    async have(slug: string, { active = true, files = plugin(slug, '1.0') } = {}) {
      writeFiles(content('plugins'), files);
      onTestFinished(() => rmSync(content('plugins', slug), { recursive: true, force: true }));
      if (active)
        await site.php(
          `update_option( 'active_plugins', [ ...get_option( 'active_plugins' ), '${slug}/${slug}.php' ] );`,
        );
    },

    /** Has the update source offer a package. */
    async offer(slug: string, version: string, zip: Files | Uint8Array, more: object = {}) {
      const address = `https://updates.test/${slug}.zip?licence=s3cret`;
      const listing = { slug, name: `The ${slug}`, version, download_link: address };
      const update = { plugin: `${slug}/${slug}.php`, theme: slug, new_version: version, package: address };
      writeFiles(content('source'), {
        [`${slug}.zip`]: zip instanceof Uint8Array ? zip : zipOf(zip),
        [`${slug}.json`]: JSON.stringify({ ...listing, ...update, ...more }),
      });
      onTestFinished(() => rmSync(content('source', `${slug}.json`), { force: true }));
    },

    /** Sets one of the options that update-source.php reads, for this test. */
    async setFault(option: string, value: string | number = 1) {
      await site.php(`update_option( '${option}', '${value}' );`);
      onTestFinished(() => site.php<void>(`delete_option( '${option}' );`));
    },

    /** An agent whose person approves everything. `asked` has what they were shown. */
    async approving(options: AgentOptions = {}) {
      const asked: string[] = [];
      const person = (question: string) => {
        asked.push(question);
        return 'accept';
      };
      const agent = await agentFor({ site, person, ...options });
      const undo = (change: string) =>
        agent.call('run_destructive_ability', { name: 'wp/undo-change', input: { change } });
      return { ...agent, asked, undo };
    },

    /** The site runs exactly these files, is out of maintenance mode, and has no guard left. */
    async expectRunning(slug: string, version: string, files = plugin(slug, version)) {
      expect(await home()).toContain(`[${slug} ${version}]`);
      expect(readFiles(content('plugins'), slug)).toEqual(files);
      expect([guards(), existsSync(content('../wordpress/.maintenance'))]).toEqual([[], false]);
    },
  };
}

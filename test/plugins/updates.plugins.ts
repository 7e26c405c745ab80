import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readFiles, toolsFor, UPDATABLE } from '../code/support.js';
import { useSite } from '../support/lifetime.js';

/** The second folder holds an earlier release of each plugin in the first. */
const { WP_ABILITIES_TEST_PLUGINS: newest = '', WP_ABILITIES_TEST_EARLIER_PLUGINS: earlier = '' } =
  process.env;

for (const id of ['contact-form-7/wp-contact-form-7', 'tablepress/tablepress']) {
  const [slug] = id.split('/');
  describe.skipIf(![newest, earlier].every((folder) => folder && existsSync(join(folder, slug))))(
    slug,
    () => {
      const site = useSite({ ...UPDATABLE, plugins: [join(earlier, slug)] });
      const { content, offer, approving, home } = toolsFor(site);
      const filesIn = (folder: string) => readFiles(folder, slug, 'base64');

      it('is updated from an earlier release to the newest, and back, file for file', async () => {
        const files = Object.entries(filesIn(newest)).map(([path, bytes]) => [
          path,
          Buffer.from(bytes, 'base64'),
        ]);
        const release = Object.fromEntries(files);
        const version = /Version: *(\S+)/.exec(String(release[`${id}.php`]))?.[1] ?? '';
        await offer(slug, version, release, { plugin: `${id}.php` });
        const agent = await approving();

        const updated = await agent.run('wp/update-plugin', { plugin: slug });
        expect(updated.result ?? updated.error).toMatchObject({ plugin: id, version });
        expect(filesIn(content('plugins'))).toEqual(filesIn(newest));
        expect(await site.php(`return get_option( 'active_plugins' );`)).toContain(`${id}.php`);

        expect((await agent.undo(updated.change)).body).toMatchObject({ result: { undone: 1 } });
        expect(filesIn(content('plugins'))).toEqual(filesIn(earlier));
        expect(await home()).toContain('</html>');
      });
    },
  );
}

import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Browser, Page } from 'playwright-core';
import { afterAll, describe, expect, it } from 'vitest';
import { hasChromium, launchChromium } from '../support/browser.js';
import type { UserName } from '../wordpress/site.js';
import { newPost } from './recording.cases.js';
import { here, type RecordingSite } from './support.js';

const PAGE = 'tools.php?page=wp-abilities-changes';

export function historyCases(site: RecordingSite) {
  const title = (id: number) => site.php(`return get_post(${id})->post_title;`);

  describe.skipIf(!hasChromium)('in wp-admin', () => {
    let browser: Browser;
    const pages: Partial<Record<UserName, Page>> = {};
    afterAll(() => browser?.close());

    async function open(path: string, user: UserName = 'admin') {
      browser ??= await launchChromium();
      if (!pages[user]) {
        pages[user] = await browser.newPage({ viewport: { width: 375, height: 800 } });
        const { username: log, loginPassword: pwd } = site.users[user];
        await pages[user].request.post(`${site.url}/wp-login.php`, { form: { log, pwd }, maxRedirects: 0 });
      }
      await pages[user].goto(`${site.url}/wp-admin/${path}`);
      return pages[user];
    }

    it('marks the words that changed, and undoes by keyboard after a question, at phone width', async () => {
      const id = await site.php<number>(
        `return ${newPost('Opening hours', `'post_content' => 'Open from nine to five.'`)};`,
      );
      const { change } = await site.send(
        `/wp/v2/posts/${id}`,
        { title: 'Hours', content: 'Open from ten to five.' },
        { user: 'editor', client: 'Desk & Co' },
      );
      const page = await open(`${PAGE}&post=${id}`);
      const card = page.getByRole('article');
      expect(await card.innerText()).toContain('editor through Desk & Co');
      expect(await card.locator('del').allInnerTexts()).toEqual(['nine', 'Opening hours']);
      expect(await card.locator('ins').allInnerTexts()).toEqual(['ten', 'Hours']);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(375);

      await page.getByRole('link', { name: 'Undo', exact: true }).press('Enter');
      await page.getByText('Undo this change?').waitFor();
      expect((await page.request.post(page.url(), { form: { undo: 1 } })).status()).toBe(403);
      expect(await title(id)).toBe('Hours');
      await page.getByRole('button', { name: 'Yes, undo it' }).press('Enter');
      await page.getByText('The change has been undone.').waitFor();
      expect(await title(id)).toBe('Opening hours');
      expect((await site.change(change, 'editor')).steps[0].undone_by).toMatch(/^ch/);

      const found = async (query: string) => (await open(`${PAGE}&${query}`)).getByRole('article').count();
      expect(await found(`post=${id}`)).toBe(2);
      expect(await found(`client=Desk+%26+Co&author=${site.users.editor.id}&days=1&search=hours`)).toBe(1);
      expect(await found(`post=${id}&search=%25'`)).toBe(0);
    });

    it('shows no secret, and shows stored text as text', async () => {
      const markup = '<img src=x onerror=alert(1)>';
      const secrets = [
        'hunter2',
        'correct horse battery',
        'sk_live_4eC39HqLyjWDarjtT1zdp7dc',
        'plainword',
        '482913',
      ];
      const write = await site.write(
        `update_option('acme', ['k' => '${secrets[0]}', 'smtp_pass' => '${secrets[1]}', '${secrets[2]}' => 1, 'note' => 'Back in May']);
        update_option('acme_${secrets[2]}', json_encode(['x' => '${secrets[3]}', 'y' => ${secrets[4]}]));
        register_post_type('acme_form'); wp_insert_post(['post_type' => 'acme_form', 'post_content' => 'x=${secrets[3]}']);
        $wpdb->insert($wpdb->posts, ['post_title' => '${markup}', 'post_content' => '${markup} ${secrets[2]}', 'post_excerpt' => '',
          'to_ping' => '', 'pinged' => '', 'post_content_filtered' => '', 'post_password' => '${secrets[0]}'])`,
        { client: markup, ability: markup },
      );
      await site.php(`update_option('acme', '${secrets[3]}');`);
      const page = await open(`${PAGE}&change=${write.change}`);
      expect(await page.locator('ins').allInnerTexts()).toEqual(
        expect.arrayContaining([markup, 'Back in May']),
      );
      expect(await page.locator('.wpac-changes img').count()).toBe(0);
      const seen = [
        await page.content(),
        write.recorded,
        await site.change(write.change),
        await site.undoStep(write.change),
        site.log(),
      ];
      expect(secrets.filter((secret) => JSON.stringify(seen).includes(secret))).toEqual([]);
    });

    it('links from the edit screen of a post that an agent changed, and is closed to editors', async () => {
      const { id } = (await site.send('/wp/v2/posts', { title: 'Linked' })).body;
      const page = await open(`post.php?post=${id}&action=edit`);
      const link = page.locator('a', { hasText: 'See the changes' });
      expect(await link.getAttribute('href')).toContain(`${PAGE}&post=${id}`);
      expect(await (await open(PAGE, 'editor')).innerText('body')).toContain('not allowed');
    });
  });

  async function wp(...args: string[]) {
    const folder = dirname(site.contentDir);
    const phar = join(realpathSync(join(folder, 'sqlite')), '../wp-cli/wp-cli.phar');
    const command = [
      ...[phar, `--path=${realpathSync(join(folder, 'wordpress'))}`, `--url=${site.url}`, '--allow-root'],
      ...[`--require=${here('../companion/wp-cli-config.php')}`, 'abilities-companion'],
    ];
    const env = { ...process.env, SITE_FOLDER: folder };
    return (await promisify(execFile)('php', [...command, ...args], { env })).stdout;
  }

  it('lists and undoes with WP-CLI', async () => {
    const id = await site.php<number>(`return ${newPost('Shell')};`);
    const { change } = await site.send(`/wp/v2/posts/${id}`, { title: 'Bash' }, { user: 'editor' });
    await expect(wp('undo', change, '--user=author')).rejects.toThrow('may not see it');
    expect(await wp('undo', change)).toContain('Undone.');
    expect(await title(id)).toBe('Shell');
    expect(JSON.parse(await wp('changes', `--post=${id}`, '--format=json'))).toMatchObject([
      { client: 'WP-CLI', user: 'admin', status: '' },
      { change, user: 'editor', effects: 'Changed post "Bash" (title).', status: 'Undone' },
    ]);
  });

  it('searches the words that a person sees, and not the keys of the stored summary', async () => {
    const { change } = await site.write(newPost('Jobs'));
    await site.write(newPost('Prices'));
    expect(JSON.parse(await wp('changes', '--search=jobs', '--format=json'))).toMatchObject([{ change }]);
  });

  it('does not call a change undone when one step has only deleted an upload', async () => {
    const { change } = await site.write(`update_option('report', 'none')`);
    await site.write(`wp_delete_file(wp_upload_bits('report.txt', null, 'Hi')['file'])`, { change, step: 1 });
    await expect(wp('undo', change)).rejects.toThrow(/Only a part.*deleted uploaded files/s);
  });
}

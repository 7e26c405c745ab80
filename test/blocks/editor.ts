import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll } from 'vitest';
import { launchChromium } from '../support/browser.js';
import type { Site } from '../wordpress/site.js';

/** The site's own block editor, open in a browser, as the judge of block markup. */
export function useEditor(site: Site) {
  let browser: Browser;
  let page: Page;
  beforeAll(async () => {
    browser = await launchChromium();
    const context = await browser.newContext({ baseURL: site.url });
    const form = { log: 'admin', pwd: site.users.admin.loginPassword };
    await context.request.post('/wp-login.php', { form, maxRedirects: 0 });
    // The examples name other hosts, which nothing here should contact.
    await context.route(
      (url) => url.origin !== new URL(site.url).origin,
      (route) => route.abort(),
    );
    page = await context.newPage();
    await page.goto('/wp-admin/post-new.php', { waitUntil: 'domcontentloaded' });
    await page.waitForFunction('window.wp?.blocks?.getBlockType("core/paragraph")', null, {
      timeout: 120_000,
    });
    // The editor logs each invalid block at length, and each that it brings up to date.
    await page.evaluate(
      'for (const level of ["log", "info", "warn", "error", "groupCollapsed"]) console[level] = () => {}',
    );
  });
  afterAll(() => browser?.close());

  /** For each content, the blocks that the editor flags, and the names of all of them. */
  return (contents: string[]): Promise<{ flagged: string[]; names: string[] }[]> =>
    page.evaluate(`${JSON.stringify(contents)}.map((content) => {
      const all = (blocks) => blocks.flatMap((block) => [block, ...all(block.innerBlocks)]);
      const blocks = all(wp.blocks.parse(content));
      return {
        flagged: blocks.filter((block) => !block.isValid).map((block) => block.name + ' ' + block.originalContent),
        names: blocks.map((block) => block.name),
      };
    })`);
}

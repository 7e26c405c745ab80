import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ability, catalogFile, input, scratchFolder } from '../authoring/support.js';
import { hasChromium } from '../support/browser.js';
import { serveConsole, soon, useBrowser } from './support.js';

const MARKUP = `"'><img src=x data-planted onerror="document.title='injected'"><script data-planted>1</script>`;
const NAME = 'shop/list-orders';

/** Each view, with what must be clicked to draw all of its foreign text. */
const VIEWS = [
  ['abilities'],
  [`abilities?name=${NAME}&tab=schema`, 'summary'],
  ['lint', 'summary'],
  [`search?${new URLSearchParams({ query: `orders ${MARKUP}` })}`, 'summary'],
  ['cost?plugin=shop'],
  ['access', '.switch-row button'],
  ['approvals'],
  ['audit', 'tbody button'],
  ['health'],
];

/** A console in which every text that a site, a plugin or a client can choose is markup. */
async function serveMarkup() {
  const lock = join(scratchFolder(), 'abilities.lock');
  const planted = {
    label: MARKUP,
    description: `Lists orders ${MARKUP}`,
    category: MARKUP,
    ...input({ [MARKUP]: { type: 'array', description: MARKUP }, kind: { type: 'string', enum: [MARKUP] } }),
  };
  const catalog = catalogFile([ability(planted), ability({ ...planted, name: 'shop/new-one' })]);
  writeFileSync(lock, '{"version": 1, "sites": {}}');
  const served = await serveConsole({ settings: { catalog: [catalog], lock }, config: '{}' });
  const [{ site, after }] = (await served.api('approvals')).drift;
  await served.api('decideDrift', {
    verdict: 'approved',
    changes: [{ site, name: NAME, digest: after.digest }],
  });

  const { approvals, audit } = served.adapter.services;
  const call = {
    site: MARKUP,
    user: MARKUP,
    ability: MARKUP,
    effect: 'write',
    input: { [MARKUP]: MARKUP },
  } as const;
  await approvals.request('a1', MARKUP, { ...call, label: MARKUP, diff: `+${MARKUP}` });
  const stamp = {
    version: 1,
    id: 'a1',
    time: new Date().toISOString(),
    caller: MARKUP,
    duration_ms: 5,
  } as const;
  await audit.write({ ...call, ...stamp, client: MARKUP, decision: 'allowed', outcome: MARKUP });
  return served;
}

describe.skipIf(!hasChromium)('text full of markup', () => {
  const open = useBrowser();

  it('is shown as text in every view, and makes none wider than a phone', async () => {
    const { url } = await serveMarkup();
    const page = await open(url, { viewport: { width: 360, height: 700 } });
    for (const [hash, opener] of VIEWS) {
      await page.goto('about:blank');
      await page.goto(`${url}#/${hash}`);
      if (opener) await page.locator(opener).first().click();
      await soon(() => page.getByRole('main').innerText()).toContain('<img src=x');
      expect(await page.locator('[data-planted]').count(), hash).toBe(0);
      expect(await page.title(), hash).toContain('Abilities console');
      expect(await page.evaluate('document.documentElement.scrollWidth'), hash).toBe(360);
    }
  });
});

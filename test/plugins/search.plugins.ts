import { beforeAll, expect, it } from 'vitest';
import { findAbilities } from '../../src/sessions/finding.js';
import { readJobs } from '../evals/jobs.js';
import { agentFor } from '../support/lifetime.js';
import { describePlugins, setupFile } from './support.js';

const PLUGINS = [
  'woocommerce',
  'contact-form-7',
  'redirection',
  'the-events-calendar',
  'seo-by-rank-math',
  'wordpress-seo',
  'wpforms-lite',
  'secure-custom-fields',
  'polylang',
  'elementor',
];

describePlugins(PLUGINS, { setupFile }, (site) => {
  const agentOn = (ranker: string) => agentFor({ site, settings: { routes: ['auto'], ranker } });
  beforeAll(() => site.rest('admin', '/pll/v1/languages', { body: { locale: 'en_GB' } }));

  it('every route that a pack offers exists', async () => {
    const { abilities, packs, facts } = (await agentOn('lexical')).adapter.session().site().catalog.snapshot;
    const described = packs.flatMap(({ routes }) =>
      Object.values(routes?.operations ?? {}).flatMap(({ description }) => description ?? []),
    );
    // One description can serve two routes, as for a language by its id and by its code.
    const offered = new Set(abilities.filter(({ meta }) => meta.route).map(({ card }) => card.purpose));
    expect([offered, facts.warnings]).toEqual([new Set(described), []]);
  });

  it("WPForms' own switch is named, and turning it on shows its abilities", async () => {
    const { call, run } = await agentOn('lexical');
    expect((await call('search_abilities', { query: 'add a field to a WPForms form' })).text).toContain(
      'AI MCP',
    );
    expect((await run('wpforms/add-field', {})).error.message).toContain('AI MCP');
    await site.php(
      `update_option('wpforms_settings', array(WPForms\\Integrations\\AiMcp\\AiMcp::SETTING_KEY => true));`,
    );
    const later = await agentOn('lexical');
    const { results, note } = await later.call('search_abilities', {
      query: 'add a field to a WPForms form',
    });
    expect([results[0].name, note]).toEqual(['wpforms/add-field', undefined]);
  });

  it.each([
    ['semantic', 90],
    ['lexical', 85],
  ])(
    'with the %s ranker, the right ability is in the top three for %i of 100 jobs',
    async (ranker, floor) => {
      const session = (await agentOn(ranker)).adapter.session();
      const jobs = readJobs('packs');
      let right = 0;
      for (const { query, heading } of jobs) {
        const { hits } = await findAbilities(session, { query });
        if (hits.slice(0, 3).some(({ ability }) => heading.includes(ability.name))) right++;
      }
      console.log(`${ranker}: ${right} of ${jobs.length}`);
      expect(right).toBeGreaterThanOrEqual(floor);
    },
  );
});

import { beforeAll, describe, expect, it } from 'vitest';
import { connectWriter } from '../abilities/support.js';
import { agentFor } from '../support/lifetime.js';
import { describePlugins, visit } from './support.js';

const SEO_PLUGINS = ['wordpress-seo', 'seo-by-rank-math', 'all-in-one-seo-pack'];
const SEO = { title: 'Rye & spelt, baked daily', description: 'Fresh "sourdough" from £5, 100% by hand.' };

describe.each([false, true])('companion: %s', (companion) => {
  for (const slug of SEO_PLUGINS)
    describePlugins([slug], { companion }, (site) => {
      let agent: Awaited<ReturnType<typeof connectWriter>>;
      beforeAll(async () => {
        await site.php(`update_option( 'rank_math_registration_skip', true );`);
        agent = await connectWriter({ site });
        return agent.close;
      });
      const shown = async (link: string) =>
        /<meta name="description" content="([^"]*)/.exec(await visit(site, link))?.[1];
      const missing = async (post_type: string) =>
        (await agent.must('list-content', { post_type, missing_seo: true })).items.map(({ id }) => id);

      it.each([
        ['post', 1],
        ['page', 2],
      ])('sets the SEO fields of a %s, which visitors get, and undoes that', async (type, id) => {
        const { must, change, undo } = agent;
        const before = await must('get-content', { id });
        const generated = await shown(before.link);
        expect([before.seo.generated, await missing(type)]).toEqual([
          ['title', 'description'],
          expect.arrayContaining([id]),
        ]);
        const edit = await change('update-content', { id, seo: SEO });
        expect(await shown(before.link)).toMatch(/^Fresh .*sourdough.* from £5, 100% by hand/);
        expect((await must('get-content', { id })).seo.generated).toBeUndefined();
        expect(await missing(type)).not.toContain(id);
        expect((await undo(edit.change)).result).toEqual({ undone: 1 });
        expect([await shown(before.link), (await must('get-content', { id })).seo]).toEqual([
          generated,
          before.seo,
        ]);
      });

      it('creates a page with them', async () => {
        const input = { title: 'Bread', post_type: 'page', status: 'publish', markdown: 'Loaves.', seo: SEO };
        expect(await visit(site, (await agent.must('create-content', input)).link)).toContain(
          '<title>Rye &amp; spelt',
        );
      });

      it('lets an editor set them, or says that it takes the companion', async () => {
        const { run } = await agentFor({ site, user: 'editor' });
        const { error, result } = await run('wp/update-content', {
          id: 2,
          seo: { description: 'By an editor.' },
        });
        if (slug === 'wordpress-seo' && !companion) expect(error.code).toBe('companion_required');
        else expect([error, await shown(result.link)]).toEqual([undefined, 'By an editor.']);
      });
    });

  describePlugins(['polylang', 'secure-custom-fields'], { companion }, (site) => {
    let agent: Awaited<ReturnType<typeof connectWriter>>;
    let french: number;
    const languages = (ids: number[]) => site.php(`return array_map( 'pll_get_post_language', [ ${ids} ] );`);
    beforeAll(async () => {
      for (const locale of ['en_US', 'fr_FR'])
        await site.rest('admin', '/pll/v1/languages', { body: { locale } });
      french = (await site.rest('admin', '/wp/v2/categories?lang=fr', { body: { name: 'Pains' } })).body.id;
      agent = await connectWriter({ site });
      return agent.close;
    });

    it('gives a post the language that is named, that of its category or its original, or the default', async () => {
      const inputs = [
        { title: 'Un', language: 'Français' },
        { title: 'One' },
        { title: 'Deux', categories: [french] },
      ];
      const { ids } = await agent.must('create-content', undefined, { inputs });
      const copy = await agent.must('copy-content', { id: ids[2] });
      expect(await languages([...ids, copy.id])).toEqual(['fr', 'en', 'fr', 'fr']);
      const { items } = await agent.must('list-content', { language: 'fr' });
      expect(items.map(({ id }) => id).sort()).toEqual([ids[0], ids[2], copy.id].sort());
      const mixed = { title: 'Three', language: 'en', categories: [french] };
      expect((await agent.refused('create-content', mixed)).message).toContain('not all in en');
      const refusal = await agent.refused('update-content', { id: ids[1], categories: [french] });
      expect(refusal.message).toContain('not all in its own language');
      await agent.must('update-content', { id: ids[0], categories: [french] });
    });

    it('links a translation, or says that it takes the companion', async () => {
      const { id } = await agent.must('create-content', {
        title: 'Hours',
        post_type: 'page',
        status: 'publish',
      });
      const input = {
        title: 'Horaires',
        post_type: 'page',
        status: 'publish',
        language: 'fr',
        translation_of: id,
      };
      if (!companion)
        return expect((await agent.refused('create-content', input)).code).toBe('companion_required');
      const made = await agent.must('create-content', input);
      expect(await visit(site, '/hours/')).toContain(`href="${made.link}" hreflang="fr"`);
      expect((await agent.refused('create-content', input)).hint).toContain(String(made.id));
    });

    it('says where a person shows a custom field in REST', async () => {
      const { hint } = await agent.refused('update-content', {
        id: 1,
        plugin_fields: { acf: { oven: 'Stone' } },
      });
      expect(hint).toContain('Show in REST API');
    });
  });
});

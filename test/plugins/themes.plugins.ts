import { describe, expect, it } from 'vitest';
import { PIXEL } from '../abilities/support.js';
import { box, seedPage, widget } from '../builders/samples.js';
import { useAgents } from '../builders/support.js';
import { describePlugins, visit } from './support.js';

/** Themes stand in a folder `themes` beside that of the plugins. */
const theme = (slug: string) => `../themes/${slug}`;

/** For each theme: what an agent searches for, the value that it sets, and what the home page then has. */
const THEMES = {
  astra: {
    search: 'footer copyright',
    value: 'Baked in Bath',
    shown: 'Baked in Bath',
    main: '--ast-global-color-0',
  },
  generatepress: {
    search: 'navigation location',
    value: 'nav-above-header',
    shown: 'nav-above-header',
    main: '--accent',
  },
  kadence: {
    search: 'footer copyright',
    value: 'Baked in Bath',
    shown: 'Baked in Bath',
    main: '--global-palette1',
  },
};

describe.each(Object.entries(THEMES))('%s', (slug, { search, value, shown, main }) => {
  describePlugins([theme(slug)], { companion: true }, (site) => {
    const agents = useAgents(site);

    it('knows a logo on the home page, however the theme marks it up', async () => {
      const { id } = await agents.admin.must('upload-media', { data: PIXEL, filename: 'crest.png' });
      expect((await agents.admin.must('update-settings', { site_logo: id })).note).toBeUndefined();
      expect(await visit(site, '/')).toContain('crest.png');
    });

    it('finds a setting, saves it with the main colour, and undoes both', async () => {
      const { must, change, undo } = agents.admin;
      const looks = async () => {
        const html = await visit(site, '/');
        return [
          html.replace(/<head>.*<\/head>/s, '').includes(shown),
          new RegExp(`${main}:\\s*(#\\w+)`).exec(html)?.[1],
        ];
      };
      const before = await looks();
      const [{ id }] = (await must('list-theme-settings', { search })).items;
      const edit = await change('update-theme-settings', {
        settings: { [id]: value, main_color: '#b5442e' },
      });
      expect([before[0], await looks()]).toEqual([false, [true, '#b5442e']]);
      expect((await undo(edit.change)).result.not_undone).toBeUndefined();
      expect(await looks()).toEqual(before);
    });

    it('shows Additional CSS', async () => {
      await agents.admin.must('update-custom-css', { append: '.crumb { color: red }' });
      expect(await visit(site, '/')).toContain('.crumb { color: red }');
    });
  });
});

describePlugins([theme('astra'), 'elementor'], { companion: true }, (site) => {
  const agents = useAgents(site);

  it("changes the main colour in the theme's palette and in the builder's", async () => {
    const id = await seedPage(site, [box('c', 'container', [widget('h', 'heading', { title: 'Bread' })])]);
    const colors = async () => {
      const html = await visit(site, `/?p=${id}`);
      const kit = await visit(site, /id='elementor-post-\d+-css' href='([^']+)/.exec(html)?.[1] ?? '/');
      return (html + kit).match(/(?<=--(ast-global-color-0|e-global-color-primary):)#\w+/g);
    };
    const before = await colors();
    const { change } = await agents.admin.change('update-theme-settings', {
      settings: { main_color: '#b5442e' },
    });
    expect(await colors()).toEqual(['#b5442e', '#b5442e']);
    await agents.admin.undo(change);
    expect(await colors()).toEqual(before);
    expect((await agents.admin.must('list-changes')).items[1].undoable).toBe(false);
  });
});

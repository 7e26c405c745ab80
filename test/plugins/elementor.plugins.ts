import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { attribute, elementsIn, parseHtml, toHtml } from '../../abilities/blocks/html.js';
import { STYLES } from '../../abilities/elementor/styles.js';
import { elementorCases } from '../builders/elementor-cases.js';
import { operationOn } from '../builders/random-edits.js';
import { box, seedPage, storedPage, widget } from '../builders/samples.js';
import { here, useAgents } from '../builders/support.js';
import { describePlugins, visit } from './support.js';

const RANDOM_EDITS = 15;

describe.each([false, true])('companion: %s', (companion) => {
  describePlugins(['elementor'], { companion, mustUse: [here('site.php')] }, (site) => {
    const agents = useAgents(site);
    elementorCases(site, agents);

    /** The HTML of each widget that holds no other, by its id, as Elementor renders it without its cache. */
    const render = async (id: number) => {
      const html = await site.php<string>(`delete_post_meta( ${id}, '_elementor_element_cache' );
        return \\Elementor\\Plugin::$instance->frontend->get_builder_content( ${id} );`);
      const widgets = elementsIn(parseHtml(html)).flatMap((element): [string, string][] => {
        const isLeaf =
          /^(?!nested)/.test(attribute(element, 'data-widget_type') ?? 'nested') ||
          /^(h\d|p|button)$/.test(element.tagName);
        const ref = attribute(element, 'data-id') ?? attribute(element, 'data-interaction-id');
        // An accordion numbers its HTML ids by its place among the page's widgets.
        return isLeaf && ref ? [[ref, toHtml([element]).replace(/(elementor-tab-\w+)-\d+/g, '$1')]] : [];
      });
      return new Map(widgets);
    };

    it('shows visitors each kind of edit', async () => {
      const id = await seedPage(site);
      await visit(site, `/?p=${id}`);
      await agents.admin.must('edit-blocks', {
        id,
        operations: [
          { action: 'set', ref: 'ahead01', markdown: 'Our *long* story', attributes: { level: 3 } },
          { action: 'set', ref: 'abutn01', attributes: { url: 'https://example.com/visit' } },
          {
            action: 'insert',
            into: 'a000001',
            markdown: '#### Atomic title\n\nAtomic text.\n\n![Far loaf](https://example.com/a.png)',
          },
          {
            action: 'copy',
            ref: 'faq0001.q1',
            attributes: { tab_title: 'Gluten free?', tab_content: 'Some.' },
          },
          { action: 'insert', after: 'nest001.n1', markdown: '## Oat\n\nSoft loaf.' },
          { action: 'insert', into: 'list001', markdown: 'Free parking' },
        ],
      });
      const html = await visit(site, `/?p=${id}`);
      for (const shown of [
        /<h3[^>]*>\s*Our <em>long/,
        /href="https:\/\/example.com\/visit"/,
        /<h4[^>]*>\s*Atomic title/,
        /Atomic text/,
        /alt="Far loaf"/,
        /Gluten free\?/,
        /Oat.*Soft loaf.*Spelt/s,
        /Free parking/,
      ])
        expect(html).toMatch(shown);
    });

    it('knows only styles that Elementor has, and visitors get them', async () => {
      const controls =
        await site.php(`\\Elementor\\Core\\Frontend\\Performance::set_use_style_controls( true );
        $plugin = \\Elementor\\Plugin::$instance;
        $types = wp_array_slice_assoc( $plugin->widgets_manager->get_widget_types() + $plugin->elements_manager->get_element_types(), ${JSON.stringify(Object.keys(STYLES))} );
        return array_map( fn( $type ) => array_keys( $type->get_stack( false )['controls'] + $type->get_stack( false )['style_controls'] ), $types );`);
      for (const [type, styles] of Object.entries(STYLES))
        expect([type, Object.keys(styles).filter((name) => !controls[type].includes(name))]).toEqual([
          type,
          [],
        ]);

      const id = await seedPage(site);
      const set = (attributes: object) => ({
        id,
        operations: [{ action: 'set', ref: 'head001', attributes }],
      });
      await agents.admin.must(
        'edit-blocks',
        set({ color: '#c0ffee', font_size: '41px', _padding: '3px 7px' }),
      );
      await visit(site, `/?p=${id}`);
      const css = await visit(site, `/wp-content/uploads/elementor/css/post-${id}.css`);
      for (const rule of ['color:#c0ffee', 'font-size:41px', 'padding:3px 7px 3px 7px'])
        expect(css.toLowerCase()).toContain(rule);
      expect((await agents.admin.refused('edit-blocks', set({ text_colour: 'red' }))).hint).toContain(
        'title_color',
      );
    });

    it("keeps the page's settings that are not named", async () => {
      const id = await seedPage(site, undefined, {
        meta_input: { _elementor_page_settings: { background_color: '#fee' } },
      });
      await agents.admin.must('update-content', {
        id,
        meta: { _elementor_page_settings: { hide_title: 'yes' } },
      });
      expect(await site.php(`return get_post_meta( ${id}, '_elementor_page_settings', true );`)).toEqual({
        background_color: '#fee',
        hide_title: 'yes',
      });
    });

    it('edits a saved template', async () => {
      const template = [box('c', 'container', [widget('h', 'heading', { title: 'Saved banner' })])];
      const id = await seedPage(site, template, { post_type: 'elementor_library' });
      await agents.admin.must('replace-text', { find: 'Saved banner', replace: 'New banner' });
      await agents.admin.must('edit-blocks', {
        id,
        operations: [{ action: 'copy', ref: 'h', markdown: 'Second line' }],
      });
      expect([...(await render(id)).values()].join()).toMatch(/New banner.*Second line/s);
    });

    it('renders untouched widgets as before after each random edit, and is as at first after their undos', async () => {
      const id = await seedPage(site);
      const first = await storedPage(site, id);
      const changes: string[] = [];
      let before = await render(id);
      for (let seed = 0; changes.length < RANDOM_EDITS; seed++) {
        const { blocks } = await agents.admin.must('get-outline', { id });
        const [operation] = fc.sample(operationOn(blocks.map(({ ref }) => ref)), { seed, numRuns: 1 });
        const { error, change } = await agents.admin.run('wp/edit-blocks', { id, operations: [operation] });
        if (error) expect(error.code).toMatch(/^(edit_not_applicable|invalid_arguments)$/);
        if (!change) continue;
        changes.push(change);
        const [after, { data }] = [await render(id), await storedPage(site, id)];
        const untouched = [...before].filter(
          ([ref]) => data.includes(ref) && !JSON.stringify(operation).includes(ref),
        );
        expect(untouched.map(([ref]) => [ref, after.get(ref)])).toEqual(untouched);
        before = after;
      }
      expect(before.size).toBeGreaterThan(3);
      for (const change of changes.reverse())
        expect((await agents.admin.undo(change)).result).toMatchObject({ undone: 1 });
      expect(await storedPage(site, id)).toEqual(first);
    });
  });
});

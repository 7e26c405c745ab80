import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { confirmed, undo } from '../routes/calls.js';
import { agentFor } from '../support/lifetime.js';
import type { Site } from '../wordpress/site.js';
import { describePlugins, setupFile, visit } from './support.js';

const CLASSIC_THEME = fileURLToPath(new URL('../pages/classic-theme', import.meta.url));
const agentOn = (site: Site) => agentFor({ site, settings: { routes: ['auto'] } });
const targetOf = async (site: Site, path: string) =>
  (await fetch(site.url + path, { redirect: 'manual' })).headers.get('location');

describePlugins(['contact-form-7', 'redirection'], { setupFile }, (site) => {
  it('a form is made and shown, gets another recipient, and both are undone', async () => {
    const agent = await agentOn(site);
    const form = '[text* your-name] [tel oven-phone] [submit "Bake"]';
    const made = await agent.run('contact-form-7-v1/create-contact-form', { title: 'Orders', form });
    const { id } = made.result;
    const page = await site.rest('admin', '/wp/v2/pages', {
      body: { status: 'publish', content: `[contact-form-7 id="${id}"]` },
    });
    expect(await visit(site, page.body.link)).toContain('name="oven-phone"');

    const mail = () => site.php<object>(`return get_post_meta(${id}, '_mail', true);`);
    const before = await mail();
    const input = { id, mail: { recipient: 'sales@example.com' }, messages: { mail_sent_ok: 'Ta.' } };
    const changed = await agent.call('run_write_ability', {
      name: 'contact-form-7-v1/update-contact-form',
      input,
    });
    expect(changed.result).toMatchObject({ id, title: 'Orders' });
    expect(await mail()).toEqual({
      ...before,
      active: true,
      use_html: false,
      exclude_blank: false,
      ...input.mail,
    });
    expect(await site.php(`return get_post_meta(${id}, '_messages', true);`)).toMatchObject({
      ...input.messages,
      spam: expect.any(String),
    });
    expect((await undo(agent, changed)).result).toMatchObject({
      undone: 1,
      not_undone: [expect.stringContaining('default texts')],
    });
    expect(await mail()).toMatchObject({ recipient: '[_site_admin_email]' });
  });

  it('names a field that no email shows, and a tag whose field is gone', async () => {
    const { run } = await agentOn(site);
    const made = await run('contact-form-7-v1/create-contact-form', {
      title: 'Ask',
      form: '[email* your-email] [tel mobile]',
    });
    expect(made.result.note).toMatch(/enter in mobile,.*names .*your-message/);
    const { id } = (await run('contact-form-7-v1/create-contact-form', { title: 'Plain' })).result;
    const update = async (input: object) =>
      (await run('contact-form-7-v1/update-contact-form', { id, ...input })).result.note;
    const stored = (key: string) =>
      site.php<string>(`return wp_json_encode(get_post_meta(${id}, '${key}', true));`);
    const form = JSON.parse(await stored('_form'));
    expect(await update({ form: `${form} [tel your-phone]` })).toMatch(/enter in your-phone,.*mail\.body/);
    expect(await stored('_mail')).not.toContain('[your-phone]');
    expect(
      await update({ mail: { body: '[your-name] [your-message] [your-phone] [_date]' } }),
    ).toBeUndefined();
    expect(await update({ form })).toContain('An email names your-phone');
    expect(await stored('_mail')).toContain('[your-phone]');
  });

  it('a redirect is made, changed, paused and taken back', async () => {
    const agent = await agentOn(site);
    const made = await agent.run('redirection-v1/create-redirect', {
      url: '/old',
      action_data: { url: '/new' },
      title: 'Menu',
    });
    const { id } = made.result;
    expect(await targetOf(site, '/old')).toBe('/new');
    const refusalOf = async (url: string, to: string) =>
      (await agent.run('redirection-v1/create-redirect', { url, action_data: { url: to } })).error.message;
    expect(await refusalOf('/old', '/other')).toMatch(/already redirects to \/new/);
    expect(await refusalOf('/new', `${site.url}/old`)).toMatch(/leads back to \/new/);
    const changed = await agent.run('redirection-v1/update-redirect', { id, action_data: { url: '/newer' } });
    expect(await targetOf(site, '/old')).toBe('/newer');
    expect(await site.php(`return Red_Item::get_by_id(${id})->to_json();`)).toMatchObject({
      title: 'Menu',
      action_code: 301,
    });
    expect((await undo(agent, changed)).result).toEqual({ undone: 1 });
    await agent.run('redirection-v1/disable-redirects', { items: [id] });
    expect(await targetOf(site, '/old')).not.toBe('/new');
    await agent.run('redirection-v1/enable-redirects', { items: [id] });
    expect(await targetOf(site, '/old')).toBe('/new');
    expect((await undo(agent, made)).result).toMatchObject({ undone: 1 });
    expect((await agent.run('redirection-v1/list-redirects')).result.total).toBe(0);
  });
});

// With a block theme, the plugin works an event's cost out again after each write through WordPress's own route.
describePlugins(['the-events-calendar'], {}, (site) => {
  it('a new title keeps the stored cost, and a move is undone with nothing left', async () => {
    const agent = await agentOn(site);
    const times = { start_date: '2031-06-05 19:00', end_date: '2031-06-05 21:00' };
    const fields = { title: 'Talk', cost: '£5', show_map: true };
    const { id } = (await agent.run('tribe-events-v1/create-event', { ...times, ...fields })).result;
    for (const input of [{ title: 'Q & A' }, { end_date: '2031-06-05 22:00' }]) {
      const changed = await agent.run('tribe-events-v1/update-event', { id, ...input });
      expect(await site.php(`return get_post_meta(${id}, '_EventCost');`)).toEqual(['£5']);
      expect((await undo(agent, changed)).result).toEqual({ undone: 1 });
    }
  });
});

describePlugins(['the-events-calendar'], { plugins: [CLASSIC_THEME] }, (site) => {
  // The plugin stores a switch that is off as empty, as "no" or not at all, whatever is sent.
  const stored = (id: number) =>
    site.php<object>(`$post = get_post(${id});
      return array_filter(array_map('current', get_post_meta(${id})), fn($value, $key) => $value && 'no' !== $value && !preg_match('/Date|modified/', $key), ARRAY_FILTER_USE_BOTH)
        + array('status' => $post->post_status, 'title' => $post->post_title, 'content' => $post->post_content);`);

  it.each(['£5', '5', 'Free'])('moving an event that costs %s writes nothing else', async (cost) => {
    const agent = await agentOn(site);
    const venue = (
      await agent.run('tribe-events-v1/create-venue', { venue: `Hall & ${cost}`, city: 'Leeds' })
    ).result.id;
    const times = { start_date: '2031-06-05 19:00', end_date: '2031-06-05 21:00' };
    const fields = {
      title: "Bake 'n' taste",
      description: 'One\n\nTwo',
      status: 'draft',
      featured: true,
      show_map: true,
      timezone: 'Europe/London',
    };
    const made = await agent.run('tribe-events-v1/create-event', { ...times, ...fields, cost, venue });
    expect(made.error).toBeUndefined();
    const { id } = made.result;
    await site.php(`delete_post_meta(${id}, '_EventURL');
      set_post_thumbnail(${id}, wp_insert_attachment(array('post_mime_type' => 'image/gif'), wp_upload_bits('a.gif', null, base64_decode('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=='))['file']));`);
    const before = await stored(id);
    const moved = await agent.run('tribe-events-v1/update-event', {
      id,
      start_date: '2031-06-06 19:00',
      end_date: '2031-06-06 21:00',
    });
    expect(moved.error).toBeUndefined();
    expect(moved.result).toMatchObject({ start_date: '2031-06-06 19:00:00' });
    expect(await stored(id)).toEqual(before);
    expect((await undo(agent, moved)).text).toMatch(/"undone":1,.*map stays switched on/);
  });

  it('a new title leaves the stored cost and map alone, and a new time says that it does not', async () => {
    const agent = await agentOn(site);
    const times = { start_date: '2031-10-05 19:00', end_date: '2031-10-05 21:00' };
    const { id } = (await agent.run('tribe-events-v1/create-event', { title: 'Talk', cost: '£15', ...times }))
      .result;
    await site.php(`update_post_meta(${id}, '_EventCost', '15');
      delete_post_meta(${id}, '_EventShowMap'); delete_post_meta(${id}, '_EventShowMapLink');`);
    const before = await stored(id);
    const renamed = await agent.run('tribe-events-v1/update-event', { id, title: 'Q & A' });
    expect(renamed.result.note).toBeUndefined();
    expect(await stored(id)).toEqual({ ...before, title: 'Q & A' });
    expect((await undo(agent, renamed)).result).toEqual({ undone: 1 });
    expect(await stored(id)).toEqual(before);

    const moved = await agent.run('tribe-events-v1/update-event', { id, end_date: '2031-10-05 22:00' });
    expect(moved.result.note).toMatch(/currency sign.*map/);
    expect((await undo(agent, moved)).result.not_undone[0]).toMatch(/currency sign.*map/);
    expect(await stored(id)).toMatchObject({ _EventCost: '£15', _EventShowMap: '1' });
  });

  it('a venue moves and keeps its map hidden, and undoing a new event trashes it', async () => {
    const agent = await agentOn(site);
    const venue = (await agent.run('tribe-events-v1/create-venue', { venue: 'Mill', show_map: 'false' }))
      .result.id;
    expect(
      (await agent.run('tribe-events-v1/update-venue', { id: venue, city: 'York' })).error,
    ).toBeUndefined();
    expect(await stored(venue)).toMatchObject({ _VenueCity: 'York', _VenueShowMap: 'false' });
    const times = { start_date: '2031-08-05 19:00', end_date: '2031-08-05 21:00' };
    const made = await agent.run('tribe-events-v1/create-event', { title: 'Fair', venue, ...times });
    expect((await undo(agent, made)).result).toEqual({ undone: 1 });
    expect(await stored(made.result.id)).toMatchObject({ status: 'trash' });
  });

  it('a new title keeps the organizer and the publication date, in one write', async () => {
    const agent = await agentOn(site);
    const organizer = [
      (await agent.run('tribe-events-v1/create-organizer', { organizer: 'Guild' })).result.id,
    ];
    const dates = {
      date: '2020-01-02 10:00:00',
      start_date: '2031-09-05 19:00',
      end_date: '2031-09-05 21:00',
    };
    const { id } = (await agent.run('tribe-events-v1/create-event', { title: 'Fete', organizer, ...dates }))
      .result;
    site.clearRequests();
    await agent.run('tribe-events-v1/update-event', { id, title: 'Fair' });
    expect(site.requests().filter(({ method }) => method !== 'GET')).toHaveLength(1);
    expect(await stored(id)).toMatchObject({ title: 'Fair', _EventOrganizerID: String(organizer[0]) });
    expect(await site.php(`return get_post(${id})->post_date;`)).toBe(dates.date);

    const allDay = await agent.run('tribe-events-v1/update-event', { id, all_day: true });
    await agent.run('tribe-events-v1/update-event', { id, title: 'Fete' });
    expect(await stored(id)).toMatchObject({ _EventAllDay: 'yes' });
    expect((await undo(agent, allDay)).result).toMatchObject({ undone: 1 });
    expect((await agent.run('tribe-events-v1/get-event', { id })).result).toMatchObject({
      all_day: false,
      start_date: '2031-09-05 19:00:00',
    });
  });

  it('a cost in pounds reaches visitors, and an end that would be lost is not', async () => {
    const agent = await agentOn(site);
    const times = { start_date: '2031-07-05 19:00:00', end_date: '2031-07-05 21:00:00' };
    const { id, url } = (await agent.run('tribe-events-v1/create-event', { title: 'Quiz', ...times })).result;
    expect((await agent.run('tribe-events-v1/update-event', { id, cost: '£5' })).error).toBeUndefined();
    expect((await visit(site, url)).match(/£5/)?.[0]).toBe('£5');
    const { error } = await agent.run('tribe-events-v1/update-event', { id, start_date: '2031-07-09 19:00' });
    expect(error.message).toContain('end_date');
    expect((await agent.run('tribe-events-v1/get-event', { id })).result).toMatchObject(times);
    const february = await agent.run('tribe-events-v1/update-event', { id, start_date: '2031-02-30 19:00' });
    expect(february.error.message).toContain('does not exist');
  });
});

describePlugins(['seo-by-rank-math'], { setupFile }, (site) => {
  it('a redirect needs its module, and then works', async () => {
    await site.php(`RankMath\\Helper::update_modules(array('redirections' => 'off'));`);
    const agent = await agentOn(site);
    const input = { objectID: 1, redirectionSources: 'old-menu', redirectionUrl: `${site.url}/menu/` };
    expect((await agent.run('rankmath-v1/update-redirection', input)).error.hint).toContain('save-module');
    await agent.run('rankmath-v1/save-module', { module: 'redirections', state: 'on' });
    const { redirectionSources, ...without } = input;
    expect((await agent.run('rankmath-v1/update-redirection', without)).error.message).toContain(
      'redirectionSources',
    );
    expect((await agent.run('rankmath-v1/update-redirection', input)).error).toBeUndefined();
    expect([await targetOf(site, '/old-menu'), await targetOf(site, '/hello-world/')]).toEqual([
      input.redirectionUrl,
      null,
    ]);
  });
});

describePlugins(['polylang', 'wordpress-seo', 'elementor'], {}, (site) => {
  it('a language is added, renamed and deleted', async () => {
    // Polylang is not in the index of the REST API until it has a language.
    await site.rest('admin', '/pll/v1/languages', { body: { locale: 'en_GB' } });
    const agent = await agentOn(site);
    const { term_id } = (await agent.run('pll-v1/create-language', { locale: 'fr_FR' })).result;
    const names = () => site.php(`return pll_languages_list(array('fields' => 'name'));`);
    const renamed = await agent.run('pll-v1/update-language', { term_id, name: 'French' });
    expect(await names()).toEqual(['English', 'French']);
    expect((await undo(agent, renamed)).result).toEqual({ undone: 1 });
    expect((await agent.run('pll-v1/update-settings', { browser: true })).error).toBeUndefined();
    expect(await site.php(`return get_option('polylang');`)).toMatchObject({ browser: true });
    await confirmed(agent, 'pll-v1/delete-language', { term_id });
    expect(await names()).toEqual(['English']);
  });

  it("Yoast's and Elementor's reads answer", async () => {
    const { run } = await agentOn(site);
    const head = await run('yoast-v1/get-head', { url: `${site.url}/` });
    expect(head.result).toHaveProperty('robots');
    for (const name of ['yoast-v1/list-seo-scores', 'yoast-v1/list-readability-scores'])
      expect((await run(name, { contentType: 'post' })).text).toContain('notAnalyzed');
    expect((await run('elementor-v1/list-globals')).text).toContain('primary');
  });
});

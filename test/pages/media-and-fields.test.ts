import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connectWriter, paragraph, useWorkshop } from '../abilities/support.js';
import { scratchDir } from '../support/lifetime.js';
import { mockServer, png, tokensOf } from './support.js';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const { site, agents, seed, row } = useWorkshop({
  mustUse: [here('../abilities/workshop.php'), here('extras.php')],
});
const upload = (filename = 'loaf.png', bytes = png()) =>
  agents.admin.must('upload-media', { filename, data: bytes.toString('base64') });

describe('files on this computer', () => {
  async function withFolders(options = {}) {
    const root = realpathSync(scratchDir());
    const [shared, other] = ['photos', 'private'].map((name) => join(root, name));
    for (const folder of [shared, other]) mkdirSync(folder);
    writeFileSync(join(shared, 'shop-front.png'), png());
    writeFileSync(join(other, 'passport.png'), png());
    writeFileSync(join(other, 'keys.png'), 'SECRET=1');
    const agent = await connectWriter({ site, settings: { files: [shared], confirm: 'none' }, ...options });
    onTestFinished(agent.close);
    return { agent, shared, other };
  }

  it('makes a shared photo a featured image in under 300 tokens', async () => {
    const { agent } = await withFolders();
    const photo = { path: 'shop-front.png', alt_text: 'The shop front at dusk' };
    const uploaded = await agent.change('upload-media', photo);
    const post = { id: await seed(), featured_media: uploaded.result.id };
    const updated = await agent.change('update-content', post);
    expect(await site.php(`return get_post_thumbnail_id( ${post.id} );`)).toBe(uploaded.result.id);
    expect(await tokensOf(['upload-media', photo, uploaded], ['update-content', post, updated])).toBeLessThan(
      300,
    );
  });

  it('tells the agent the same of any path outside, and takes only the yes of a person', async () => {
    const { agent, shared, other } = await withFolders();
    symlinkSync(join(other, 'passport.png'), join(shared, 'cat.png'));
    const paths = [
      ...['passport.png', 'keys.png', 'missing.png'].map((name) => join(other, name)),
      'cat.png',
    ];
    const told = new Set();
    for (const path of paths) {
      const { approval, ...error } = await agent.refused('upload-media', { path }, { _confirm: 'c1' });
      const dryRun = await agent.must('upload-media', { path }, { dry_run: true });
      expect([error.code, error.confirm, dryRun.needs_confirmation]).toEqual([
        'confirmation_required',
        undefined,
        true,
      ]);
      told.add(JSON.stringify([error, dryRun]).replace(approval, ''));
    }
    expect(told.size).toBe(1);

    const { approvals } = agent.adapter.services;
    const approve = async (path) =>
      approvals.decide((await agent.refused('upload-media', { path })).approval, 'approved');
    await approve(paths[1]);
    expect((await agent.refused('upload-media', { path: paths[1] })).code).toBe('file_not_usable');
    await approve(paths[0]);
    writeFileSync(paths[0], png(9));
    expect((await agent.refused('upload-media', { path: paths[0] })).message).toContain('lapsed');
  });

  it('shows the person where a link leads, and uploads after their yes', async () => {
    const asked = [];
    const { agent, shared, other } = await withFolders({
      person: (message) => asked.push(message) && 'accept',
    });
    symlinkSync(join(other, 'passport.png'), join(shared, 'cat.png'));
    expect((await agent.must('upload-media', { path: 'cat.png' })).mime_type).toBe('image/png');
    expect(asked).toEqual([expect.stringContaining(join(other, 'passport.png'))]);
  });

  it('reads no file for a caller that is not on this computer', async () => {
    const { agent, shared } = await withFolders();
    const request = { name: 'wp/upload-media', input: { path: join(shared, 'shop-front.png') } };
    await expect(agent.adapter.session().runCall(request, { client: 'remote' })).rejects.toMatchObject({
      code: 'path_not_allowed',
    });
  });
});

describe('files on the web', () => {
  it('has WordPress fetch an image where it can, and labels it', async ({ skip }) => {
    skip(site.version < '7.1');
    const file = await agents.author.must('upload-media', {
      url: `${site.url}/fetched/rye.png`,
      alt_text: 'Rye',
    });
    expect(file).toMatchObject({ alt_text: 'Rye', source_url: expect.stringMatching(/uploads.*rye.png$/) });
  });

  it('fetches nothing from a private address', async () => {
    const { url, seen } = await mockServer((_, response) => response.end(png()));
    for (const address of [`${url}/a.png`, `${url}/a`, 'file:///a.png'])
      expect((await agents.admin.refused('upload-media', { url: address })).code).toBe('url_not_allowed');
    expect(seen).toEqual([]);
  });
});

describe('images in the library', () => {
  it('shows a large one at a size that suits a model, to an author too', async () => {
    const { id } = await upload('wide.png', png(1600, 800));
    const { result, content } = await agents.author.change('get-media', { id });
    expect(result).toMatchObject({ width: 1600, height: 800 });
    expect(Buffer.from(content[1].data, 'base64').readUInt32BE(16)).toBe(1024);
  });

  it('finds those without alt text, and gives new text to the posts that have none of their own', async () => {
    const { id, source_url } = await upload();
    const create = async (markdown) =>
      (await agents.admin.must('create-content', { title: 'A', markdown })).id;
    const [bare, own] = [await create(`![](${source_url})`), await create(`![Crust](${source_url})`)];
    const classic = await seed({
      post_content: `A <img class='wp-image-${id}' src='${source_url}'> <img class="wp-image-${id}0">`,
    });
    const missing = async () =>
      (await agents.admin.must('list-media', { missing_alt: true })).items.map((each) => each.id);
    expect(await missing()).toContain(id);

    const { result, change } = await agents.admin.change('update-media', {
      id,
      alt_text: 'A "rye" loaf',
      update_posts: true,
    });
    expect(result.updated_in.sort()).toEqual([bare, classic].sort());
    expect((await row(bare)).post_content).toContain(`alt="A &quot;rye&quot; loaf" class="wp-image-${id}"`);
    expect((await row(classic)).post_content.match(/alt=/g)).toHaveLength(1);
    expect((await row(own)).post_content).toContain('alt="Crust"');
    expect(await missing()).not.toContain(id);
    expect((await agents.admin.undo(change)).error).toBeUndefined();
    expect((await row(bare)).post_content).toContain('alt=""');
  });
});

describe('fields that plugins add', () => {
  const fieldsOf = async (id) => (await agents.author.must('get-content', { id })).plugin_fields;

  it('describes those that can be written, and the meta keys', async () => {
    const { text } = await agents.author.call('describe_abilities', { names: ['wp/update-content'] });
    expect(text).toMatch(/"price".*Stands under the title.*"seats"/s);
    expect(text).not.toContain('reading_time');
  });

  it('changes one key of an object, keeps the others, and undoes that', async () => {
    const plugin_fields = { subtitle: 'Live', poster: 7, venue: { city: 'Porto', seats: 80 } };
    const { id } = await agents.author.must('create-content', { title: 'Gig', plugin_fields });
    const { result, change } = await agents.author.change('update-content', {
      id,
      title: 'Show',
      plugin_fields: { venue: { seats: 90 } },
    });
    expect(result.note).toBeUndefined();
    expect(await fieldsOf(id)).toEqual({
      subtitle: 'Live',
      venue: { city: 'Porto', seats: 90 },
      poster: 7,
      reading_time: 3,
    });
    expect((await agents.author.undo(change)).error).toBeUndefined();
    expect(await fieldsOf(id)).toMatchObject(plugin_fields);
  });

  it("refuses an unknown or read-only field, a core field, and a value that the plugin's schema forbids", async () => {
    const id = await seed({ post_status: 'draft' });
    for (const plugin_fields of [
      { venue: { town: 'A' } },
      { reading_time: 1 },
      { status: 'publish' },
      { venue: { seats: 501 } },
    ])
      await agents.author.refused('update-content', { id, title: 'Changed', plugin_fields });
    expect(await row(id)).toMatchObject({ post_title: 'A post', post_status: 'draft' });
  });
});

describe('copies', () => {
  it('keeps terms, image and fields, and puts what the draft changed onto the original', async () => {
    const { must } = agents.admin;
    const fields = {
      featured_media: (await upload()).id,
      meta: { price: 4 },
      plugin_fields: { subtitle: 'Old' },
    };
    const { id, link } = await must('create-content', {
      title: 'Rye',
      markdown: 'One',
      status: 'publish',
      categories: ['Uncategorized'],
      ...fields,
    });
    const draft = await must('copy-content', { id });
    expect(await must('get-content', { id: draft.id })).toMatchObject({
      status: 'draft',
      categories: [1],
      ...fields,
    });
    await must('update-content', { id: draft.id, markdown: 'Two', plugin_fields: { subtitle: 'New' } });
    await must('update-content', { id, meta: { price: 5 } });
    await must('copy-content', { id: draft.id, into: id });
    expect(await must('get-content', { id })).toMatchObject({
      link,
      status: 'publish',
      content: paragraph('Two'),
      meta: { price: 5 },
      plugin_fields: { subtitle: 'New' },
    });
  });

  it.each(['here', 'elsewhere'])(
    'refuses a draft made %s whose original has moved on, until that is read',
    async (where) => {
      const id = await seed({ post_content: 'One' });
      const draft = await agents[where === 'here' ? 'admin' : 'author'].must('copy-content', { id });
      await site.php(`wp_update_post( [ 'ID' => ${id}, 'post_content' => 'Theirs' ] );`);
      expect((await agents.admin.refused('copy-content', { id: draft.id, into: id })).code).toBe(
        'edit_conflict',
      );
      const { modified } = await agents.admin.must('get-content', { id });
      await agents.admin.must('copy-content', { id: draft.id, into: id, expected_modified: modified });
      expect((await row(id)).post_content).toBe('One');
    },
  );
});

import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connectWriter, php } from '../abilities/support.js';
import { useSite } from '../support/lifetime.js';
import { box, seedForm, seedPage, storedPage, widget } from './samples.js';
import { here, useAgents } from './support.js';

const site = useSite({
  fixture: false,
  companion: true,
  plugins: [here('theme'), { folder: here('forms'), slug: 'wpforms-lite' }],
  mustUse: [here('site.php'), here('builder.php')],
});
const agents = useAgents(site);
const ROUTE = '/wp-abilities-companion/v1';
const home = async () => (await fetch(site.url)).text();
const option = (name: string) => site.php(`return get_option( '${name}' );`);

async function agentWith(settings: Record<string, unknown>) {
  const agent = await connectWriter({ site, settings });
  onTestFinished(agent.close);
  return agent;
}

/** Each stored value that holds a text, as it is in the database. */
const rowsWith = (text: string) =>
  site.php<Record<string, string>>(`global $wpdb; return (object) array_column( $wpdb->get_results( "
    SELECT meta_key AS name, meta_value AS value FROM $wpdb->postmeta JOIN $wpdb->posts ON ID = post_id WHERE meta_value LIKE '%${text}%' AND post_type != 'revision'
    UNION SELECT meta_key, meta_value FROM $wpdb->termmeta WHERE meta_value LIKE '%${text}%'
    UNION SELECT option_name, option_value FROM $wpdb->options WHERE option_value LIKE '%${text}%'
    UNION SELECT post_type, post_content FROM $wpdb->posts WHERE post_content LIKE '%${text}%' AND post_type != 'revision' ORDER BY 1" ), 'value', 'name' );`);

describe('replacing everywhere', () => {
  it('changes values inside JSON and serialised data, leaves what it must not read, and undoes all to the byte', async () => {
    await site.php(`kses_remove_filters(); $old = 'Café 555-0100';
      $object = new Forms_Tripwire(); $object->text = $old;
      $page = wp_insert_post( [ 'post_type' => 'page', 'post_title' => 'About', 'post_status' => 'publish', 'post_content' => $old ] );
      foreach ( [ 'shelf' => $old, '_layout' => [ $old => $object, 'json' => wp_json_encode( [ 'a.b' => "$old and/or", 'n' => 1.5 ] ) ], 'acme_api_key' => $old, 'acme_log' => $old, 'header_script' => $old, 'mixed' => [ 'smtpPassword' => $old ] ] as $key => $value )
        add_post_meta( $page, $key, wp_slash( $value ) );
      foreach ( [ 'acme_slider', 'acme_entry', 'acme_order', 'acme_snippet' ] as $type )
        wp_insert_post( wp_slash( [ 'post_type' => $type, 'post_status' => 'publish', 'post_content' => wp_json_encode( [ [ $old ] ] ) ] ) );
      add_term_meta( 1, 'blurb', $old );
      set_theme_mod( 'footer_text', $old );
      foreach ( [ 'blogdescription', 'acme_banner', 'ping_sites', 'wp_abilities_companion_note' ] as $name ) update_option( $name, $old );
      update_option( 'loaf_look', [ 'notice' => $old ] );`);
    // The first visit adds a theme mod.
    await home();
    const before = await rowsWith('555-01');
    const input = { find: 'Café 555-0100', replace: 'Crêperie "B" 555-0199' };
    const { error } = await agents.admin.call('run_destructive_ability', { name: 'wp/replace-text', input });
    expect(JSON.stringify(error)).toMatch(/stored fields of page \d+ .*About.*theme settings loaf_look/);

    const { result, change } = await agents.admin.change('replace-text', input);
    expect(Object.keys(await rowsWith('555-0199'))).toEqual([
      '_layout',
      'acme_slider',
      'blogdescription',
      'blurb',
      'loaf_look',
      'page',
      'shelf',
      'theme_mods_theme',
    ]);
    expect([result.failed, result.left_alone.join()]).toEqual([
      undefined,
      expect.stringContaining('option acme_banner'),
    ]);
    expect(await option('woken')).toBe(false);
    expect(
      await site.php(
        `return unserialize( ${php((await rowsWith('555-0199'))._layout)}, [ 'allowed_classes' => false ] );`,
      ),
    ).toEqual({
      [input.find]: expect.objectContaining({ text: input.replace }),
      json: '{"a.b":"Cr\\u00eaperie \\"B\\" 555-0199 and\\/or","n":1.5}',
    });
    expect((await agents.admin.undo(change)).error).toBeUndefined();
    expect(await rowsWith('555-01')).toEqual(before);
  });

  it('changes another option only when `in` names it, and never one of core', async () => {
    await site.php(
      `foreach ( [ 'acme_strip', 'date_format' ] as $name ) update_option( $name, 'Open Sundays' ); set_theme_mod( 'hours', 'Open Sundays' );`,
    );
    const { items } = await agents.admin.must('find-text', { find: 'Open Sundays' });
    expect(items.map(({ kind, id }) => `${kind} ${id}`).sort()).toEqual([
      'option acme_strip',
      'theme settings theme_mods_theme',
    ]);
    await agents.admin.must('replace-text', {
      find: 'Open Sundays',
      replace: 'Closed',
      in: ['option acme_strip', 'date_format'],
    });
    expect(Object.keys(await rowsWith('Open Sundays'))).toEqual(['date_format', 'theme_mods_theme']);
  });

  it('holds to the profile and the role, and never stores serialised data', async () => {
    await site.php(`set_theme_mod( 'motto', 'Real bread' ); add_post_meta( 1, 'motto', 'Real bread' );`);
    const input = { find: 'Real bread', replace: 'Good bread' };
    expect((await agents.editor.refused('replace-text', input)).code).toBe('no_match');
    expect((await site.rest('editor', `${ROUTE}/stored-text?searches[]=bread`)).status).toBe(403);
    await agents.admin.run('wp/replace-text', { ...input, replace: 'O:8:"stdClass":0:{}' });
    await (await agentWith({ profile: 'content-editor' })).must('replace-text', input);
    expect(Object.keys(await rowsWith('Real bread'))).toEqual(['theme_mods_theme']);
    expect(Object.keys(await rowsWith('Good bread'))).toEqual(['motto']);
  });

  it('refuses what the HTML filter would alter for an administrator whose HTML is filtered', async () => {
    await site.php(`add_post_meta( 1, 'map', '<iframe src="/map"></iframe> Mill Lane' ); add_post_meta( 2, 'street', 'Mill Lane' );
      get_userdata( ${site.users.author.id} )->set_role( 'administrator' );`);
    const agent = await connectWriter({ site, user: 'author' });
    onTestFinished(agent.close);
    const { failed } = await agent.must('replace-text', { find: 'Mill Lane', replace: 'Bath & Co' });
    expect([failed.length, Object.keys(await rowsWith('Mill Lane'))]).toEqual([1, ['map']]);
    const body = {
      id: '2',
      from: { 'meta.street': 'Bath & Co' },
      to: { 'meta.street': '<script>1</script>' },
    };
    expect((await site.rest('author', `${ROUTE}/stored-text/post`, { body })).body.code).toBe(
      'content_would_be_lost',
    );
  });

  it('lets no markup past the HTML filter inside text that is also JSON', async () => {
    const save = async (route: string, body: object) =>
      (await site.rest('author', `${ROUTE}/${route}`, { body })).body.code;
    const to = { 'meta.street': String.raw`["\u003cscript\u003e"]` };
    const id = await seedForm(site);
    onTestFinished(() => site.php(`wp_delete_post( ${id}, true );`));
    const content = await site.php<string>(`return get_post( ${id} )->post_content;`);
    const label = '{"a":"<script>1</script>","a":""}';
    expect([
      await save('stored-text/post', { id: '2', from: { 'meta.street': 'Bath & Co' }, to }),
      await save(`documents/${id}`, { from: { content }, to: { content: JSON.stringify({ label }) } }),
    ]).toEqual(['invalid_arguments', 'content_would_be_lost']);
  });

  it("reads none of WordPress's own options, and no secret whose name is one word", async () => {
    await site.php(
      `update_option( 'vault', array_fill_keys( [ 'accesskey', 'privatekey', 'licensekey', 'SMTPPass', 'passcode', 'turkey' ], 'Open sesame' ) );`,
    );
    const read = await site.php(`global $wpdb; $options = new WP_Abilities_Companion\\Stored\\Options();
      $names = array_filter( $wpdb->get_col( "SELECT option_name FROM $wpdb->options" ), fn( $name ) => 'option' === ( $options->describe( $name )['place'] ?? '' ) );
      return [ array_values( preg_grep( '/^(acme|loaf)_|^registered_for$/', $names, PREG_GREP_INVERT ) ), array_keys( $options->read( 'vault' )['fields'] ) ];`);
    expect(read).toEqual([['vault'], ['option.vault.turkey']]);
  });

  it('leaves the data of a plugin or a group that is switched off', async () => {
    await site.php(`wp_insert_post( [ 'post_type' => 'acme_slider', 'post_status' => 'publish', 'post_content' => 'Hot buns' ] );
      set_theme_mod( 'motto', 'Hot buns' ); add_post_meta( 1, 'slogan', 'Hot buns' );
      update_option( 'wp_abilities_companion_toggles', [ 'version' => 1, 'plugins' => [ 'wpforms-lite' ], 'groups' => [ 'wp-themes' ] ] );`);
    onTestFinished(() => site.php(`delete_option( 'wp_abilities_companion_toggles' );`));
    await (await agentWith({})).must('replace-text', { find: 'Hot buns', replace: 'Cold buns' });
    expect(Object.keys(await rowsWith('Hot buns'))).toEqual(['acme_slider', 'theme_mods_theme']);
  });

  it('changes every string of any value, and nothing else', async () => {
    const values = fc.sample(fc.array(fc.jsonValue({ stringUnit: fc.constantFrom(...'a"\\/;:{é') })), {
      seed: 27,
      numRuns: 200,
    });
    const wrong = await site.php(`$wrong = [];
      foreach ( ${php(values.map((value) => JSON.stringify(value)))} as $json ) foreach ( [ true, false ] as $as_arrays ) {
        $value = json_decode( $json, $as_arrays );
        $change = fn( $text ) => is_string( $text ) ? "$text é" : $text;
        foreach ( [ 'serialize', 'json_encode', fn( $any ) => serialize( [ json_encode( $any ) ] ) ] as $encode ) {
          $expected = $encode( map_deep( json_decode( $json, $as_arrays ), $change ) );
          if ( WP_Abilities_Companion\\Stored\\Strings::map( $encode( $value ), $change, [] ) !== $expected ) $wrong[] = $encode( $value );
        }
      }
      return $wrong;`);
    expect(wrong).toEqual([]);
  });

  it("changes a builder's page once", async () => {
    const id = await seedPage(site, [box('c', 'container', [widget('h', 'heading', { title: 'Zenko' })])]);
    expect(await agents.admin.must('replace-text', { find: 'Zenko', replace: 'Zenko Bakes' })).toMatchObject({
      replaced: 1,
      items: 1,
    });
    expect((await storedPage(site, id)).copy).toBe('<h2>Zenko Bakes</h2>');
  });
});

describe('theme settings', () => {
  it('lists, saves and undoes them, with the checks of the theme', async () => {
    await site.php(`remove_theme_mods(); delete_option( 'loaf_look' );`);
    const { must, change, refused, undo } = agents.admin;
    expect((await must('list-theme-settings', { search: 'footer copyright' })).items).toEqual([
      { id: 'footer_text', label: 'Footer > Copyright', value: 'Powered by flour' },
    ]);
    expect((await must('list-theme-settings', { search: 'layout' })).items[0].choices).toEqual({
      wide: 'Wide',
      boxed: 'In a box',
    });
    for (const settings of [
      { layout: 'round' },
      { owner_only: 'x' },
      { footer_txt: 'x' },
      { footer_text: '<script>1</script>' },
    ])
      await refused('update-theme-settings', { settings });
    const edit = await change('update-theme-settings', {
      settings: {
        footer_text: '© Crumb',
        layout: 'boxed',
        spacing: { mobile: 3 },
        main_color: '#b5442e',
        blogname: 'Rye & Co',
      },
    });
    expect(edit.result.settings.spacing).toEqual({ desktop: 2, mobile: 3 });
    expect(await home()).toMatch(/--main:#b5442e.*class="boxed"><h1>Rye &amp; Co.*© Crumb/s);
    expect((await undo(edit.change)).result).toMatchObject({ undone: 5 });
    expect([await site.php(`return array_keys( get_theme_mods() );`), await option('loaf_look')]).toEqual([
      expect.not.arrayContaining(['footer_text', 'layout']),
      [],
    ]);
  });

  it("keeps the site's and a plugin's settings from a profile without settings", async () => {
    const { must, refused } = await agentWith({ profile: 'site-editor' });
    const ids = (await must('list-theme-settings', { per_page: 100 })).items.map(({ id }) => id);
    expect(
      ['layout', 'nav_menu_locations[top]', 'blogname', 'forms_banner'].filter((id) => ids.includes(id)),
    ).toEqual(['layout', 'nav_menu_locations[top]']);
    for (const id of ['blogname', 'forms_banner'])
      await refused('update-theme-settings', { settings: { [id]: 'New' } });
    await must('update-theme-settings', { settings: { layout: 'boxed' } });
    expect(await option('forms_banner')).toBe(false);
  });

  it('registers nothing for a user who may not customise, nor for a page with a like address', async () => {
    await site.php(`delete_option( 'registered_for' );`);
    const answers = [
      await site.rest(null, `${ROUTE}/theme-settings?wp_customize=on`),
      await site.rest('editor', `${ROUTE}/theme-settings`),
      await fetch(`${site.url}/about${ROUTE}/theme-settings`),
    ];
    expect([answers.map(({ status }) => status), await option('registered_for')]).toEqual([
      [401, 403, 404],
      false,
    ]);
  });

  it('adds to Additional CSS, and undoes that', async () => {
    const { must, change, refused, undo } = agents.admin;
    await must('update-custom-css', { css: 'a > b { content: "\\201C}" }' });
    const edit = await change('update-custom-css', { append: 'h1 { color: red }' });
    expect(await home()).toContain('a > b { content: "\\201C}" }\n\nh1 { color: red }');
    await refused('update-custom-css', { append: 'h1 { color: red' });
    await undo(edit.change);
    expect(await must('get-custom-css')).toEqual({ css: 'a > b { content: "\\201C}" }' });
  });
});

it("changes a form's recipient for those who may, and undoes that", async () => {
  const id = await seedForm(site);
  const stored = () => site.php<string>(`return get_post( ${id} )->post_content;`);
  const before = await stored();
  const { must, change, undo } = await agentWith({ profile: 'site-editor' });
  const { items } = await must('list-forms-and-tables');
  const { blocks } = await must('get-outline', { id: items[0].shortcode, search: 'recipient' });
  const input = {
    id,
    operations: [{ action: 'set', ref: blocks[0].ref, attributes: { recipient: 'shop@example.com' } }],
  };
  await agents.editor.refused('edit-blocks', input);
  await (await agentWith({ profile: 'content-editor' })).refused('edit-blocks', input);
  const edit = await change('edit-blocks', input);
  expect(await stored()).toBe(before.replace('{admin_email}', 'shop@example.com'));
  await undo(edit.change);
  expect(await stored()).toBe(before);
});

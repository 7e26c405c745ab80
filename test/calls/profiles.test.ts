import { describe, expect, it } from 'vitest';
import { allProfiles } from '../../src/config/profiles.js';
import { envFor } from '../support/agent.js';
import { cli, cliEnv } from '../support/cli.js';
import { agentFor, runsOn, scratchDir, scratchFile, useSite } from '../support/lifetime.js';
import { runBy, WAYS } from '../support/ways.js';

const EFFECTS = ['read', 'write', 'destructive'] as const;
/** For each subject a read, a write and a destructive ability. */
const SUBJECTS = {
  content: ['get-page', 'update-page', 'delete-page'],
  store: ['get-order', 'update-order', 'delete-order'],
  upkeep: ['get-cache', 'flush-cache', 'delete-cache'],
};

/** Each letter is an effect. r: runs. c: runs once confirmed. p: waits for a person. -: hidden. */
const TABLE = {
  '': { content: 'rrc', store: 'rrc', upkeep: 'rrc' },
  'read-only': { content: 'r--', store: 'r--', upkeep: 'r--' },
  'no-delete': { content: 'rr-', store: 'rr-', upkeep: 'rr-' },
  incident: { content: 'r--', store: 'r--', upkeep: 'r--' },
  supervised: { content: 'rpp', store: 'rpp', upkeep: 'rpp' },
  'content-editor': { content: 'r--', store: '---', upkeep: '---' },
  'site-editor': { content: 'r--', store: '---', upkeep: 'r--' },
  'site-and-store': { content: 'r--', store: 'r--', upkeep: 'r--' },
  'store-manager': { content: '---', store: 'r--', upkeep: '---' },
  'site-maintainer': { content: '---', store: '---', upkeep: 'r--' },
  full: { content: 'rrc', store: 'rrc', upkeep: 'rrc' },
};

const site = useSite({ constants: { FIXTURE_SUBJECTS: true } });

/** Tries a call, and again with any confirm value, and names what happened by the requests that arrived. */
async function letterFor(attempt) {
  site.clearRequests();
  const { error } = await attempt();
  const sent = runsOn(site).length;
  if (!error) return sent === 1 ? 'r' : `(${sent} sent)`;
  if (sent > 0) return `(sent despite ${error.code})`;
  if (error.approval) return 'p';
  if (!error.confirm) return '-';
  await attempt(error.confirm);
  return runsOn(site).length === 1 ? 'c' : '(not sent once)';
}

async function rowOf(subjects: string[], attempt) {
  const row = {};
  for (const subject of subjects) {
    const names = SUBJECTS[subject];
    row[subject] = '';
    for (const [at, effect] of EFFECTS.entries()) {
      row[subject] += await letterFor((_confirm) =>
        attempt({ name: `subjects/${names[at]}`, effect, _confirm }),
      );
    }
  }
  return row;
}

it('covers every shipped profile', () => {
  expect(Object.keys(TABLE).slice(1)).toEqual([...allProfiles({}).keys()]);
});

it.each(Object.entries(TABLE))('profile %j decides as the table says', async (name, expected) => {
  const agent = await agentFor({ site, settings: { profile: name || undefined, namespace: 'subjects' } });
  expect(await rowOf(Object.keys(SUBJECTS), (wish) => runBy(WAYS.search, agent, wish))).toEqual(expected);
});

it.each([
  ['content-editor', 'wp/update-content', 'subjects/update-page'],
  ['store-manager', 'wp/update-media', 'subjects/update-order'],
  ['site-maintainer', 'wp/update-settings', 'subjects/flush-cache'],
  ['incident', 'wp/set-plugin-status', 'subjects/flush-cache'],
])(
  'profile %j has the known write %s, and not %s, whose name only sounds right',
  async (profile, known, other) => {
    const agent = await agentFor({ site, settings: { profile } });
    expect((await agent.call('describe_abilities', { names: [known] })).isError).toBe(false);
    expect((await agent.run(other)).error.message).toContain(`list of allowed writes (profile ${profile})`);
  },
);

// Between them, these have every letter of the table.
describe.each(['no-delete', 'supervised', 'own'])('profile %j holds', (profile) => {
  const profiles = { own: { include: ['*-cache'], allowWrites: ['subjects/*'], confirm: 'writes' } };
  const expected = TABLE[profile] ?? { content: '---', store: '---', upkeep: 'rcc' };
  const subject = Object.keys(SUBJECTS).findLast((each) => expected[each] !== '---');
  const { search, ...otherWays } = WAYS;

  it.each(Object.entries(otherWays))('by %s', async (_, way) => {
    const agent = await agentFor({
      site,
      settings: { ...way.settings, profile, profiles, namespace: 'subjects' },
    });
    const row = await rowOf([subject], (wish) => runBy(way, agent, wish));
    expect(row[subject]).toBe(expected[subject]);
  });

  it('by the command line', async () => {
    const env = cliEnv(scratchDir(), {
      ...envFor(site),
      WP_ABILITIES_CONFIG: scratchFile({ profile, profiles }),
    });
    site.clearRequests();
    const names = SUBJECTS[subject].map((each) => `subjects/${each}`);
    await Promise.all(names.map((each) => cli(['run', each], env)));
    expect(runsOn(site).sort()).toEqual(names.filter((_, at) => expected[subject][at] === 'r').sort());
    site.clearRequests();
    await cli(['run', names[2], '--yes'], env);
    expect(runsOn(site)).toEqual(expected[subject][2] === 'c' ? [names[2]] : []);
  });
});

import { expect, it, onTestFinished } from 'vitest';
import { lint } from '../../src/authoring/lint/lint.js';
import { startSite } from '../wordpress/site.js';
import { sessionWith } from './support.js';

it('finds nothing to say about the built-in abilities', async () => {
  const site = await startSite();
  onTestFinished(() => site.stop());
  const { username, password } = site.users.admin;
  const session = await sessionWith(
    { site: site.url },
    { WP_API_USERNAME: username, WP_API_PASSWORD: password },
  );
  const snapshot = await session.sites[0].catalog.read('reloaded');
  const report = await lint(snapshot, {
    abilities: snapshot.abilities.filter((ability) => ability.origin.shipped),
  });
  expect(report.abilities).toBeGreaterThan(20);
  expect(report.findings).toEqual([]);
});

import { messageOf } from '../src/util/errors.js';
import { asObject } from '../src/util/json.js';
import { clip } from '../src/util/text.js';
import type { Builtin } from './support/builtin.js';
import { defineAbility } from './support/define.js';
import { choice, list, object, string } from './support/schema.js';
import { plainText } from './support/text.js';

/** All that core offers over REST. The rest of Site Health runs only inside wp-admin. */
const TESTS = [
  'background-updates',
  'loopback-requests',
  'https-status',
  'dotorg-communication',
  'page-cache',
];

export const getSiteHealth: Builtin = defineAbility<{ tests?: string[] }>({
  name: 'wp/get-site-health',
  label: 'Get site health',
  description:
    "Runs WordPress's Site Health tests of updates, loopback requests, HTTPS, reaching WordPress.org and page caching.",
  category: 'wp-health',
  effect: 'read',
  // WordPress derives view_site_health_checks from this one.
  capability: 'install_plugins',
  input: { tests: list('Only these tests.', choice('A test.', TESTS)) },
  output: object({
    items: list(undefined, object({ test: string(), status: string(), label: string(), detail: string() })),
  }),
  ai: {
    use_when: 'The site is slow or misbehaves, or you are asked for a check-up.',
    side_effects: 'The site makes requests to itself and to WordPress.org, which can take some seconds.',
    examples: [{}],
    keywords: ['diagnose', 'status', 'problems', 'check', 'performance'],
  },
  async run({ tests = TESTS }, { rest }) {
    const settled = await Promise.allSettled(
      tests.map((test) => rest.request({ route: `/wp-site-health/v1/tests/${test}` })),
    );
    const [first] = settled;
    if (first?.status === 'rejected' && settled.every(({ status }) => status === 'rejected'))
      throw first.reason;
    const items = settled.map((outcome, index) => {
      const test = tests[index];
      if (outcome.status === 'rejected')
        return { test, status: 'unknown', detail: messageOf(outcome.reason) };
      const { status, label, description } = asObject(outcome.value.body);
      return {
        test,
        status,
        label: plainText(label),
        detail: status === 'good' ? undefined : clip(plainText(description), 400),
      };
    });
    return { items };
  },
});

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { lint } from '../../src/authoring/lint/lint.js';
import { formatLintReport, LINT_FORMATS } from '../../src/authoring/lint/reporters.js';
import { choicesIn } from '../../src/authoring/lint/wording.js';
import { corpusDefinitions, sharedDir } from '../support/shared.js';
import { FAULTS } from './faults.js';
import { ability, annotated, described, input, snapshotOf } from './support.js';

const asListed = (definition) => JSON.parse(JSON.stringify(definition));
const findings = async (...abilities) => (await lint(snapshotOf(...abilities.map(asListed)))).findings;
const rules = async (...abilities) => (await findings(...abilities)).map(({ rule }) => rule);

describe('an author who lints', () => {
  it('hears nothing about a well-made ability', async () => {
    expect(await rules(ability())).toEqual([]);
  });

  it.each(FAULTS)('is told %s, and nothing else, for %s', async (rule, _what, changes) => {
    expect(await rules(ability(changes))).toEqual([rule]);
  });

  it.each([
    ['a trash that can be undone', { name: 'shop/trash-order', ...annotated(false) }],
    ['a read named for what it looks at', { name: 'shop/check-update' }],
    ['a block named in a description', { description: 'Lists the shop/order-card blocks on a page.' }],
    ['an ID without words', input({ order_id: { type: 'integer' } })],
    [
      "WordPress's own extra keywords",
      input({ q: described('string', { context: ['view'], readonly: false }) }),
    ],
  ])('is not bothered about %s', async (_what, changes) => {
    expect(await rules(ability(changes))).toEqual([]);
  });

  it('gets one finding for a fault that an ability repeats', async () => {
    expect(await findings(ability(input({ a: described('array'), b: described('array') })))).toMatchObject([
      { pointer: '/input_schema/properties/a', alsoAt: ['/input_schema/properties/b'] },
    ]);
  });

  it('can turn a rule off, change its severity, or exempt some abilities', async () => {
    const snapshot = snapshotOf(ability({ description: '', ...input([]) }));
    const counts = async (options) => (await lint(snapshot, options)).counts;
    expect(await counts({})).toEqual({ error: 1, warning: 1, note: 0 });
    expect(await counts({ rules: { 'thin-description': 'off', 'empty-array-as-object': 'note' } })).toEqual({
      error: 0,
      warning: 0,
      note: 1,
    });
    expect(
      await counts({ ignore: { 'shop/*': ['thin-description'], 'blog/*': ['empty-array-as-object'] } }),
    ).toEqual({ error: 1, warning: 0, note: 0 });
    await expect(counts({ rules: { 'thin-descripton': 'off' } })).rejects.toMatchObject({
      hint: expect.stringContaining('thin-description'),
    });
  });

  it('gets a report in every format whatever the definition holds', async () => {
    const keyword = fc.constantFrom(
      ...'type enum default required properties items anyOf allOf $ref examples description const a'.split(
        ' ',
      ),
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.jsonValue({ maxDepth: 1 }),
        fc.constantFrom('object', 'array', 'string', '#'),
        fc.dictionary(keyword, tie('value')),
      ),
    }));
    const definition = fc.record({
      description: value,
      input_schema: value,
      output_schema: value,
      meta: fc.record({ annotations: value, ai: value }),
    });
    const report = await lint(
      snapshotOf(
        ...fc.sample(definition, { seed: 1, numRuns: 500 }).map((it, n) => ({ ...it, name: `t/a${n}` })),
      ),
    );
    expect(report.abilities).toBe(500);
    for (const format of LINT_FORMATS) expect(formatLintReport(report, format)).toContain('t/a499');
  });
});

describe('advice on a set of abilities', () => {
  const report = (kind, changes = {}) =>
    ability({
      name: `shop/get-${kind}-report`,
      description: `Totals of ${kind} by day, for charts.`,
      ...changes,
    });

  it('proposes one ability for a family of the same shape, with the tokens saved', async () => {
    const [finding, ...others] = await findings(report('sales'), report('stock'), report('tax'));
    expect(others).toEqual([]);
    expect(finding).toMatchObject({
      rule: 'consolidate',
      related: ['shop/get-stock-report', 'shop/get-tax-report'],
    });
    expect(finding.tokensSaved).toBeGreaterThan(50);
    expect(finding.fix).toContain("array( 'sales', 'stock', 'tax' )");
    expect(finding.fix).toContain("wp_register_ability( 'shop/get-report'");
  });

  it('keeps apart abilities whose effects or parameters differ', async () => {
    const writes = { ...annotated(false), description: 'Saves a total of the tax by day.' };
    expect(await rules(report('sales'), report('stock'), report('tax', writes))).toEqual([]);
    expect(
      await rules(report('sales'), report('stock'), report('tax', input({ year: described('integer') }))),
    ).toEqual([]);
  });

  it('finds two that read the same, until one is deprecated', async () => {
    const twin = (meta = {}) =>
      ability({
        name: 'shop/orders-query',
        description: 'Lists orders with their totals.',
        ...annotated(true, false, meta),
      });
    expect(await findings(ability(), twin())).toMatchObject([
      { rule: 'near-duplicate', related: ['shop/list-orders'] },
    ]);
    expect(await rules(ability(), twin({ deprecated: true }))).toEqual([]);
  });
});

it.each([
  ['ASC or DESC.', ['ASC', 'DESC']],
  ['Must be one of draft, pending, or publish.', ['draft', 'pending', 'publish']],
  ['The view (grid|list)', ['grid', 'list']],
  ['A role, e.g. editor or author.', []],
  ['Status: open, paid or sent. Plugins may add others.', []],
  ['One of card or cash; more can be registered.', []],
  ['Usually one of red, green or blue.', []],
  ['The term (ID, name, or slug)', []],
  ['Searches titles, excerpts and content.', []],
])('reads the choices in %j', (description, choices) => {
  expect(choicesIn(description)).toEqual(choices);
});

describe('reports', () => {
  const faulty = snapshotOf(ability(input({ 'a\n::error::b\u001B[2J': described('string') })));
  const reported = async (format) =>
    formatLintReport(await lint(faulty, { locate: () => ({ file: 'my plugin/a,b.php', line: 7 }) }), format);

  it("show a person the place, the rule and the PHP, and never a plugin's control characters", async () => {
    const text = await reported('text');
    expect(text).toMatch(
      /^shop\/list-orders\n {2}error .*\[property-name\]\n +my plugin\/a,b.php:7\n +\$args/,
    );
    expect(text).not.toContain('\u001B');
    expect(text.endsWith('1 error, 0 warnings, 0 notes in 1 ability.')).toBe(true);
  });

  it('give GitHub one command a finding, whatever the text holds', async () => {
    const [command, ...rest] = (await reported('github')).split('\n');
    expect(command).toMatch(
      /^::error file=my plugin\/a%2Cb.php,line=7,title=property-name::shop\/list-orders: /,
    );
    expect(rest).toHaveLength(1);
  });

  it('give SARIF readers the rule, the level and the line', async () => {
    const [{ tool, results }] = JSON.parse(await reported('sarif')).runs;
    expect(tool.driver.rules[results[0].ruleIndex].id).toBe('property-name');
    expect(results[0]).toMatchObject({
      level: 'error',
      locations: [
        {
          physicalLocation: { artifactLocation: { uri: 'my%20plugin/a%2Cb.php' }, region: { startLine: 7 } },
        },
      ],
    });
  });
});

it.skipIf(!sharedDir)('finds the faults that a census of real abilities counted', async () => {
  const found = (await lint(snapshotOf(...corpusDefinitions()))).findings;
  const count = (id) => found.filter(({ rule }) => rule === id).length;
  expect(['root-union', 'empty-enum-member', 'undeclared-required'].map(count)).toEqual([21, 34, 2]);
});

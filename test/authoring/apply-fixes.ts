import { lint } from '../../src/authoring/lint/lint.js';
import { snapshotOf } from './support.js';

const findingsOf = async (definition) =>
  (await lint(snapshotOf(JSON.parse(JSON.stringify(definition))))).findings;

/** PHP that gives a JSON value as an author would have written it. An empty object stays one. */
export const asPhp = (value) =>
  `arrays(json_decode(base64_decode('${Buffer.from(JSON.stringify(value)).toString('base64')}')))`;

/** In this namespace, a fix that registers an ability only notes it. */
export const PRELUDE = `namespace Fixes;
function arrays($value) { return is_scalar($value) || !(array) $value ? $value : array_map(arrays(...), (array) $value); }
function wp_register_ability($name, $args) { $GLOBALS['made'][] = ['name' => $name] + $args; }`;

/** Runs the PHP of each finding on its ability, and tells of each fix that left its finding or raised another. */
export async function faultsOfFixes(site, definitions) {
  const cases = [];
  for (const definition of definitions) {
    const before = await findingsOf(definition);
    cases.push(...before.map((finding) => ({ definition, before, finding })));
  }
  const programs = cases.map(
    ({ definition, finding }) =>
      `$GLOBALS['made'] = []; $args = ${asPhp(definition)} + ['execute_callback' => 'strval'];\n${finding.fix}\n$all[] = $GLOBALS['made'] ?: [$args];`,
  );
  const mended = await site.php(`${PRELUDE}\n$all = [];\n${programs.join('\n')} return $all;`);
  const faults = [];
  for (const [at, { definition, before, finding }] of cases.entries()) {
    // Where only the author can choose a word, any will do.
    const named = mended[at].map((each) => ({ ...each, name: each.name.replaceAll('…', 'orders') }));
    const after = (await Promise.all(named.map(findingsOf))).flat();
    const isOld = ({ rule }) => rule !== finding.rule && before.some((old) => old.rule === rule);
    for (const { rule, message } of after.filter((each) => !isOld(each)))
      faults.push(`${finding.rule} -> ${rule} in ${definition.name}: ${message}`);
  }
  return { applied: cases.length, faults };
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Ability } from '../../catalog/ability.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import { rulesFor } from '../../sources/routes/packed/rules.js';
import { routeOf, withPageSize } from '../../sources/routes/run.js';
import { FIELDS, ITEMS } from '../../sources/routes/schemas.js';
import { asObject, type JsonObject, pickFields } from '../../util/json.js';
import { PACKAGE_ROOT } from '../../util/optional.js';
import { PhpCode, php, phpLines } from '../lint/php.js';
import { resultSchema, toWordPressSchema } from './schemas.js';

const ROUTE_CLASS = join(PACKAGE_ROOT, 'src/authoring/scaffold/class-route.php');

/**
 * The files of a plugin that registers derived abilities in PHP, by their paths. What comes from the routes' own plugin
 * is written only inside string literals.
 */
export function scaffoldFiles(
  folder: string,
  abilities: readonly Ability[],
  snapshot: Snapshot,
): Map<string, string> {
  const words = folder
    .toLowerCase()
    .replace(/abilities\W*$/, '')
    .match(/[a-z][a-z\d]*/g) ?? ['route'];
  const title = [...words, 'abilities'].map((word) => word.charAt(0).toUpperCase() + word.slice(1));
  const namespace = title.join('_');
  const groups = [...new Set(abilities.map(({ definition }) => String(definition.category)))];
  const header = (summary: string) =>
    `<?php\n/**\n * ${summary}\n *\n * @package ${namespace}\n */\n\nnamespace ${namespace};\n\ndefined( 'ABSPATH' ) || exit;\n`;
  const groupFile = (group: string) => [
    header(`Registers the abilities of the category ${group}.`),
    ...abilities
      .filter(({ definition }) => definition.category === group)
      .map((ability) => registration(ability, snapshot)),
  ];
  const pluginHeader = [
    `Plugin Name:       ${title.join(' ')}`,
    'Description:       Registers REST routes as abilities.',
    'Version:           0.1.0',
    'Requires at least: 6.9',
    'Requires PHP:      7.4',
  ];
  return new Map([
    [`${title.join('-').toLowerCase()}.php`, header(pluginHeader.join('\n * ')) + mainCode(groups, snapshot)],
    ['class-route.php', readFileSync(ROUTE_CLASS, 'utf8').replaceAll('Scaffolded_Abilities', namespace)],
    ...groups.map((group) => [`abilities/${group}.php`, groupFile(group).join('\n')] as const),
  ]);
}

function mainCode(groups: readonly string[], { facts: { categories } }: Snapshot): string {
  const registerCategory = (slug: string) => {
    const label = categories.find((each) => each.slug === slug)?.label ?? slug;
    return `\t\twp_register_ability_category(\n\t\t\t${php(slug)},\n\t\t\t${phpLines({ label, description: `${label}.` }, 3)}\n\t\t);`;
  };
  const onAction = (hook: string, lines: readonly string[]) =>
    `add_action(\n\t${php(hook)},\n\tstatic function (): void {\n${lines.join('\n')}\n\t}\n);\n`;
  return [
    `\nrequire_once __DIR__ . '/class-route.php';\n`,
    onAction('wp_abilities_api_categories_init', groups.map(registerCategory)),
    onAction(
      'wp_abilities_api_init',
      groups.map((group) => `\t\trequire __DIR__ . ${php(`/abilities/${group}.php`)};`),
    ),
  ].join('\n');
}

function registration(ability: Ability, { packs }: Snapshot): string {
  const { name, label, description, category, output_schema, meta } = ability.definition;
  const route = routeOf(ability);
  const { defaults = {}, guards = [] } = rulesFor(packs, route).operation ?? {};
  const options = withoutEmpty({
    defaults: withPageSize(ability, defaults),
    body: route.kind === 'replace' ? ITEMS : undefined,
  });
  const isRead = ability.effect === 'read';
  // The PHP cannot tell the inputs that lose data from the others, as a pack does.
  const destructive = ability.effect === 'destructive' || (!isRead && guards.some(({ loses }) => loses));
  const args = {
    label,
    description,
    category,
    input_schema: inputSchema(ability),
    output_schema: resultSchema(output_schema, route.kind === 'list'),
    permission_callback: new PhpCode("array( $route, 'is_allowed' )"),
    execute_callback: new PhpCode("array( $route, 'run' )"),
    meta: withoutEmpty({
      show_in_rest: true,
      annotations: { readonly: isRead, destructive, idempotent: isRead },
      ai: asObject(meta).ai,
    }),
  };
  const routeArgs = [php(route.method), php(route.path)];
  const newRoute =
    Object.keys(options).length > 0
      ? `\n\t${[...routeArgs, phpLines(options, 1)].join(',\n\t')}\n`
      : ` ${routeArgs.join(', ')} `;
  return `$route = new Route(${newRoute});\nwp_register_ability(\n\t${php(name)},\n\t${phpLines(args, 1)}\n);\n`;
}

function inputSchema({ inputSchema: repaired }: Ability): JsonObject {
  const { description: _, properties, ...rest } = asObject(repaired);
  const schema = toWordPressSchema({
    ...rest,
    properties: pickFields(asObject(properties), (_, name) => name !== FIELDS),
  });
  // Without a default, WordPress refuses a call that has no input.
  return schema.required ? schema : { ...schema, default: [] };
}

const withoutEmpty = (object: JsonObject): JsonObject =>
  pickFields(object, (value) => value !== undefined && JSON.stringify(value) !== '{}');

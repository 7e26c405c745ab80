import type { LintContext, Rule } from '../model.js';
import { assign, php, place, register } from '../php.js';

export const NOTHING_REACHABLE = {
  id: 'nothing-reachable',
  severity: 'error',
  summary: 'REST lists none of the abilities.',
  why: 'To a remote client, the plugin has no abilities at all. This is known only with `--plugin`.',
  example: assign('/meta/show_in_rest', true),
  *check({ registrations }: Pick<LintContext, 'registrations'>) {
    const first = registrations.find(({ hidden }) => hidden);
    if (!first || !registrations.every(({ hidden, rejection }) => hidden || rejection)) return;
    const message = 'No client can reach this ability, or any other of the plugin.';
    yield [first.name, { pointer: '/meta/show_in_rest', message, fix: assign('/meta/show_in_rest', true) }];
  },
} as const satisfies Rule;

export const REGISTRATION_RULES: readonly Rule[] = [
  NOTHING_REACHABLE,
  {
    id: 'not-registered',
    severity: 'error',
    summary: 'WordPress or the adapter rejected the ability.',
    why: 'It does not exist for any client, and WordPress says so only in the debug log. The usual causes are a category that is not registered, the wrong hook, and a name with capitals or underscores. What WordPress rejects is known only with `--plugin`.',
    example: `add_action( 'wp_abilities_api_init', fn () => wp_register_ability( 'shop/get-order', $args ) );`,
    *check({ snapshot, registrations }) {
      for (const { name, rejection } of registrations) {
        if (rejection === undefined) continue;
        yield [
          name,
          { pointer: '', message: `WordPress rejected it: ${rejection}`, fix: remedyFor(name, rejection) },
        ];
      }
      for (const { name, reason } of snapshot.rejected) {
        const fix = register('namespace/name', 'Once, under a name of this form.');
        yield [name.replace(/^"|"$/g, ''), { pointer: '', message: `It cannot be used: ${reason}.`, fix }];
      }
    },
  },
  {
    id: 'hidden-from-rest',
    severity: 'warning',
    summary: 'The ability is registered, and REST does not list it.',
    why: 'Without the companion plugin, no remote client can see or run it. This is known only with `--plugin`.',
    example: assign('/meta/show_in_rest', true),
    *check({ registrations }) {
      for (const { name, hidden } of registrations) {
        if (hidden === undefined) continue;
        const message = `REST does not list it: ${hidden}`;
        yield [name, { pointer: '/meta/show_in_rest', message, fix: assign('/meta/show_in_rest', true) }];
      }
    },
  },
];

function remedyFor(name: string, rejection: string): string {
  const category = /category "([^"]*)" is not registered/.exec(rejection)?.[1];
  const key = /`(\w+)`/.exec(rejection)?.[1];
  if (category !== undefined) {
    const registration = `wp_register_ability_category( ${php(category)}, ${php({ label: '…', description: '…' })} )`;
    return `add_action( 'wp_abilities_api_categories_init', fn () => ${registration} );`;
  }
  if (rejection.includes('wp_abilities_api_init'))
    return `add_action( 'wp_abilities_api_init', fn () => wp_register_ability( ${php(name)}, $args ) );`;
  if (rejection.includes('already registered')) return register(`${name}-…`, 'Once, or under another name.');
  if (key === 'permission_callback') return `${place(`/${key}`)} = fn () => current_user_can( '…' );`;
  if (key) return assign(`/${key}`, '…');
  const [namespace, ...rest] = name
    .toLowerCase()
    .replace(/[^a-z0-9/]+/g, '-')
    .split('/');
  return register(rest.length > 0 ? `${namespace}/${rest.join('-')}` : `my-plugin/${namespace}`);
}

import type { Snapshot } from '../../../catalog/snapshot.js';
import { asObject, valueAt } from '../../../util/json.js';
import { eachAbility, type Problem, type Rule } from '../model.js';
import { assign, comment } from '../php.js';
import { INPUT } from '../subject.js';

/** The parts of a derived ability that its route's author wrote. The rest is the adapter's wording. */
const AUTHORED = /^\/(in|out)put_schema\/properties\//;
const ARGUMENT = assign('/args/title', { type: 'string', description: '…' });

export const UNDECLARED_ARGUMENTS: Rule = {
  id: 'undeclared-arguments',
  severity: 'warning',
  summary: 'A REST route that writes declares no arguments.',
  why: "An agent has to guess its input, and must confirm every call, since nothing says what the route changes. This is checked only with `--routes`, where `$args` is an endpoint's array in `register_rest_route()`.",
  example: ARGUMENT,
  check: eachAbility(function* ({ ability }) {
    const { method, kind } = asObject(ability.meta.route);
    if ((kind === 'create' || kind === 'update') && valueAt(ability.inputSchema, 'additionalProperties'))
      yield {
        pointer: INPUT,
        message: `The route takes a ${method}, and does not say what is in it.`,
        fix: ARGUMENT,
      };
  }),
};

/** The rule, with its problems in derived abilities told in terms of `register_rest_route()`. */
export function withRoutes(rule: Rule): Rule {
  return {
    ...rule,
    *check(context) {
      for (const [name, problem] of rule.check(context)) {
        const route = routeNamed(context.snapshot, name);
        if (!route) yield [name, problem];
        else if (rule === UNDECLARED_ARGUMENTS || AUTHORED.test(problem.pointer))
          yield [name, inRoute(problem, route)];
      }
    },
  };
}

function routeNamed(snapshot: Snapshot, name: string): string | undefined {
  const { method, path } = asObject(snapshot.get(name)?.meta.route);
  return typeof path === 'string' ? `${method} ${path}` : undefined;
}

function inRoute(problem: Problem, route: string): Problem {
  const fix = problem.fix
    .replaceAll("$args['input_schema']['properties']", "$args['args']")
    .replace(/\$args\['output_schema'\](\['properties'\]\['items'\]\['items'\])?/g, '$schema');
  return { ...problem, fix: `${comment(`In ${route}:`)}\n${fix}` };
}

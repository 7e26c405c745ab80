import type { AbilityDefinition } from '../../catalog/ability.js';
import type { Category } from '../../catalog/listing.js';
import type { Pack } from '../../packs/format.js';
import type { OperationRules } from '../../packs/sections/routes.js';
import { asObject, asStrings, type JsonObject } from '../../util/json.js';
import { identifierWords } from '../../util/text.js';
import { isMainField, isMainFilter, mainFirst } from './main-fields.js';
import { groupOf, namesOf, wordingOf } from './names.js';
import { effectOf, type Kind, type Operation, operationsOf, ownArguments, readerOf } from './operations.js';
import { rulesFor } from './packed/rules.js';
import type { PathTemplate } from './pattern.js';
import type { Method, Route } from './rest-index.js';
import { inputSchemaOf, isFreeForm, outputSchemaOf } from './schemas.js';
import { isPlural, plural } from './words.js';

/** A definition's `meta.route`: all that is needed to run it. */
export interface RouteMeta extends PathTemplate {
  readonly namespace: string;
  readonly method: Method;
  readonly kind: Kind;
  /** Routes that WordPress tries first, and that a parameter's value could lead to. */
  readonly preceded_by?: readonly PathTemplate[];
  /** The same path answers GET; with `edit`, in the context that gives fields as they are stored. */
  readonly readable?: 'view' | 'edit';
  /** Arguments that WordPress would set to their defaults if an update left them out. */
  readonly defaulted?: readonly string[];
  /** A pack describes it, and so offers it. */
  readonly offered?: true;
}

export interface Derived {
  readonly abilities: readonly AbilityDefinition[];
  readonly categories: readonly Category[];
}

const FIELDS_IN_SUMMARY = 7;

/** `schemas` are input schemas from config, by ability name. */
export function deriveAbilities(
  routes: readonly Route[],
  schemas: Readonly<Record<string, JsonObject>> = {},
  packs: readonly Pack[] = [],
): Derived {
  const operations = operationsOf(routes);
  const names = namesOf(operations);
  const categories = operations.map((operation) => {
    const { slug, words } = groupOf(operation);
    const { namespace } = operation.route;
    const label = words.length > 0 ? `${capitalise(words.join(' '))} (${namespace})` : namespace;
    return [slug, { slug, label }] as const;
  });
  const abilities = operations.map((operation) => {
    const name = names.get(operation) as string;
    const { operation: rules } = rulesFor(packs, { ...operation.route, method: operation.method });
    return definitionOf(name, operation, routes, schemas[name], rules);
  });
  // As JSON, which is how every other definition arrives: the keywords that were left undefined go.
  return { abilities: JSON.parse(JSON.stringify(abilities)), categories: [...new Map(categories).values()] };
}

function definitionOf(
  name: string,
  operation: Operation,
  routes: readonly Route[],
  schema: JsonObject | undefined,
  rules: OperationRules = {},
): AbilityDefinition {
  const { verb, noun } = wordingOf(operation);
  const { description, keywords, use_when, avoid_when, examples, errors } = rules;
  const effect = rules.effect ?? effectOf(operation);
  const annotations = {
    readonly: effect === 'read',
    destructive: effect === 'destructive',
    idempotent: effect === 'read',
  };
  return {
    name,
    label: capitalise([verb, ...noun].join(' ')),
    description: description ?? describe(operation, schema),
    category: groupOf(operation).slug,
    input_schema: inputSchemaOf(operation, schema, rules),
    output_schema: outputSchemaOf(operation),
    meta: {
      annotations,
      ai: description && { keywords, use_when, avoid_when, examples, errors },
      route: { ...metaOf(operation, routes), offered: description ? true : undefined },
    },
  };
}

function describe(operation: Operation, schema: JsonObject | undefined): string {
  const { route, kind } = operation;
  const { verb, noun } = wordingOf(operation);
  const thing = noun.join(' ') || route.namespace;
  const article = isPlural(noun.at(-1) ?? '') || kind === 'list' ? '' : /^[aeio]/.test(thing) ? 'an ' : 'a ';
  const taken = [...ownArguments(operation), ...Object.keys(asObject(schema?.properties))];
  const written = kind === 'create' || kind === 'update' ? mainFirst(taken) : [];
  const fields = (
    kind === 'list' ? taken.filter(isMainFilter) : written.filter((each, at) => isMainField(each) || at < 3)
  )
    .slice(0, FIELDS_IN_SUMMARY)
    .map((field) => identifierWords(field).join(' '));
  const listed = fields.length > 0 ? ` (${kind === 'list' ? 'by ' : ''}${fields.join(', ')})` : '';
  const mayReset =
    kind === 'update' && !readerOf(route) ? ', and it may reset the fields that are left out' : '';
  const detail =
    !schema && isFreeForm(operation)
      ? `; it declares no arguments, so its input is free-form${mayReset}`
      : listed;
  const does = kind === 'replace' ? 'Replaces all' : capitalise(verb === 'do' ? 'does' : plural(verb));
  return `${does} ${article}${thing}${detail}.`;
}

function metaOf({ route, method, kind, args }: Operation, routes: readonly Route[]): RouteMeta {
  const { namespace, path, parameters } = route;
  const reader = readerOf(route);
  const earlier = routes
    .slice(0, routes.indexOf(route))
    .filter(
      (other) => other.endpoints.some(({ methods }) => methods.includes(method)) && overlaps(other, route),
    )
    .map(({ path, parameters }) => ({ path, parameters }));
  const defaulted = Object.keys(args).filter((name) => (args[name]?.default ?? null) !== null);
  return {
    namespace,
    method,
    path,
    kind,
    parameters,
    preceded_by: earlier.length > 0 ? earlier : undefined,
    readable: reader && (asStrings(reader.args.context?.enum).includes('edit') ? 'edit' : 'view'),
    defaulted: kind === 'update' && defaulted.length > 0 ? defaulted : undefined,
  };
}

/** Whether some path could match both. */
function overlaps(a: Route, b: Route): boolean {
  const [first, second] = [a, b].map(({ path }) => path.toLowerCase().split('/')) as [string[], string[]];
  const fits = (segment: string, at: number) =>
    segment === second[at] || `${segment}${second[at]}`.includes('{');
  return first.length === second.length && first.every(fits);
}

function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

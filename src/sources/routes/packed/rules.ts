import type { Pack } from '../../../packs/format.js';
import type { RecordRules } from '../../../packs/sections/route-records.js';
import type { OperationRules } from '../../../packs/sections/routes.js';
import { withoutVersion } from '../namespaces.js';

/** What the packs say of one method of one route. */
export interface RouteRules {
  readonly operation?: OperationRules | undefined;
  /** Of the item at this path or, for a collection, of its items. */
  readonly record?: RecordRules | undefined;
  readonly amounts?: readonly string[] | undefined;
}

interface Address {
  readonly namespace: string;
  readonly method: string;
  readonly path: string;
}

/** Parameters are matched by their place, since their names differ between versions. */
export const shapeOf = (path: string): string => path.replace(/\{\w+\}/g, '{}');

export const collectionOf = (itemPath: string): string => itemPath.replace(/\/\{\w*\}$/, '');

/** The rules do not depend on a plugin's version, so its guards also hold on one that nobody has checked. */
export function rulesFor(packs: readonly Pack[], { namespace, method, path }: Address): RouteRules {
  const family = withoutVersion(namespace);
  const sections = packs
    .flatMap(({ routes }) => routes ?? [])
    .filter((each) =>
      [each.namespace, ...(each.copies ?? [])].some((name) => withoutVersion(name) === family),
    );
  const own = shapeOf(path.slice(namespace.length + 1));
  const records = sections.flatMap((each) => Object.entries(each.records ?? {}));
  const [alias] = records.findLast(([, { also_at = [] }]) => also_at.map(shapeOf).includes(own)) ?? [];
  const shape = alias ? shapeOf(alias) : own;
  const key = `${method === 'GET' || method === 'DELETE' ? method : 'POST'} ${shape}`;

  const found = sections
    .flatMap((each) => Object.entries(each.operations))
    .filter(([at]) => shapeOf(at) === key);
  const [, record] = records.findLast(([at]) => [at, collectionOf(at)].map(shapeOf).includes(shape)) ?? [];
  if (found.length === 0 && !record) return {};
  // A later pack wins key by key, and can only add guards.
  const operation: OperationRules = Object.assign({}, ...found.map(([, each]) => each), {
    guards: found.flatMap(([, { guards = [] }]) => guards),
  });
  return {
    operation: alias ? { ...operation, description: undefined, keywords: undefined } : operation,
    record,
    amounts: sections.flatMap(({ amounts = [] }) => amounts),
  };
}

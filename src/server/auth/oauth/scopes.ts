import { EFFECTS, type Effect } from '../../../catalog/ability.js';

export const scopeOf = (effect: Effect): string => `abilities:${effect}`;

export const ALL_SCOPES = EFFECTS.map(scopeOf);

/** Each scope includes those below it. Undefined if none is ours. */
export function highestEffectIn(scopes: unknown): Effect | undefined {
  const given = String(scopes).split(' ');
  return EFFECTS.findLast((effect) => given.includes(scopeOf(effect)));
}

export function effectsUpTo(highest: Effect): Effect[] {
  return EFFECTS.slice(0, EFFECTS.indexOf(highest) + 1);
}

/** The profile in a resource such as BASE/mcp/read-only, or '' for none. Undefined if it is not this server's. */
export function profileIn(resource: string, base: string): string | undefined {
  if (!URL.canParse(resource)) return undefined;
  const { origin, pathname } = new URL(resource);
  const { href } = new URL(`${base}/`);
  const path = `${origin}${pathname}`.replace(/\/?$/, '/');
  if (path === href) return '';
  const [whole, profile = ''] =
    (path.startsWith(href) && /^mcp\/(?:([\w.-]+)\/)?$/.exec(path.slice(href.length))) || [];
  return whole && profile;
}

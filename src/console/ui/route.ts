import { useLayoutEffect, useState } from 'preact/hooks';
import { queryOf } from './api.js';

export type Params = Readonly<Partial<Record<string, string>>>;

export interface Route {
  readonly view: string;
  readonly params: Params;
}

function currentRoute(): Route {
  const [, view = '', query] = /^#\/(\w*)\??(.*)$/.exec(location.hash) ?? [];
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** A link to a view. The site, "View as" and the dialect apply to every view, so they go along. */
export function hrefTo(view: string, params: Params = {}): string {
  const { site, profile, dialect } = currentRoute().params;
  const query = queryOf({ site, profile, dialect, ...params });
  return `#/${view}${query && `?${query}`}`;
}

/** A link to the current view, with its other parameters kept. `undefined` removes one. */
export function hrefWith(changes: Params): string {
  const { view, params } = currentRoute();
  return hrefTo(view, { ...params, ...changes });
}

/**
 * Keeps a view's filters in the address, from where they come back as its `params`. They then survive Back, a
 * reload and a copied link. No step is added to the history.
 */
export function setParams(changes: Params): void {
  history.replaceState(history.state, '', hrefWith(changes));
  dispatchEvent(new Event('hashchange'));
}

export const abilityHref = (name: string, tab?: string) => hrefTo('abilities', { name, tab });

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}

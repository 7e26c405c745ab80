import { useEffect, useState } from 'preact/hooks';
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

export function hrefTo(view: string, params: Params = {}): string {
  const query = queryOf(params);
  return `#/${view}${query && `?${query}`}`;
}

export const abilityHref = (name: string, tab?: string) => hrefTo('abilities', { name, tab });

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}

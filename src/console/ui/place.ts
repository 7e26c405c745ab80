import { useEffect, useState } from 'preact/hooks';

/** How long Back waits for a view to load and grow tall enough. */
const RESTORE_WITHIN_MS = 5000;

interface Place {
  scrollY: number;
  readonly values: Map<string, unknown>;
}

const places = new Map<number, Place>();

/** What is remembered for the current step of the browser's history. */
function currentPlace(): Place {
  if (!history.state) history.replaceState(Math.random(), '');
  const place = places.get(history.state) ?? { scrollY: 0, values: new Map() };
  places.set(history.state, place);
  return place;
}

/** State that is the same again after Back. Without a name, it is ordinary state. */
export function useRemembered<T>(name: string | undefined, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(
    () => (name ? (currentPlace().values.get(name) as T | undefined) : undefined) ?? initial,
  );
  const remember = (next: T) => {
    if (name) currentPlace().values.set(name, next);
    setValue(next);
  };
  return [value, remember];
}

/** A view opens at its top, and after Back where it was left. The browser cannot do that, since the view loads later. */
export function useScrollMemory(view: string): void {
  useEffect(() => {
    history.scrollRestoration = 'manual';
    const left = new AbortController();
    const wanted = currentPlace().scrollY;
    let isRestoring = true;
    const growth = new ResizeObserver(() => {
      scrollTo(0, wanted);
      if (scrollY >= wanted - 1) stopRestoring();
    });
    const stopRestoring = () => {
      isRestoring = false;
      growth.disconnect();
    };
    growth.observe(document.querySelector('main') ?? document.body);
    const timer = setTimeout(stopRestoring, RESTORE_WITHIN_MS);
    const { signal } = left;
    for (const type of ['wheel', 'keydown', 'pointerdown']) addEventListener(type, stopRestoring, { signal });
    const save = () => {
      // Once the address names another view, this one shrinks and the page scrolls by itself.
      if (!isRestoring && location.hash.split('?')[0] === path) currentPlace().scrollY = scrollY;
    };
    const [path] = location.hash.split('?');
    for (const type of ['scroll', 'click', 'hashchange']) addEventListener(type, save, { signal });
    return () => {
      left.abort();
      clearTimeout(timer);
      stopRestoring();
    };
  }, [view]);
}

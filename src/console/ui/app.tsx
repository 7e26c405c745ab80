import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { ConsoleContext, useRead } from './data.js';
import { Problem } from './parts/feedback.js';
import { useScrollMemory } from './place.js';
import { useRoute } from './route.js';
import { Sidebar } from './sidebar.js';
import { TopBar } from './top-bar.js';
import { VIEWS } from './views/index.js';

const STATUS_EVERY_MS = 1000;

export function App() {
  const route = useRoute();
  const { site, profile, dialect } = route.params;
  const [actions, setActions] = useState(0);
  const { data: status, failure } = useRead(
    'status',
    { site },
    { everyMs: STATUS_EVERY_MS, version: actions, keepsLast: true },
  );
  const state = useMemo(
    () =>
      status && {
        status,
        viewpoint: { site, profile },
        dialect: status.dialects.find((each) => each === dialect) ?? status.dialect,
        version: `${status.revision} ${actions}`,
        refresh: () => setActions((count) => count + 1),
      },
    [status, site, profile, dialect, actions],
  );
  const view = VIEWS.find(({ id }) => id === route.view) ?? VIEWS[0];
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    document.title = `${view.title} · Abilities console`;
  }, [view]);
  useScrollMemory(view.id);

  if (!state)
    return (
      <main class="gate">
        <Problem failure={failure} />
      </main>
    );
  const { problem, source } = state.status;
  return (
    <ConsoleContext.Provider value={state}>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <Sidebar current={view.id} />
      <div class="frame">
        <TopBar showsProfile={view.followsProfile} />
        <main ref={main} tabIndex={-1}>
          <Problem failure={failure ?? problem} />
          {(source.loaded || !view.needsCatalog) && <view.Component params={route.params} />}
        </main>
      </div>
    </ConsoleContext.Provider>
  );
}

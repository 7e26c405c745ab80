import { useConsole } from './data.js';
import { Icon } from './parts/icon.js';
import { hrefTo } from './route.js';
import { VIEWS } from './views/index.js';

export function Sidebar({ current }: { current: string }) {
  const { status } = useConsole();
  const alerts: Partial<Record<string, number>> = { approvals: status.waiting, health: status.quarantined };
  return (
    <header class="sidebar">
      <div class="brand">
        <img src="icon.svg" alt="" width="24" height="24" />
        Abilities console
      </div>
      <nav aria-label="Views">
        {['Authors', 'Admins'].map((audience) => (
          <div key={audience} class="nav-group">
            <span class="nav-title">{audience}</span>
            {VIEWS.filter((view) => view.audience === audience).map(({ id, title }) => (
              <a key={id} href={hrefTo(id)} aria-current={id === current ? 'page' : undefined}>
                <Icon name={id} />
                {title}
                {alerts[id] ? <span class="count">{alerts[id]}</span> : null}
              </a>
            ))}
          </div>
        ))}
      </nav>
    </header>
  );
}

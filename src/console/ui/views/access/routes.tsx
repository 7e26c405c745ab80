import type { Output } from '../../api.js';
import { Badge } from '../../parts/badges.js';
import { Switch } from '../../parts/controls.js';
import { Icon } from '../../parts/icon.js';
import type { Toggle } from './group.js';

/** The REST namespaces of the site's plugins, whose routes can become abilities. */
export function Routes({ access, onToggle }: { access: Output<'access'>; onToggle: Toggle }) {
  const { namespaces, obstacles } = access;
  if (namespaces.length === 0) return null;
  return (
    <section class="routes">
      <h2>REST routes of plugins</h2>
      <p class="muted">
        The routes of a namespace that is on become abilities, under the same switches and rules.
      </p>
      <div class="panel">
        {namespaces.map(({ name, on, inWpAdmin }) => (
          <div key={name} class="group">
            <div class="switch-row">
              <div>
                <strong>{name}</strong>
              </div>
              {inWpAdmin && (
                <Badge>
                  <Icon name="lock" />
                  On in wp-admin
                </Badge>
              )}
              <Switch
                label={`Routes of ${name}`}
                on={on}
                disabled={inWpAdmin || Boolean(obstacles.routes)}
                onChange={(wanted) => onToggle('routes', name, wanted)}
              />
            </div>
          </div>
        ))}
      </div>
    </section>
  );
}

import { useEffect, useState } from 'preact/hooks';
import type { SwitchKind } from '../../../../settings/switches.js';
import type { SwitchState } from '../../../api/access.js';
import type { Output } from '../../api.js';
import { number, sentence } from '../../format.js';
import { AbilityLink, Badge, EffectBadge } from '../../parts/badges.js';
import { Switch, usePaged } from '../../parts/controls.js';
import { Icon } from '../../parts/icon.js';

type Access = Output<'access'>;

export type Toggle = (kind: SwitchKind, name: string, on: boolean) => Promise<boolean>;

interface Props {
  group: Access['groups'][number];
  members: Access['abilities'];
  opens: boolean;
  obstacles: Access['obstacles'];
  onToggle: Toggle;
}

const MEMBERS_AT_ONCE = 100;
const LOCKS = {
  'wp-admin': 'Locked in wp-admin',
  pattern: 'Excluded by a pattern',
  group: 'Off with its group',
};

export function Group({ group, members, opens, obstacles, onToggle }: Props) {
  const [isOpen, setOpen] = useState(opens);
  useEffect(() => setOpen(opens), [opens]);
  const [shown, more] = usePaged(members, MEMBERS_AT_ONCE);

  const control = (kind: SwitchKind, label: string, { name, on, lock }: SwitchState & { name: string }) => (
    <>
      {lock && (
        <Badge>
          <Icon name="lock" />
          {LOCKS[lock]}
        </Badge>
      )}
      <Switch
        label={label}
        on={on}
        disabled={Boolean(lock || obstacles[kind])}
        onChange={(wanted) => onToggle(kind, name, wanted)}
      />
    </>
  );
  return (
    <div class="group">
      <div class="switch-row">
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name="chevron" />
          <strong>{group.name}</strong>
          <span class="muted clip about">{group.description}</span>
          <span class="muted tally">
            {number(group.visible)} of {number(group.size)} visible
          </span>
        </button>
        {control('group', `Group ${group.name}`, group)}
      </div>
      {isOpen && (
        <ul>
          {shown.map((row) => (
            <li key={row.name} class={row.hidden ? 'switch-row off' : 'switch-row'}>
              <div>
                <AbilityLink name={row.name} /> <EffectBadge effect={row.effect} />
                <p class={row.hidden ? 'reason' : 'muted clip'}>
                  {row.hidden ? sentence(`hidden: ${row.hidden.reason}`) : row.summary}
                </p>
              </div>
              {control('ability', row.name, row)}
            </li>
          ))}
        </ul>
      )}
      {isOpen && more}
    </div>
  );
}

import { useMemo, useState } from 'preact/hooks';
import type { RuleName } from '../../../../policy/decide.js';
import { act, type Output } from '../../api.js';
import { useAction, useConsole, useRead } from '../../data.js';
import { counted, matcher, number } from '../../format.js';
import { SearchBox, usePaged } from '../../parts/controls.js';
import { Empty, Loaded, Notice, Problem } from '../../parts/feedback.js';
import { Page } from '../../parts/layout.js';
import { Group, type Toggle } from './group.js';
import { Routes } from './routes.js';

const GROUPS_AT_ONCE = 50;
/** With this few left by a filter, they are what was looked for. */
const OPEN_UP_TO = 60;

const REASONS: Readonly<Record<RuleName, string>> = {
  excluded: 'Switched off or excluded',
  'switched-off': 'Locked in wp-admin',
  filtered: 'Outside the filters',
  unexposed: 'Not exposed to agents',
  dispatcher: 'Runs other abilities',
  'above-allow': 'Above the allowed effect',
  held: 'Held by the lock file',
  denied: 'Not permitted to this user',
};

export function Access() {
  const { status, viewpoint } = useConsole();
  const reading = useRead('access', viewpoint);
  const profile = status.profiles.find(({ name }) => name === viewpoint.profile);
  const followers = status.isDefaultConfig
    ? 'Agents that were set up with connect or setup follow it at once.'
    : 'Only servers that were started with this file as --config follow it.';
  return (
    <Page
      title="Access"
      lead={`What agents can see and run, and why the rest is hidden. For an agent that has a profile, choose it under "View as". Switches are saved to ${status.configFile}. ${followers}`}
    >
      {profile && (
        <Notice tone="blue">
          <strong>Viewing as {profile.name}.</strong> {profile.description} A switch holds for every profile.
        </Notice>
      )}
      <Loaded reading={reading}>{(access) => <Switchboard access={access} />}</Loaded>
    </Page>
  );
}

function Switchboard({ access }: { access: Output<'access'> }) {
  const { abilities, groups, obstacles, warnings } = access;
  const { viewpoint } = useConsole();
  const [text, setText] = useState('');
  const [chosen, setChosen] = useState<string>();
  const { failure, attempt } = useAction();
  const toggle: Toggle = (kind, name, on) =>
    attempt(() => act('setSwitch', { site: viewpoint.site, kind, name, on }));

  const byState = useMemo(
    () => Map.groupBy(abilities, ({ hidden }): string => hidden?.rule ?? 'visible'),
    [abilities],
  );
  const state = chosen && byState.has(chosen) ? chosen : undefined;
  const matches = matcher(text);
  const matching = (byState.get(state ?? '') ?? abilities).filter((row) => matches(row.name, ...row.groups));
  const listed = groups
    .map((group) => ({ group, members: matching.filter((row) => row.groups.includes(group.name)) }))
    .filter(({ members }) => members.length > 0);
  const [shown, more] = usePaged(listed, GROUPS_AT_ONCE, { rememberAs: 'groups' });
  const isFiltered = matching.length < abilities.length;

  return (
    <>
      {[...new Set(Object.values(obstacles))].map(
        (message) =>
          message && (
            <Notice key={message} tone="blue">
              {message}
            </Notice>
          ),
      )}
      {warnings.length > 0 && (
        <details class="notice amber">
          <summary>
            <strong>{counted(warnings.length, 'warning')}</strong> about the catalogue and your settings
          </summary>
          {warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </details>
      )}
      <div class="chips">
        {Object.entries({ visible: 'Visible', ...REASONS }).map(
          ([key, label]) =>
            byState.has(key) && (
              <button
                key={key}
                type="button"
                aria-pressed={key === state}
                onClick={() => setChosen(key === state ? undefined : key)}
              >
                <span class={key === 'visible' ? 'dot green' : 'dot'} />
                {label} <b>{number(byState.get(key)?.length ?? 0)}</b>
              </button>
            ),
        )}
      </div>
      <SearchBox label="Filter by name or group" value={text} onInput={setText} />
      <div class="panel">
        {shown.map(({ group, members }, at) => (
          <Group
            key={group.name}
            group={group}
            members={members}
            opens={isFiltered && (matching.length <= OPEN_UP_TO || at === 0)}
            obstacles={obstacles}
            onToggle={toggle}
          />
        ))}
        {more}
        {listed.length === 0 && <Empty title="No ability matches" />}
      </div>
      <Routes access={access} onToggle={toggle} />
      <div class="toast">
        <Problem failure={failure} />
      </div>
    </>
  );
}

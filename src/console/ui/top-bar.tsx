import { act, type Output } from './api.js';
import { useAction, useConsole } from './data.js';
import { Select } from './parts/controls.js';
import { Icon } from './parts/icon.js';
import { setParams } from './route.js';

function describe({ kind, name, address, user }: Output<'status'>['source']): [string, string] {
  if (kind === 'plugin') return ['Your plugin', 'in a throwaway WordPress'];
  if (kind === 'snapshot') return [name || 'Snapshot', 'offline'];
  return [name || address, [name && address, user && `as ${user}`].filter(Boolean).join(' ')];
}

export function TopBar({ showsProfile }: { showsProfile: boolean | undefined }) {
  const { status, viewpoint } = useConsole();
  const { source, sites, profiles, problem } = status;
  const { busy, attempt } = useAction();
  const [title, detail] = describe(source);
  return (
    <section class="top-bar" aria-label="Source">
      <div class="source">
        <span class={`dot ${problem ? 'red' : source.kind === 'snapshot' ? '' : 'green'}`} />
        <strong>{title}</strong>
        <span class="muted clip">
          {detail}
          {source.watching && ' · following edits'}
        </span>
      </div>
      {sites.length > 1 && (
        <Select
          label="Site"
          labelled
          value={viewpoint.site ?? sites[0]}
          options={sites}
          onChange={(site) => setParams({ site })}
        />
      )}
      {showsProfile && (
        <Select
          label="View as"
          labelled
          value={viewpoint.profile}
          any="Your settings"
          options={profiles.map(({ name }) => name)}
          onChange={(profile) => setParams({ profile })}
        />
      )}
      <button
        type="button"
        class="button square"
        aria-label="Read the source again"
        title="Read the source again"
        aria-busy={busy}
        onClick={() => attempt(() => act('reload', {}))}
      >
        <Icon name="reload" />
      </button>
    </section>
  );
}

import { useMemo } from 'preact/hooks';
import { useConsole, useRead } from '../../data.js';
import { Empty, Loaded } from '../../parts/feedback.js';
import type { Params } from '../../route.js';
import { Detail } from './detail.js';
import { AbilityList, type Row } from './list.js';

export function Abilities({ params: { name, tab } }: { params: Params }) {
  const { viewpoint } = useConsole();
  const listing = useRead('abilities', viewpoint);
  // Lint is the slower of the two, and would hold the list up.
  return (
    <Loaded reading={listing}>{({ abilities }) => <Browser rows={abilities} name={name} tab={tab} />}</Loaded>
  );
}

function Browser({ rows, name, tab }: { rows: readonly Row[]; name?: string; tab?: string }) {
  const { viewpoint } = useConsole();
  const { data: report } = useRead('findings', { site: viewpoint.site });
  const findings = useMemo(() => Map.groupBy(report?.findings ?? [], ({ ability }) => ability), [report]);
  return (
    <div class={name ? 'browser open' : 'browser'}>
      <AbilityList rows={rows} findings={findings} selected={name} tab={tab} />
      <div class="detail">
        {name ? (
          <Detail key={name} name={name} tab={tab} findings={findings.get(name) ?? []} />
        ) : (
          <Empty title="Choose an ability">
            See what an agent reads of it, compare its schemas, or run it.
          </Empty>
        )}
      </div>
    </div>
  );
}

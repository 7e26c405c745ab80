import { useMemo } from 'preact/hooks';
import { useConsole, useRead } from '../../data.js';
import { Empty, Loaded } from '../../parts/feedback.js';
import type { Params } from '../../route.js';
import { Detail } from './detail.js';
import { AbilityList, type Row } from './list.js';

export function Abilities({ params }: { params: Params }) {
  const { viewpoint } = useConsole();
  const listing = useRead('abilities', viewpoint);

  return <Loaded reading={listing}>{({ abilities }) => <Browser rows={abilities} params={params} />}</Loaded>;
}

/** Findings are asked for once the list is there, since lint is much the slower. */
function Browser({ rows, params }: { rows: readonly Row[]; params: Params }) {
  const { name, tab } = params;
  const { viewpoint } = useConsole();
  const { data: report } = useRead('findings', { site: viewpoint.site });
  const findings = useMemo(() => Map.groupBy(report?.findings ?? [], ({ ability }) => ability), [report]);
  // A narrow screen shows only the list until an ability is chosen.
  const selected = name ?? rows[0]?.name;
  return (
    <div class={name ? 'browser open' : 'browser'}>
      <AbilityList rows={rows} findings={findings} selected={selected} filters={params} />
      <div class="detail">
        {selected ? (
          <Detail
            key={`${name} ${selected}`}
            name={selected}
            tab={tab}
            findings={report && (findings.get(selected) ?? [])}
          />
        ) : (
          <Empty title="This source has no abilities" />
        )}
      </div>
    </div>
  );
}

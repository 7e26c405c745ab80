import type { Sample } from '../../../../calls/health/ability-health.js';
import { counted, duration, moment } from '../../format.js';
import type { Tone } from '../../parts/badges.js';

const KINDS: Readonly<Record<Sample['kind'], Tone>> = {
  ok: 'green',
  invalid: 'blue',
  refused: 'grey',
  error: 'amber',
  timeout: 'violet',
  crash: 'red',
};

const COLUMNS = 48;
const SHORTEST_SPAN_MS = COLUMNS * 1000;
const RECENT_CALLS = 40;

export function Legend() {
  return Object.entries(KINDS).map(([kind, tone]) => (
    <span key={kind} class={`key-mark ${tone}`}>
      {kind}
    </span>
  ));
}

/** Calls over time, stacked by how they ended. */
export function Timeline({ samples }: { samples: readonly Sample[] }) {
  const end = samples.reduce((latest, { time }) => Math.max(latest, time), 0);
  const start = samples.reduce((earliest, { time }) => Math.min(earliest, time), end - SHORTEST_SPAN_MS);
  const step = (end - start + 1) / COLUMNS;
  const columns = Map.groupBy(samples, ({ time }) => Math.floor((time - start) / step));
  const tallest = Math.max(...[...columns.values()].map(({ length }) => length));
  const label = `${counted(samples.length, 'call')} from ${moment(start)} to ${moment(end)}`;
  return (
    <div class="timeline" role="img" aria-label={label}>
      <span class="muted">{counted(tallest, 'call')}</span>
      <div class="columns">
        {Array.from({ length: COLUMNS }, (_, at) => {
          const kinds = Map.groupBy(columns.get(at) ?? [], ({ kind }): string => kind);
          const counts = [...kinds].map(([kind, { length }]) => `${length} ${kind}`).join(', ');
          return (
            <div key={at} title={`${moment(start + at * step)}: ${counts || 'no calls'}`}>
              {Object.entries(KINDS).map(([kind, tone]) => (
                <span
                  key={kind}
                  class={tone}
                  style={{ '--share': (kinds.get(kind)?.length ?? 0) / tallest }}
                />
              ))}
            </div>
          );
        })}
      </div>
      <div class="spread muted">
        <span>{moment(start)}</span>
        <span>{moment(end)}</span>
      </div>
    </div>
  );
}

/** One bar for each of the last calls: as tall as it was slow, and coloured by how it ended. */
export function RecentCalls({ samples }: { samples: readonly Sample[] }) {
  const recent = samples.slice(-RECENT_CALLS);
  const slowest = Math.max(1, ...recent.map(({ ms = 0 }) => ms));
  const succeeded = recent.filter(({ kind }) => kind === 'ok').length;
  return (
    <div class="recent" role="img" aria-label={`${succeeded} of the last ${recent.length} succeeded`}>
      {recent.map(({ kind, ms, time }, at) => (
        <span
          key={at}
          class={KINDS[kind]}
          title={`${moment(time)}: ${kind}, ${duration(ms)}`}
          style={{ '--share': (ms ?? 0) / slowest }}
        />
      ))}
    </div>
  );
}

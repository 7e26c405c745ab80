import { revealHidden } from '../../../../util/text.js';
import { act, type Output } from '../../api.js';
import { useAction, useRead } from '../../data.js';
import { duration, number, percent } from '../../format.js';
import { Badge } from '../../parts/badges.js';
import { usePaged } from '../../parts/controls.js';
import { Empty, Loaded, Notice, Problem } from '../../parts/feedback.js';
import { Figures, Page, Panel, Table } from '../../parts/layout.js';
import { hrefTo } from '../../route.js';
import { Legend, RecentCalls, Timeline } from './charts.js';

type Report = Output<'health'>['abilities'][number];

const EVERY_MS = 2000;
const ROWS_AT_ONCE = 50;
const COLUMNS = [
  'Ability',
  'Recent calls',
  '>Calls',
  '>p50',
  '>p95',
  '>Errors',
  '>Timeouts',
  '>Invalid',
  '>Refused',
];

const trouble = (report: Report) => (report.quarantined ? 2 : report.error_rate + report.timeout_rate);

export function Health() {
  const reading = useRead('health', {}, { everyMs: EVERY_MS });
  return (
    <Page
      title="Health"
      lead="The last 100 calls of each ability. Three crashes or timeouts in a row put it in quarantine."
    >
      <Loaded reading={reading}>
        {({ abilities, degraded }) => (
          <>
            {degraded.map((site) => (
              <Notice key={site}>
                <strong>{site} is failing.</strong> It is read-only until a read succeeds.
              </Notice>
            ))}
            <Reports reports={abilities.filter(({ calls }) => calls > 0)} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Reports({ reports }: { reports: readonly Report[] }) {
  const worstFirst = reports.toSorted((a, b) => trouble(b) - trouble(a) || b.calls - a.calls);
  const [shown, more] = usePaged(worstFirst, ROWS_AT_ONCE, { rememberAs: 'health' });
  const { failure, attempt } = useAction();
  if (reports.length === 0)
    return (
      <div class="panel">
        <Empty title="No call has been made yet">Timings and failures show here once an ability runs.</Empty>
      </div>
    );
  const samples = reports.flatMap((report) => report.samples);
  const times = samples.flatMap(({ ms }) => ms ?? []).sort((a, b) => a - b);
  const quarantined = reports.filter((report) => report.quarantined).length;
  const hasSites = reports.some(({ site }) => site !== reports[0]?.site);
  return (
    <>
      <Figures
        figures={[
          { label: 'Calls', value: number(samples.length) },
          {
            label: 'Succeeded',
            value: percent(samples.filter(({ kind }) => kind === 'ok').length / samples.length),
          },
          { label: 'Median time', value: duration(times[Math.ceil(times.length / 2) - 1]) },
          { label: 'In quarantine', value: number(quarantined), tone: quarantined > 0 ? 'red' : undefined },
        ]}
      />
      <Panel title="Calls over time" aside={<Legend />}>
        <Timeline samples={samples} />
      </Panel>
      <div class="panel">
        <Table columns={COLUMNS}>
          {shown.map((report) => (
            <Row
              key={`${report.site} ${report.ability}`}
              report={report}
              namesSite={hasSites}
              onRelease={() => attempt(() => act('release', { site: report.site, ability: report.ability }))}
            />
          ))}
        </Table>
        {more}
      </div>
      <div class="toast">
        <Problem failure={failure} />
      </div>
    </>
  );
}

function Row({ report, namesSite, onRelease }: { report: Report; namesSite: boolean; onRelease(): void }) {
  const { ability, error_rate, timeout_rate, invalid_rate, refused_rate } = report;
  const rates = { errors: error_rate, timeouts: timeout_rate, invalid: invalid_rate, refused: refused_rate };
  return (
    <tr>
      <td class="wide">
        <div class="buttons">
          <a class="name" href={hrefTo('audit', { ability })}>
            {ability}
          </a>
          {report.quarantined && (
            <>
              <Badge tone="red">quarantined</Badge>
              <button
                type="button"
                class="button small"
                aria-label={`Release ${ability}`}
                onClick={onRelease}
              >
                Release
              </button>
            </>
          )}
        </div>
        {report.last_failure && <p class="muted">Last failure: {revealHidden(report.last_failure)}</p>}
        {namesSite && <p class="muted">{report.site}</p>}
      </td>
      <td>
        <RecentCalls samples={report.samples} />
      </td>
      <td class="numeric" data-label="calls">
        {report.calls}
      </td>
      <td class="numeric" data-label="p50">
        {duration(report.p50_ms)}
      </td>
      <td class="numeric" data-label="p95">
        {duration(report.p95_ms)}
      </td>
      {Object.entries(rates).map(([label, rate]) => (
        <td key={label} data-label={label} class={rate > 0 ? 'numeric total' : 'numeric muted minor'}>
          {percent(rate)}
        </td>
      ))}
    </tr>
  );
}

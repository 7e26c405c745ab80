import { useMemo, useState } from 'preact/hooks';
import type { AuditRecord } from '../../../calls/audit/record.js';
import { describeTargets } from '../../../calls/audit/targets.js';
import { EFFECTS } from '../../../catalog/ability.js';
import { revealHidden } from '../../../util/text.js';
import { type Input, read } from '../api.js';
import { useAction, useRead } from '../data.js';
import { duration, moment, number } from '../format.js';
import { AbilityLink, Badge, EffectBadge, type Tone } from '../parts/badges.js';
import { SearchBox, Select } from '../parts/controls.js';
import { Empty, Loaded, Problem } from '../parts/feedback.js';
import { Icon } from '../parts/icon.js';
import { Json } from '../parts/json.js';
import { Page, Table } from '../parts/layout.js';
import { useRemembered } from '../place.js';
import { hrefTo, type Params, setParams } from '../route.js';

const EVERY_MS = 1000;
const TYPING_PAUSE_MS = 150;
const RECORDS_AT_ONCE = 100;
const COLUMNS = ['Time', 'Ability', 'Caller', 'Decision', 'Outcome', '>Duration'];
const KINDS = [['changes', 'All changes'] as const, ...EFFECTS];
const OUTCOMES = [
  'ok',
  'error',
  'refused',
  'waiting',
  'unknown',
  ['decided', 'decided by a person'] as const,
];
const HOURS: Partial<Record<string, number>> = {
  'Last hour': 1,
  'Last day': 24,
  'Last week': 168,
  'Last 30 days': 720,
};
const SPANS = ['Today', ...Object.keys(HOURS)];

/** A plain word is looked for anywhere in a name. A wildcard or a /regex/ goes as it is. */
const asPattern = (text = '') => (text.trim() && !/^\/|\*/.test(text) ? `*${text.trim()}*` : text);

function startOf(span: string | undefined): number | undefined {
  const hours = HOURS[span ?? ''];
  return span === 'Today' ? new Date().setHours(0, 0, 0, 0) : hours && Date.now() - hours * 3_600_000;
}

export function Audit({ params }: { params: Params }) {
  const { ability = '', user = '', target = '', effect, outcome, span } = params;
  const set = (name: string) => (value: string | undefined) => setParams({ [name]: value || undefined });
  const [limit, setLimit] = useRemembered('records', RECORDS_AT_ONCE);
  const since = useMemo(() => startOf(span), [span]);
  const kind = {
    effect: EFFECTS.find((each) => each === effect),
    changes: effect === 'changes' || undefined,
  };
  const filter = { ability: asPattern(ability), user: asPattern(user), target, ...kind, outcome, since };
  const reading = useRead(
    'audit',
    { ...filter, limit },
    { everyMs: EVERY_MS, delayMs: TYPING_PAUSE_MS, keepsLast: true },
  );
  const { failure, attempt } = useAction();
  const exporting = (
    <button type="button" class="button" onClick={() => attempt(() => download(filter))}>
      Export CSV
    </button>
  );
  return (
    <Page
      title="Audit log"
      lead="Every call and every decision of a person, newest first, from each server that shares this state."
      actions={exporting}
    >
      <div class="toolbar">
        <SearchBox label="Ability" value={ability} onInput={set('ability')} />
        <input
          aria-label="Target"
          placeholder="Target"
          size={12}
          value={target}
          onInput={(event) => set('target')(event.currentTarget.value)}
        />
        <input
          aria-label="User"
          placeholder="User"
          size={10}
          value={user}
          onInput={(event) => set('user')(event.currentTarget.value)}
        />
        <Select label="Effect" any="Any effect" value={effect} options={KINDS} onChange={set('effect')} />
        <Select
          label="Outcome"
          any="Any outcome"
          value={outcome}
          options={OUTCOMES}
          onChange={set('outcome')}
        />
        <Select label="Time" any="Any time" value={span} options={SPANS} onChange={set('span')} />
      </div>
      <Problem failure={failure} />
      <Loaded reading={reading}>
        {({ records, more, most }) => (
          <div class="panel">
            {records.length === 0 ? (
              <Empty
                title={Object.values(filter).some(Boolean) ? 'No call matches' : 'No call has been made yet'}
              />
            ) : (
              <Table columns={COLUMNS}>
                {records.map((record) => (
                  <Entry key={record.id} record={record} />
                ))}
              </Table>
            )}
            {more && (
              <button
                type="button"
                class="more"
                disabled={limit >= most}
                onClick={() => setLimit(Math.min(limit * 2, most))}
              >
                {limit < most
                  ? 'Show older calls'
                  : `These are the last ${number(most)}. The export has them all.`}
              </button>
            )}
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function toneOf({ outcome, decision }: AuditRecord): Tone {
  if (outcome === 'ok') return 'green';
  return decision === 'refused' || decision === 'waiting' || outcome === 'unknown' ? 'amber' : 'red';
}

function Entry({ record }: { record: AuditRecord }) {
  const [isOpen, setOpen] = useState(false);
  const { time, ability, effect, user, client, decision, outcome, duration_ms, targets, change, action } =
    record;
  const what = [action, describeTargets(targets)].filter(Boolean).join(': ');
  return (
    <>
      <tr>
        <td>
          <button type="button" class="opener" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            <Icon name="chevron" />
            {moment(time)}
          </button>
        </td>
        <td class="wide">
          {ability && <AbilityLink name={ability} />} <EffectBadge effect={effect} />
          <p class="muted">
            {revealHidden(what)} {change && <a href={hrefTo('changes', { q: change })}>See the change</a>}
          </p>
        </td>
        <td class="caller" title={record.site}>
          {user && `${revealHidden(user)} `}
          <span class="muted">{revealHidden(client)}</span>
        </td>
        <td>{decision}</td>
        <td>
          <Badge tone={toneOf(record)}>{revealHidden(outcome)}</Badge>
        </td>
        <td class="numeric">{duration(duration_ms)}</td>
      </tr>
      {isOpen && (
        <tr class="opened">
          <td colSpan={COLUMNS.length}>
            <Json value={record} />
          </td>
        </tr>
      )}
    </>
  );
}

async function download(filter: Input<'auditCsv'>): Promise<void> {
  const { csv } = await read('auditCsv', filter);
  const href = URL.createObjectURL(new Blob([csv], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: 'audit.csv' }).click();
  URL.revokeObjectURL(href);
}

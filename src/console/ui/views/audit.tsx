import { useState } from 'preact/hooks';
import type { AuditRecord } from '../../../calls/audit/record.js';
import { EFFECTS, type Effect } from '../../../catalog/ability.js';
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
import type { Params } from '../route.js';

const EVERY_MS = 1000;
const TYPING_PAUSE_MS = 150;
const RECORDS_AT_ONCE = 100;
const COLUMNS = ['Time', 'Ability', 'Caller', 'Decision', 'Outcome', '>Duration'];
const OUTCOMES = ['ok', 'error', 'refused', 'unknown'];
const HOURS = { 'Last hour': 1, 'Last day': 24, 'Last week': 168, 'Last 30 days': 720 };

type Span = keyof typeof HOURS;

/** A plain word is looked for anywhere in a name. A wildcard or a /regex/ goes as it is. */
const asPattern = (text: string) => (text && !/^\/|\*/.test(text) ? `*${text}*` : text);

export function Audit({ params }: { params: Params }) {
  const [ability, setAbility] = useState(params.ability ?? '');
  const [user, setUser] = useState('');
  const [effect, setEffect] = useState<Effect>();
  const [outcome, setOutcome] = useState<string>();
  const [span, setSpan] = useState<{ name: Span; since: number }>();
  const [limit, setLimit] = useState(RECORDS_AT_ONCE);
  const filter = { ability: asPattern(ability.trim()), user, effect, outcome, since: span?.since };
  const reading = useRead('audit', { ...filter, limit }, { everyMs: EVERY_MS, delayMs: TYPING_PAUSE_MS });
  const { failure, attempt } = useAction();
  const exporting = (
    <button type="button" class="button" onClick={() => attempt(() => download(filter))}>
      Export CSV
    </button>
  );
  return (
    <Page
      title="Audit log"
      lead="Every call, newest first, from each server that shares this state."
      actions={exporting}
    >
      <div class="toolbar">
        <SearchBox label="Ability" value={ability} onInput={setAbility} />
        <input
          aria-label="User"
          placeholder="User"
          size={10}
          value={user}
          onInput={(event) => setUser(event.currentTarget.value)}
        />
        <Select label="Effect" any="Any effect" value={effect} options={EFFECTS} onChange={setEffect} />
        <Select label="Outcome" any="Any outcome" value={outcome} options={OUTCOMES} onChange={setOutcome} />
        <Select
          label="Time"
          any="Any time"
          value={span?.name}
          options={Object.keys(HOURS) as Span[]}
          onChange={(name) => setSpan(name && { name, since: Date.now() - HOURS[name] * 3_600_000 })}
        />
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
  return decision === 'refused' || outcome === 'unknown' ? 'amber' : 'red';
}

function Entry({ record }: { record: AuditRecord }) {
  const [isOpen, setOpen] = useState(false);
  const { time, ability, effect, user, client, decision, outcome, duration_ms } = record;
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
          <AbilityLink name={ability} /> <EffectBadge effect={effect} />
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

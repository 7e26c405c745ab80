import { useMemo } from 'preact/hooks';
import type { Finding } from '../../../../authoring/lint/model.js';
import { EFFECTS } from '../../../../catalog/ability.js';
import type { Output } from '../../api.js';
import { counted, matcher, number } from '../../format.js';
import { Badge, EffectBadge, SEVERITY_TONES } from '../../parts/badges.js';
import { SearchBox, Select, usePaged } from '../../parts/controls.js';
import { Empty } from '../../parts/feedback.js';
import { reveal } from '../../parts/layout.js';
import { hrefWith, type Params, setParams } from '../../route.js';

export type Row = Output<'abilities'>['abilities'][number];

interface Props {
  rows: readonly Row[];
  findings: ReadonlyMap<string, readonly Finding[]>;
  selected: string | undefined;
  filters: Params;
}

const ROWS_AT_ONCE = 100;
const STATES = ['visible', 'hidden', 'with findings'];

const distinct = (values: readonly string[]) => [...new Set(values)].sort();

export function AbilityList({ rows, findings, selected, filters }: Props) {
  const { text = '', plugin, group, effect, state } = filters;
  const plugins = useMemo(() => distinct(rows.map(({ plugin }) => plugin)), [rows]);
  const groups = useMemo(() => distinct(rows.flatMap((row) => row.groups)), [rows]);
  const matching = useMemo(() => {
    const matches = matcher(text);
    const isIn = ({ name, hidden }: Row) =>
      state === 'with findings' ? findings.has(name) : state === (hidden ? 'hidden' : 'visible');
    return rows.filter(
      (row) =>
        (!plugin || row.plugin === plugin) &&
        (!group || row.groups.includes(group)) &&
        (!effect || row.effect === effect) &&
        (!state || isIn(row)) &&
        matches(row.name, row.summary),
    );
  }, [rows, findings, text, plugin, group, effect, state]);
  const position = matching.findIndex(({ name }) => name === selected);
  const [shown, more] = usePaged(matching, ROWS_AT_ONCE, { atLeast: position + 1, rememberAs: 'abilities' });
  const tabStop = shown[position] ?? shown[0];
  const filter = (key: string, label: string, options: readonly string[]) => (
    <Select
      label={label}
      any={`Any ${key}`}
      value={filters[key]}
      options={options}
      onChange={(value) => setParams({ [key]: value })}
    />
  );

  return (
    <section class="list" aria-label="Abilities">
      <div class="list-head">
        <div class="spread">
          <h1>Abilities</h1>
          <span class="muted" role="status">
            {matching.length < rows.length && `${number(matching.length)} of `}
            {number(rows.length)}
          </span>
        </div>
        <SearchBox label="Filter abilities" value={text} onInput={(typed) => setParams({ text: typed })} />
        <div class="list-filters">
          {filter('plugin', 'Plugin', plugins)}
          {filter('group', 'Group', groups)}
          {filter('effect', 'Effect', EFFECTS)}
          {filter('state', 'State', STATES)}
        </div>
      </div>
      <div class="list-rows">
        {shown.map((row) => (
          <a
            key={row.name}
            href={hrefWith({ name: row.name })}
            aria-current={row.name === selected || undefined}
            ref={row.name === selected ? reveal : undefined}
            tabIndex={row === tabStop ? 0 : -1}
            onKeyDown={moveByArrow}
          >
            <span class="spread">
              <span class={row.hidden ? 'name clip muted' : 'name clip'}>{row.name}</span>
              <FindingMark findings={findings.get(row.name)} />
              {row.hidden ? <Badge>hidden</Badge> : <EffectBadge effect={row.effect} />}
            </span>
            <span class="muted clip">{row.summary || 'No description'}</span>
          </a>
        ))}
        {more}
        {matching.length === 0 && <Empty title="No ability matches" />}
      </div>
    </section>
  );
}

/** Findings come with the gravest first. Notes alone earn no mark. */
function FindingMark({ findings = [] }: { findings: readonly Finding[] | undefined }) {
  const [gravest] = findings;
  if (!gravest || gravest.severity === 'note') return null;
  const label = counted(findings.length, 'lint finding');
  return (
    <span class={`dot ${SEVERITY_TONES[gravest.severity]}`} role="img" aria-label={label} title={label} />
  );
}

/** The list is one stop for Tab, and the arrow keys move within it. */
function moveByArrow(event: KeyboardEvent): void {
  const { nextElementSibling, previousElementSibling } = event.currentTarget as HTMLElement;
  const target = { ArrowDown: nextElementSibling, ArrowUp: previousElementSibling }[event.key];
  if (!(target instanceof HTMLElement)) return;
  event.preventDefault();
  target.focus();
}

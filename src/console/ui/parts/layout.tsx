import type { ComponentChildren } from 'preact';
import type { Tone } from './badges.js';

interface PageProps {
  title: string;
  lead: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, lead, actions, children }: PageProps) {
  return (
    <div class="page">
      <div class="page-head">
        <div>
          <h1>{title}</h1>
          <p class="muted">{lead}</p>
        </div>
        {actions}
      </div>
      {children}
    </div>
  );
}

interface PanelProps {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, aside, children }: PanelProps) {
  return (
    <section class="panel" aria-label={title}>
      <div class="panel-head">
        <h2>{title}</h2>
        {aside && <div class="panel-aside">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

export interface Figure {
  readonly label: string;
  readonly value: string;
  readonly note?: string;
  readonly tone?: Tone | undefined;
}

export function Figures({ figures }: { figures: readonly Figure[] }) {
  return (
    <dl class="figures">
      {figures.map(({ label, value, note, tone = '' }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            <strong class={tone}>{value}</strong> {note}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Facts that have no value are left out. */
export function Facts({ facts }: { facts: Readonly<Record<string, ComponentChildren>> }) {
  return (
    <dl class="facts">
      {Object.entries(facts).map(([label, value]) =>
        value ? (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ) : null,
      )}
    </dl>
  );
}

interface TableProps {
  /** A heading that starts with `>` stands over numbers, and is set to the right. */
  columns: readonly string[];
  children: ComponentChildren;
}

export function Table({ columns, children }: TableProps) {
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col" class={column.startsWith('>') ? 'numeric' : undefined}>
                {column.replace(/^>/, '')}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

/** As a `ref`, it scrolls the element into sight when it appears. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

import { useMemo } from 'preact/hooks';
import type { Output } from '../../api.js';
import { useConsole, useRead } from '../../data.js';
import { counted, number, percent } from '../../format.js';
import { Select, usePaged } from '../../parts/controls.js';
import { Empty, Loaded, Notice } from '../../parts/feedback.js';
import { Figures, Page, Panel, Table } from '../../parts/layout.js';
import { abilityHref, hrefTo, type Params, setParams } from '../../route.js';
import { type CostNode, costTree } from './tree.js';
import { hueOf, Treemap } from './treemap.js';

const LEVEL_TITLES = ['Plugin', 'Group', 'Ability'];
const ROWS_AT_ONCE = 50;
const COSTLIEST_AT_ONCE = 20;

const total = (parts: readonly { tokens: number }[]) => parts.reduce((sum, { tokens }) => sum + tokens, 0);

export function Cost({ params }: { params: Params }) {
  const { status, viewpoint, dialect } = useConsole();
  const reading = useRead('costs', { ...viewpoint, dialect });
  const dialects = (
    <Select
      label="Dialect"
      labelled
      value={dialect}
      options={status.dialects}
      onChange={(chosen) => setParams({ dialect: chosen })}
    />
  );
  return (
    <Page
      title="Token cost"
      lead="What each visible ability costs as a tool of its own, in o200k tokens."
      actions={dialects}
    >
      <Loaded reading={reading} waiting="Counting tokens…">
        {(costs) => <Breakdown costs={costs} params={params} />}
      </Loaded>
    </Page>
  );
}

function Breakdown({ costs, params: { plugin, group } }: { costs: Output<'costs'>; params: Params }) {
  const { abilities, connectTokens, leftOut } = costs;
  const depth = plugin ? (group ? 2 : 1) : 0;
  const inLevel = useMemo(
    () => abilities.filter((each) => !plugin || (each.plugin === plugin && (!group || each.group === group))),
    [abilities, plugin, group],
  );
  const nodes = useMemo(() => costTree(inLevel, depth), [inLevel, depth]);
  const median = abilities.map(({ tokens }) => tokens).sort((a, b) => a - b)[abilities.length >> 1] ?? 0;
  return (
    <>
      <Figures
        figures={[
          {
            label: `${counted(abilities.length, 'ability', 'abilities')} as tools`,
            value: number(total(abilities)),
            note: 'tokens',
          },
          {
            label: 'The search surface',
            value: number(connectTokens),
            note: 'tokens',
            tone: 'green',
          },
          { label: 'The median ability', value: number(median), note: 'tokens' },
        ]}
      />
      {leftOut > 0 && <Notice>This dialect cannot hold {counted(leftOut, 'ability', 'abilities')}.</Notice>}
      <div class="panel">
        <nav class="panel-head crumbs" aria-label="Level">
          <a href={hrefTo('cost')}>All plugins</a>
          {plugin && <a href={hrefTo('cost', { plugin })}>{plugin}</a>}
          {plugin && group && <a href={hrefTo('cost', { plugin, group })}>{group}</a>}
        </nav>
        {nodes.length > 0 ? (
          <>
            <Treemap nodes={nodes} />
            <Shares title={LEVEL_TITLES[depth] ?? ''} nodes={nodes} />
          </>
        ) : (
          <Empty title="No ability is visible here" />
        )}
      </div>
      {depth < 2 && inLevel.length > 0 && <Costliest abilities={inLevel} />}
    </>
  );
}

function Costliest({ abilities }: { abilities: Output<'costs'>['abilities'] }) {
  const [shown, more] = usePaged(
    abilities.toSorted((a, b) => b.tokens - a.tokens),
    COSTLIEST_AT_ONCE,
  );
  return (
    <Panel title="Costliest abilities">
      <Table columns={['Ability', 'Plugin', '>Tokens']}>
        {shown.map(({ name, plugin, tokens }) => (
          <tr key={name}>
            <td class="wide">
              <a class="name" href={abilityHref(name, 'schema')}>
                {name}
              </a>
            </td>
            <td class="muted">{plugin}</td>
            <td class="numeric" data-label="tokens">
              {number(tokens)}
            </td>
          </tr>
        ))}
      </Table>
      {more}
    </Panel>
  );
}

function Shares({ title, nodes }: { title: string; nodes: readonly CostNode[] }) {
  const [shown, more] = usePaged(nodes, ROWS_AT_ONCE);
  const all = total(nodes);
  return (
    <>
      <Table columns={[title, '>Abilities', '>Tokens', '>Share']}>
        {shown.map(({ name, href, abilities, tokens }, rank) => (
          <tr key={href}>
            <td class="wide">
              <span class="swatch" style={{ '--hue': hueOf(rank) }} />
              <a class="name" href={href}>
                {name}
              </a>
            </td>
            <td class="numeric" data-label="abilities">
              {number(abilities)}
            </td>
            <td class="numeric" data-label="tokens">
              {number(tokens)}
            </td>
            <td class="numeric" data-label="share">
              {percent(tokens / all)}
            </td>
          </tr>
        ))}
      </Table>
      {more}
    </>
  );
}

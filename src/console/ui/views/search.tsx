import { EFFECTS } from '../../../catalog/ability.js';
import type { Input, Output } from '../api.js';
import { useConsole, useRead } from '../data.js';
import { AbilityLink, Badge, EffectBadge } from '../parts/badges.js';
import { SearchBox, Select, usePaged } from '../parts/controls.js';
import { Empty, Loaded, Notice } from '../parts/feedback.js';
import { Json } from '../parts/json.js';
import { Facts, Page, Table } from '../parts/layout.js';
import { hrefWith, type Params, setParams } from '../route.js';
import { Legend, stageTitle } from './search-legend.js';

type Evidence = NonNullable<Output<'search'>['evidence']>;

const TYPING_PAUSE_MS = 150;
const CANDIDATES_AT_ONCE = 10;

export function Search({ params }: { params: Params }) {
  const { viewpoint } = useConsole();
  const { query = '' } = params;
  const effect = EFFECTS.find((each) => each === params.effect);
  return (
    <Page title="Search" lead="Ask as an agent would, and see what each stage adds to a score.">
      <div class="toolbar large">
        <SearchBox
          label="Task"
          placeholder="A task in plain words"
          value={query}
          onInput={(typed) => setParams({ query: typed })}
        />
        <Select
          label="Effect"
          any="Any effect"
          value={effect}
          options={EFFECTS}
          onChange={(chosen) => setParams({ effect: chosen })}
        />
      </div>
      {query.trim() ? <Results request={{ ...viewpoint, query, effect }} /> : <Suggestions />}
    </Page>
  );
}

function Results({ request }: { request: Input<'search'> }) {
  const reading = useRead('search', request, { delayMs: TYPING_PAUSE_MS, keepsLast: true });
  return (
    <Loaded reading={reading} waiting="Searching…">
      {({ noMatch, notes, evidence, answer }) => (
        <>
          {noMatch && (
            <Notice>
              <strong>No match.</strong> An agent is told that nothing here seems to do that.
            </Notice>
          )}
          {notes.map((note) => (
            <Notice key={note} tone="blue">
              {note}
            </Notice>
          ))}
          {evidence && <Reading evidence={evidence} />}
          {evidence && evidence.candidates.length > 0 && <Candidates candidates={evidence.candidates} />}
          <details class="panel">
            <summary class="panel-head">
              <h2>What an agent reads</h2>
              <span class="panel-aside">search_abilities</span>
            </summary>
            <Json value={answer} />
          </details>
        </>
      )}
    </Loaded>
  );
}

/** How the query was understood. */
function Reading({ evidence: { terms, intent, routing, confidence } }: { evidence: Evidence }) {
  const words = terms.map(({ word, alternatives }) => (
    <span key={word} class="term">
      <Badge tone="blue">{word}</Badge>{' '}
      <span class="muted">{alternatives.filter((term) => term !== word).join(', ')}</span>
    </span>
  ));
  return (
    <Facts
      facts={{
        Words: words.length > 0 && words,
        'Asks for': intent,
        'Routed to': routing.narrowed && routing.groups.join(', '),
        Confidence: (
          <>
            {confidence.toFixed(2)} <span class="muted">(under 0 is no match)</span>
          </>
        ),
      }}
    />
  );
}

function Candidates({ candidates }: { candidates: Evidence['candidates'] }) {
  const [shown, more] = usePaged(candidates, CANDIDATES_AT_ONCE);
  const stages = [...new Set(shown.flatMap((candidate) => Object.keys(candidate.stages)))];
  const largest = Math.max(...candidates.map(({ score }) => Math.abs(score)), Number.EPSILON);
  return (
    <>
      <div class="panel">
        <Table columns={['>#', 'Ability', '>Score']}>
          {shown.map(({ name, effect, summary, score, stages: scores, why }, at) => (
            <tr key={name}>
              <td class="numeric muted minor">{at + 1}</td>
              <td class="wide">
                <AbilityLink name={name} /> <EffectBadge effect={effect} />
                <p class="summary">{summary}</p>
                <p class="stages">
                  {Object.entries(scores).map(([stage, amount]) => (
                    <Badge key={stage} tone={amount < 0 ? 'red' : undefined}>
                      {stageTitle(stage)} {amount.toFixed(2)}
                    </Badge>
                  ))}
                </p>
                {why.length > 0 && <p class="why">{why.join(' · ')}</p>}
              </td>
              <td data-label="score" class="numeric total">
                {score.toFixed(2)}
                <span
                  class={`meter ${score < 0 ? 'red' : 'blue'}`}
                  style={{ '--share': Math.abs(score) / largest }}
                />
              </td>
            </tr>
          ))}
        </Table>
        {more}
      </div>
      <Legend stages={stages} />
    </>
  );
}

function Suggestions() {
  const { data } = useRead('suggestions', useConsole().viewpoint);
  return (
    <Empty title="Type a task">
      {data?.queries.map((query, at) => (
        <span key={query}>
          {at === 0 ? 'Such as ' : ' or '}
          <a href={hrefWith({ query })}>{query}</a>
        </span>
      ))}
    </Empty>
  );
}

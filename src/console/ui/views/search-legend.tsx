import { Facts } from '../parts/layout.js';

const STAGES: Readonly<Record<string, string>> = {
  keywords: 'Words that it shares with the query',
  meaning: 'Nearness in meaning, by the embedding model',
  coverage: 'How much of the query it is about',
  name: 'How much of its name the query covers',
  object: 'It acts on the thing that the query names',
  effect: 'Its effect is not what the verb asks for',
  derived: 'It is made from a REST route, not registered',
  narrower: 'Its route is for something that the query does not name',
  registered: 'It does what a route does, and goes before it',
  deprecated: 'Its author has deprecated it',
  replaced: 'It goes after the ability that replaces it',
  avoid_when: 'Its author advises against it for this',
  recent: 'This session has just used its plugin',
  follows: 'It is often run after the last call',
  refused: 'It was lately refused to this user',
  health: 'It has been failing',
  cost: 'What a call counts against the budget',
  reranker: 'The verdict of the reranking model',
  llm: 'The place that the language model gave it',
  duplicate: 'It is much like a hit above it',
  unasked: 'It is destructive, and the query does not ask for that',
  exact: 'The query is its name',
};

export const stageTitle = (stage: string): string => stage.replaceAll('_', ' ');

export function Legend({ stages }: { stages: readonly string[] }) {
  return (
    <section aria-label="Legend">
      <p class="muted">A score is the sum of these stages. A stage under 0 counts against the ability.</p>
      <Facts facts={Object.fromEntries(stages.map((stage) => [stageTitle(stage), STAGES[stage]]))} />
    </section>
  );
}

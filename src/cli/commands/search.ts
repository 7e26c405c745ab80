import { inputSignature } from '../../calls/arguments.js';
import type { Evidence } from '../../search/index.js';
import { findAbilities } from '../../sessions/finding.js';
import { searchAnswer } from '../../surfaces/search/search-tool.js';
import { type CommandAction, openCatalog } from '../context.js';
import { visibilitySummary } from '../hidden.js';
import { countOption, effectOption } from '../option-values.js';
import { EFFECT_STYLES, styled, type Terminal } from '../terminal.js';

/** Enough for a first download and some thousands of abilities. What is embedded by then is kept. */
const WAIT_FOR_MODELS_MS = 120_000;

interface Options {
  limit?: string;
  group?: string;
  effect?: string;
  explain?: boolean;
}

export const search: CommandAction<Options> = async (context) => {
  const { args, options, terminal, signal } = context;
  const limit = countOption('--limit', options.limit) ?? 5;
  const { group, explain } = options;
  const request = { query: args.join(' '), group, effect: effectOption(options.effect), explain, signal };
  const { session, view } = await openCatalog(context);
  await session.services.search.ready(view.snapshot.abilities, WAIT_FOR_MODELS_MS);
  signal.throwIfAborted();
  const found = await findAbilities(session, request);
  const { next_cursor, ...answer } = searchAnswer(found, request, 0, limit);
  const filters = { group, effect: request.effect, policy: visibilitySummary(found.view) };

  if (options.json) {
    terminal.json({ ...answer, evidence: explain ? { ...found.evidence, filters } : undefined });
    return 0;
  }
  for (const note of found.notes) terminal.warn(note);
  if (answer.no_match) terminal.print(String(answer.hint));
  for (const { ability } of answer.no_match ? [] : found.hits.slice(0, limit)) {
    terminal.print(styled('bold', ability.name), '  ', styled(EFFECT_STYLES[ability.effect], ability.effect));
    terminal.print(`  ${ability.card.summary}`);
    terminal.print(styled('dim', `  ${inputSignature(ability, 200)}`));
  }
  if (explain && found.evidence)
    printEvidence(terminal, found.evidence, Object.values(filters).filter(Boolean).join('; '));
  return 0;
};

function printEvidence(terminal: Terminal, evidence: Evidence, filters: string): void {
  const { query, terms, intent, confidence, candidates } = evidence;
  const words = terms.map(({ word, alternatives }) =>
    alternatives.length > 0 ? `${word} (${alternatives.join(', ')})` : word,
  );
  terminal.print();
  terminal.table([
    ['Query', query],
    ['Words', words.join(', ')],
    ['Asks for', intent],
    ['Filters', filters],
    ['Confidence', `${confidence.toFixed(2)} (under 0 is no match)`],
  ]);
  terminal.print();
  const stages = [...new Set(candidates.flatMap((candidate) => Object.keys(candidate.stages)))];
  terminal.table([
    ['ability', 'score', ...stages, 'why'].map((title) => styled('bold', title)),
    ...candidates.map(({ name, score, stages: scores, why }) => [
      name,
      score.toFixed(2),
      ...stages.map((stage) => scores[stage]?.toFixed(2) ?? ''),
      why.join('; '),
    ]),
  ]);
}

import { EFFECTS } from '../../../catalog/ability.js';
import { nameWords } from '../../../catalog/effect.js';
import type { TokenCounter } from '../../../results/tokens.js';
import { groupBy } from '../../../util/group-by.js';
import { type Family, familiesOf } from '../families.js';
import { annotate } from '../fixes.js';
import { eachAbility, type Problem, type Rule } from '../model.js';
import { append, assign, register } from '../php.js';
import type { Subject } from '../subject.js';
import { choicesIn, contentStems, effectOfVerb, isFinal, listed, quoted } from '../wording.js';

const SYNONYMS = [/^(get|fetch|retrieve|read|show|view)$/, /^(list|query)$/, /^(create|add|new)$/].concat(
  /^(update|edit|modify)$/,
  /^(delete|remove)$/,
);

/** Word order and the choice among synonyms make no difference to a model; number does. */
function gist({ ability }: Subject): string {
  const words = nameWords(ability.name).map((word) => SYNONYMS.find((set) => set.test(word))?.source ?? word);
  return words.sort().join(' ');
}

function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared / Math.max(1, a.size + b.size - shared);
}

function* nearDuplicates(subjects: readonly Subject[]): Iterable<readonly [string, Problem]> {
  const current = subjects.filter(({ ability }) => !ability.card.deprecated);
  const wording = ({ description }: Subject) => [...contentStems(description)].sort().join(' ');
  for (const key of [wording, gist]) {
    const groups = groupBy(current, (subject) => `${subject.ability.namespace} ${key(subject)}`);
    for (const [first, ...others] of groups) {
      for (const { ability, description } of others) {
        const { name } = first.ability;
        const alike = overlap(contentStems(description), contentStems(first.description)) >= 0.3;
        if (!alike || description.includes(name) || first.description.includes(ability.name)) continue;
        const same = key === gist ? 'Its name and description say' : 'Its description says';
        const fix = [
          assign('/meta/ai/avoid_when', [`… (use ${name})`], 'Or, if they do the same:'),
          assign('/meta/deprecated', true),
          assign('/meta/replaced_by', name),
        ].join('\n');
        yield [
          ability.name,
          { pointer: '/description', message: `${same} the same as ${name}.`, fix, related: [name] },
        ];
      }
    }
  }
}

function consolidation({ members, name, choices, parameter }: Family, countTokens: TokenCounter): Problem {
  const costOf = (name: string, description: string, inputSchema: unknown) =>
    countTokens(JSON.stringify({ name, description, inputSchema }));
  const [first] = members;
  const selector = { type: 'string', enum: choices };
  // What tells the members apart has to be said somewhere, so the one ability keeps their summaries.
  const description = members
    .map(({ ability }, index) => `${choices[index]}: ${ability.card.summary}`)
    .join(' ');
  const merged = { ...first.input, properties: { [parameter]: selector, ...first.input?.properties } };
  const now = members.reduce((sum, it) => sum + costOf(it.ability.name, it.description, it.input), 0);
  const tokensSaved = now - costOf(name, description, merged);
  return {
    pointer: '/name',
    message: `${members.length} abilities have the same shape and differ in one word: ${listed(choices)}. As one, they would save about ${tokensSaved} of ${now} tokens.`,
    fix: [
      ...(first.input ? [] : [assign('/input_schema/type', 'object')]),
      assign(`/input_schema/properties/${parameter}`, selector),
      append('/input_schema/required', parameter),
      register(name, `In place of all ${members.length}.`),
    ].join('\n'),
    related: members.slice(1).map(({ ability }) => ability.name),
    tokensSaved,
  };
}

function* overloads({ ability, input, parameters }: Subject): Iterable<Problem> {
  for (const { name, pointer, schema } of parameters) {
    if (!/^(action|operation|op|command|task)$/.test(name)) continue;
    const choices = schema.enum?.map(String) ?? choicesIn(schema.description);
    const effectOf = (choice: string) => {
      const [verb] = nameWords(choice);
      return effectOfVerb(verb) === 'destructive' && !isFinal(verb) ? 'write' : effectOfVerb(verb);
    };
    const sides = EFFECTS.map((effect) => ({
      effect,
      choices: choices.filter((choice) => effectOf(choice) === effect),
    })).filter((side) => side.choices.length > 0);
    if (sides.length < 2) continue;
    const mix = sides.map(({ effect, choices }) => `${effect} (${listed(choices)})`).join(' and ');
    const fix = sides.flatMap(({ effect, choices }) => [
      assign(`${pointer}/enum`, choices),
      ...(schema.default === undefined ? [] : [assign(`${pointer}/default`, choices[0])]),
      annotate(effect),
      ...(effect === 'read' && !input?.required ? [assign('/input_schema/default', [])] : []),
      register(`${ability.namespace}/${nameWords(choices[0] ?? '')[0]}-…`),
    ]);
    yield { pointer, message: `${quoted(name)} chooses between effects: ${mix}.`, fix: fix.join('\n') };
  }
}

export const DESIGN_RULES: readonly Rule[] = [
  {
    id: 'near-duplicate',
    severity: 'warning',
    summary: 'Two abilities of a namespace read the same.',
    why: 'A model picks between them at random. Say when to use which, or deprecate one.',
    example: assign('/meta/ai/avoid_when', ['You know the ID (use shop/get-order).']),
    check: ({ subjects }) => nearDuplicates(subjects),
  },
  {
    id: 'consolidate',
    severity: 'note',
    summary: 'Three or more abilities have the same shape and could be one.',
    why: 'They have the same parameters, results and effect, and their names differ in one word. One ability with an enum costs fewer tokens and is easier to choose. Keep them apart if they need different permissions.',
    example: assign('/input_schema/properties/kind', { type: 'string', enum: ['sales', 'stock', 'tax'] }),
    check: ({ subjects, countTokens }) =>
      familiesOf(subjects)
        .map((family) => [family.members[0].ability.name, consolidation(family, countTokens)] as const)
        .filter(([, { tokensSaved = 0 }]) => tokensSaved > 0),
  },
  {
    id: 'split',
    severity: 'warning',
    summary: 'One ability has several effects, chosen by a parameter.',
    why: 'Annotations, confirmation and read-only mode apply to a whole ability, so its harmless actions are hidden or confirmed with its worst one.',
    example: [register('shop/list-backups'), register('shop/delete-backup')].join('\n'),
    check: eachAbility(overloads),
  },
];

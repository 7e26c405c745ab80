import { nameWords } from '../../catalog/effect.js';
import { freeName } from '../../schema/dialects/pass.js';
import type { JsonSchema } from '../../schema/index.js';
import { mapChildren, without } from '../../schema/tree.js';
import { groupBy } from '../../util/group-by.js';
import { canonicalJson } from '../../util/json.js';
import type { Subject } from './subject.js';
import { contentStems, effectOfVerb } from './wording.js';

const MIN_MEMBERS = 3;

/** Abilities that one could replace. */
export interface Family {
  readonly members: readonly [Subject, ...Subject[]];
  /** The word that sets each member apart. */
  readonly choices: readonly string[];
  readonly name: string;
  /** The parameter that would choose among them. */
  readonly parameter: string;
}

const shapeOf = (schema: JsonSchema): JsonSchema =>
  mapChildren(without(schema, 'title', 'description', 'default', 'examples'), shapeOf);

function kinship({ ability, input = {}, output = {} }: Subject): string {
  return canonicalJson([ability.namespace, ability.effect, shapeOf(input), shapeOf(output)]);
}

/** Each way to leave one word out of a name. */
function gapsIn(subject: Subject) {
  const words = nameWords(subject.ability.name);
  if (words.length < 2) return [];
  return words.map((choice, index) => ({ subject, choice, index, rest: words.toSpliced(index, 1) }));
}

type Gap = ReturnType<typeof gapsIn>[number];

/**
 * `get-post`, `get-user` and `get-term` all take an ID, and are three things. It takes more likeness than
 * that: a shared noun, several shared parameters, or one description with the word swapped.
 */
function likeness({ subject, choice, index, rest }: Gap): string {
  const sharesNoun = rest.some((word) => !effectOfVerb(word) && !/^v\d+$/.test(word));
  const sharesParameters = subject.parameters.length >= 3 && subject.ability.effect !== 'destructive';
  const wording = [...contentStems(subject.description)].filter((word) => !contentStems(choice).has(word));
  return `${index} ${rest} ${sharesNoun || sharesParameters ? '' : wording}`;
}

export function familiesOf(subjects: readonly Subject[]): Family[] {
  const current = subjects.filter(({ ability, refusals }) => !ability.card.deprecated && refusals.size === 0);
  const taken = new Set<Subject>();
  return groupBy(current, kinship)
    .filter((kin) => kin.length >= MIN_MEMBERS)
    .flatMap((kin) => groupBy(kin.flatMap(gapsIn), likeness))
    .sort((a, b) => b.length - a.length)
    .flatMap((gaps) => {
      const [first, ...others] = gaps.filter(({ subject }) => !taken.has(subject));
      if (!first || others.length + 1 < MIN_MEMBERS) return [];
      const members = [first.subject, ...others.map(({ subject }) => subject)] as const;
      for (const member of members) taken.add(member);
      const verbVaries = first.index === 0 && !first.rest.some(effectOfVerb);
      const words = verbVaries
        ? [first.subject.ability.effect === 'read' ? 'get' : 'update', ...first.rest]
        : first.rest;
      return {
        members,
        choices: [first, ...others].map(({ choice }) => choice),
        name: `${first.subject.ability.namespace}/${words.join('-')}`,
        parameter: freeName(verbVaries ? 'action' : 'kind', (name) =>
          first.subject.parameters.some((it) => it.name === name),
        ),
      };
    });
}

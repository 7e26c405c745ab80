import { nameWords } from '../../../catalog/effect.js';
import { asObject } from '../../../util/json.js';
import { ANNOTATIONS, annotate } from '../fixes.js';
import { eachAbility, type Problem, type Rule } from '../model.js';
import { assign } from '../php.js';
import type { Subject } from '../subject.js';
import { effectOfVerb, isFinal, quoted, verbOf } from '../wording.js';

const MCP_SPELLING = {
  readonly: 'readOnlyHint',
  destructive: 'destructiveHint',
  idempotent: 'idempotentHint',
};

/** An ability may be named for a change that it only works out and hands back. */
const ONLY_COMPUTES =
  /^returns?\b|\b(without (sav|writ|chang)\w+|does not|never|read-only|previews?|dry|propos\w+)\b/i;
const HAS_SIDE_EFFECT = /\b(creat|sav|stor|writ|updat|replac|record|send|mark|consum|refresh|generat)\w+/i;
const CAN_BE_UNDONE = /\b(recover|restor|revers|revert|recomput|cache|session)\w*/i;

function contradiction(subject: Subject): Omit<Problem, 'pointer'> | undefined {
  const { name, annotations, card } = subject.ability;
  const { readonly, destructive } = annotations;
  const verb = verbOf(nameWords(name));
  const named = effectOfVerb(verb);
  if (readonly && destructive)
    return {
      message: 'It is marked both read-only and destructive.',
      fix: annotate(named ?? 'destructive', subject),
    };
  if (!named) return undefined;
  const marked = (as: string) => ({
    message: `Its name says "${verb}", but it is marked ${as}.`,
    fix: annotate(named, subject),
  });
  if (readonly) return named === 'read' || ONLY_COMPUTES.test(card.purpose) ? undefined : marked('read-only');
  if (destructive === false && isFinal(verb) && !CAN_BE_UNDONE.test(card.purpose))
    return marked('not destructive');
  return readonly === false && named === 'read' && !HAS_SIDE_EFFECT.test(card.purpose)
    ? marked('as a write')
    : undefined;
}

export const ANNOTATION_RULES: readonly Rule[] = [
  {
    id: 'missing-annotations',
    severity: 'warning',
    summary: 'The ability does not say whether it reads, writes or destroys.',
    why: 'It then counts as a write that may destroy: read-only mode and `--allow write` hide it, and clients ask before each call.',
    example: annotate('read'),
    check: eachAbility(function* (subject) {
      const { ability } = subject;
      const { readonly, destructive, dangerous } = ability.annotations;
      if (readonly || destructive !== undefined || dangerous) return;
      const named = readonly === undefined ? effectOfVerb(verbOf(nameWords(ability.name))) : undefined;
      const missing = readonly === undefined ? 'neither readonly nor destructive' : 'no destructive flag';
      const fix = annotate(named ?? ability.effect, subject, 'Guessed from the name.');
      yield { pointer: ANNOTATIONS, message: `It declares ${missing}.`, fix };
    }),
  },
  {
    id: 'contradictory-annotations',
    severity: 'warning',
    summary: 'The annotations contradict each other or the name.',
    why: 'Clients run a read-only tool without asking, and ask before a destructive one. If the annotation is right, the name misleads.',
    example: annotate('destructive'),
    check: eachAbility((subject) => {
      const problem = contradiction(subject);
      return problem ? [{ pointer: ANNOTATIONS, ...problem }] : [];
    }),
  },
  {
    id: 'unread-annotation',
    severity: 'warning',
    summary: 'An annotation is not a boolean, or is spelt as MCP spells it.',
    why: "WordPress picks the HTTP method from `readonly`, `destructive` and `idempotent` alone, and to PHP the text `'false'` is true.",
    example: assign(`${ANNOTATIONS}/readonly`, true),
    check: eachAbility(function* ({ ability }) {
      const declared = asObject(ability.meta.annotations);
      for (const [key, mcpKey] of Object.entries(MCP_SPELLING)) {
        const value = declared[key] ?? undefined;
        const meant = ability.annotations[key as keyof typeof MCP_SPELLING];
        if (typeof value === 'boolean' || (value === undefined && meant === undefined)) continue;
        const message =
          value === undefined
            ? `WordPress reads ${key}, not ${mcpKey}.`
            : `${key} is ${quoted(value)}, not a boolean.`;
        const pointer = `${ANNOTATIONS}/${key}`;
        yield { pointer, message, fix: assign(pointer, meant ?? false) };
      }
    }),
  },
];

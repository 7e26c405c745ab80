import type { Ability } from '../catalog/ability.js';
import { unknownName } from '../config/errors.js';
import type { Settings } from '../config/schema.js';
import { compileLayer } from '../policy/filters.js';
import { unmatchedFilters, unmatchedTerms } from '../policy/unmatched.js';
import type { View } from '../policy/view.js';
import { asObject } from '../util/json.js';

const REJECTIONS_NAMED = 5;

/** What the operator should know about a catalogue: faults in reading it, and settings that match nothing in it. */
export function reviewCatalog(view: View, settings: Settings): string[] {
  const { abilities, rejected, facts } = view.snapshot;
  const patterns = (setting: string, names: readonly string[] = []) =>
    unmatchedTerms(setting, compileLayer({ include: names }).include, abilities);
  const overrides = Object.entries(settings.abilities ?? {});
  const hiddenPins = (settings.pin ?? []).flatMap((name) => {
    const ability = view.lookup(name);
    const verdict = ability && view.verdict(ability);
    return verdict && !verdict.visible ? [`--pin ${name} is hidden: ${verdict.reason}.`] : [];
  });
  return [
    ...(facts.warnings ?? []),
    ...rejected
      .slice(0, REJECTIONS_NAMED)
      .map(({ name, reason }) => `The ability ${name} is left out: ${reason}.`),
    ...(rejected.length > REJECTIONS_NAMED
      ? [`${rejected.length - REJECTIONS_NAMED} more are left out.`]
      : []),
    // Only the operator's own filters: a profile's patterns are meant to fit many sites.
    ...unmatchedFilters(compileLayer(settings), abilities),
    ...patterns('--pin', settings.pin),
    ...hiddenPins,
    ...abilities.flatMap(unknownFixedArguments),
    ...patterns(
      'The override for',
      overrides.map(([pattern]) => pattern),
    ),
    ...patterns(
      'The backup',
      overrides.flatMap(([, { backup }]) => backup ?? []),
    ),
    ...patterns('The facade member', Object.values(settings.facades ?? {}).flat()),
    ...patterns('The group member', Object.values(settings.defineGroups ?? {}).flat()),
  ];
}

function unknownFixedArguments({ name, inputSchema, fixedArguments }: Ability): string[] {
  const declared = Object.keys(asObject(asObject(inputSchema).properties));
  return Object.keys(fixedArguments)
    .filter((key) => declared.length > 0 && !declared.includes(key))
    .map((key) => `${name}: ${unknownName('fixed argument', key, declared)}`);
}

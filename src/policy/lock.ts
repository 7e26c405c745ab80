import { createHash } from 'node:crypto';
import type { Ability, AbilityDefinition, Effect } from '../catalog/ability.js';
import { effectOf } from '../catalog/effect.js';
import { asStrings, canonicalJson } from '../util/json.js';

/** The parts of a definition, besides its description, with their names in a message. */
export const PARTS = {
  label: 'label',
  category: 'category',
  input_schema: 'input schema',
  output_schema: 'output schema',
  meta: 'meta',
} as const;

export type Parts = Partial<Record<keyof typeof PARTS, unknown>>;

/** A definition as an admin accepted it. Only the digest decides; the rest is kept to show what changed. */
export interface ApprovedHash {
  readonly effect: Effect;
  readonly description: string;
  readonly digest: string;
  /** Absent in entries that an earlier release wrote. */
  readonly parts?: Parts | undefined;
}

export type ApprovedHashes = ReadonlyMap<string, ApprovedHash>;

/** From the definition alone, so that a change of config is no drift. */
export function approvedHashOf({ definition, origin }: Ability): ApprovedHash {
  const { label, description, category, input_schema, output_schema, meta } = definition;
  return {
    effect: effectOf(definition, origin).effect,
    description: asStrings(description)[0] ?? '',
    digest: digestOf(definition),
    parts: { label, category, input_schema, output_schema, meta },
  };
}

/** How the ability differs from what was accepted, if it does. */
export function driftOf(ability: Ability, approved: ApprovedHashes): string | undefined {
  const before = approved.get(ability.name);
  if (!before) return 'it is new';
  if (digestOf(ability.definition) === before.digest) return undefined;
  const now = approvedHashOf(ability);
  const changed = now.description === before.description ? [] : ['description'];
  for (const [key, name] of before.parts ? (Object.entries(PARTS) as [keyof Parts, string][]) : [])
    if (canonicalJson(before.parts?.[key]) !== canonicalJson(now.parts?.[key])) changed.push(name);
  if (!before.parts && digestOf({ ...ability.definition, description: before.description }) !== before.digest)
    changed.push('schema, label or meta');
  const parts = `its ${new Intl.ListFormat('en-GB').format(changed) || 'definition'} changed`;
  return now.effect === before.effect
    ? parts
    : `its effect changed from ${before.effect} to ${now.effect}; ${parts}`;
}

function digestOf({
  label,
  description,
  category,
  input_schema,
  output_schema,
  meta,
}: AbilityDefinition): string {
  const content = canonicalJson([label, description, category, input_schema, output_schema, meta]);
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}

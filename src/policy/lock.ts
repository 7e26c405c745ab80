import { createHash } from 'node:crypto';
import type { Ability, Effect } from '../catalog/ability.js';
import { inferEffect } from '../catalog/effect.js';
import { asStrings, canonicalJson } from '../util/json.js';

/** A definition as an admin accepted it. The effect and the description are kept to show what changed. */
export interface ApprovedHash {
  readonly effect: Effect;
  readonly description: string;
  readonly digest: string;
}

export type ApprovedHashes = ReadonlyMap<string, ApprovedHash>;

/** From the definition alone, so that a change of config is no drift. */
export function approvedHashOf({ name, definition, annotations }: Ability): ApprovedHash {
  const { label, description, category, input_schema, output_schema, meta } = definition;
  const content = canonicalJson([label, description, category, input_schema, output_schema, meta]);
  return {
    effect: inferEffect(name, annotations).effect,
    description: asStrings(description)[0] ?? '',
    digest: createHash('sha256').update(content).digest('hex').slice(0, 32),
  };
}

/** How the ability differs from what was accepted, if it does. */
export function driftOf(ability: Ability, approved: ApprovedHashes): string | undefined {
  const accepted = approved.get(ability.name);
  if (!accepted) return 'it is new';
  const now = approvedHashOf(ability);
  if (now.digest === accepted.digest) return undefined;
  if (now.effect !== accepted.effect) return `its effect changed from ${accepted.effect} to ${now.effect}`;
  return now.description === accepted.description
    ? 'its schema, label or meta changed'
    : 'its description changed';
}

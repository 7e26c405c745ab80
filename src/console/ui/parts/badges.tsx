import type { ComponentChildren } from 'preact';

import type { Effect } from '../../../catalog/ability.js';
import { revealHidden } from '../../../util/text.js';
import { abilityHref } from '../route.js';

export type Tone = 'green' | 'amber' | 'red' | 'blue' | 'violet' | 'grey';

const EFFECT_TONES = { read: 'green', write: 'amber', destructive: 'red' } as const;
export const SEVERITY_TONES = { error: 'red', warning: 'amber', note: 'blue' } as const;

export function Badge({ tone = 'grey', children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function EffectBadge({ effect }: { effect: Effect | undefined }) {
  return effect ? <Badge tone={EFFECT_TONES[effect]}>{effect}</Badge> : null;
}

export function AbilityLink({ name }: { name: string }) {
  return (
    <a class="name" href={abilityHref(name)}>
      {revealHidden(name)}
    </a>
  );
}

import type { ComponentChildren } from 'preact';
import type { Review } from '../../../calls/confirmation/review.js';
import { revealHidden } from '../../../util/text.js';
import { describeTarget, type Target } from '../../../writes/change.js';
import { sentence } from '../format.js';
import { AbilityLink, EffectBadge } from './badges.js';
import { Json } from './json.js';

const DIFF_CLASSES: Partial<Record<string, string>> = { '+': 'green', '-': 'red', '@': 'muted' };

export function Diff({ text }: { text: string }) {
  return (
    <div class="diff">
      {text.split('\n').map((line, at) => (
        <div key={at} class={DIFF_CLASSES[line.charAt(0)]}>
          {revealHidden(line)}
        </div>
      ))}
    </div>
  );
}

export function TargetName({ target }: { target: Target }) {
  const { link = '' } = target;
  return (
    <>
      {revealHidden(sentence(describeTarget(target)))}{' '}
      {/^https?:\/\//.test(link) && (
        <a href={link} target="_blank" rel="noreferrer">
          {revealHidden(link)}
        </a>
      )}
    </>
  );
}

interface Props {
  review: Review;
  origin?: string;
  /** The buttons that decide. */
  children: ComponentChildren;
}

/** A call as a person sees it before they decide. Nothing in it is invisible. */
export function ReviewCard({ review, origin = '', children }: Props) {
  const { ability, effect, site, user, input, targets = [], notes = [], diff } = review;
  return (
    <article class="decision" aria-label={`Call of ${ability}`}>
      <div class="decision-head">
        <div>
          <AbilityLink name={ability} /> <EffectBadge effect={effect} />
          <p class="muted">{revealHidden(`On ${site}${user ? ` as ${user}` : ''}${origin}`)}</p>
        </div>
        <div class="buttons">{children}</div>
      </div>
      {notes.map((note) => (
        <p key={note}>
          <strong>{revealHidden(note)}</strong>
        </p>
      ))}
      {targets.length > 0 && <TargetList targets={targets} />}
      {input === undefined ? <p class="muted">It has no input.</p> : <Json value={input} />}
      {diff && <Diff text={diff} />}
    </article>
  );
}

export function TargetList({ targets }: { targets: readonly Target[] }) {
  return (
    <ul class="targets" aria-label="Targets">
      {targets.map((target, at) => (
        <li key={at}>
          <TargetName target={target} />
        </li>
      ))}
    </ul>
  );
}

import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Review } from '../../../calls/confirmation/review.js';
import { revealHidden } from '../../../util/text.js';
import { excerptOf, markWords } from '../../../util/word-diff.js';
import { describeTarget, type Target } from '../../../writes/change.js';
import { sentence } from '../format.js';
import { AbilityLink, EffectBadge } from './badges.js';
import { Json } from './json.js';

const DIFF_CLASSES: Partial<Record<string, string>> = { '+': 'green', '-': 'red', '@': 'muted' };

/** With `isExcerpt`, unchanged text that is far from a change is left out. */
export function Diff({ text, isExcerpt }: { text: string; isExcerpt?: boolean }) {
  const lines = useMemo(() => markWords(text), [text]);
  return (
    <div class="diff">
      {(isExcerpt ? lines.map(excerptOf) : lines).map(({ sign, parts }, at) => {
        const Mark = sign === '-' ? 'del' : 'ins';
        return (
          <div key={at} class={`${DIFF_CLASSES[sign] ?? ''}${parts.length > 1 ? ' marked' : ''}`}>
            {sign}
            {parts.map((part, index) =>
              part.isChanged && part.text ? (
                <Mark key={index}>{revealHidden(part.text)}</Mark>
              ) : (
                revealHidden(part.text)
              ),
            )}
          </div>
        );
      })}
    </div>
  );
}

/** Text in which the link to wp-admin's page of changes can be followed. `site` is the only site that it may lead to. */
export function WithAdminLink({ text, site }: { text: string; site: string }) {
  const pieces = revealHidden(text).split(
    /(https?:\/\/\S+\/tools\.php\?page=wp-abilities-changes&change=\w+)/,
  );
  const isOwn = (piece: string) => URL.canParse(piece) && new URL(piece).host === site.split('/')[0];
  return (
    <span>
      {pieces.map((piece, at) =>
        at % 2 === 1 && isOwn(piece) ? (
          <a key={at} href={piece} target="_blank" rel="noreferrer">
            {piece}
          </a>
        ) : (
          piece
        ),
      )}
    </span>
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
  const { ability, effect, site, user, input, headline = [], targets = [], notes = [], diff } = review;
  const remarks = [...headline, ...notes.filter((note) => !headline.some((line) => line.includes(note)))];
  return (
    <article class="decision" aria-label={`Call of ${ability}`}>
      <div class="decision-head">
        <div>
          <AbilityLink name={ability} /> <EffectBadge effect={effect} />
          <p class="muted">{revealHidden(`On ${site}${user ? ` as ${user}` : ''}${origin}`)}</p>
        </div>
        <div class="buttons">{children}</div>
      </div>
      {remarks.map((note) => (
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

import { useEffect, useRef } from 'preact/hooks';
import type { Finding } from '../../../../authoring/lint/model.js';
import { revealHidden } from '../../../../util/text.js';
import { useConsole, useRead } from '../../data.js';
import { sentence } from '../../format.js';
import { EffectBadge } from '../../parts/badges.js';
import { Loaded, Notice } from '../../parts/feedback.js';
import { hrefWith } from '../../route.js';
import { Overview } from './overview.js';
import { Run } from './run.js';
import { Schemas } from './schemas.js';

const TABS = { overview: 'Overview', schema: 'Schema', run: 'Run' };

interface Props {
  name: string;
  tab: string | undefined;
  /** Undefined while lint is running. */
  findings: readonly Finding[] | undefined;
}

export function Detail({ name, tab = 'overview', findings }: Props) {
  const { viewpoint } = useConsole();
  const reading = useRead('ability', { ...viewpoint, name });
  const back = useRef<HTMLAnchorElement>(null);
  // On a narrow screen the list has given way to this, and the focus would be lost with it.
  useEffect(() => {
    if (back.current?.offsetParent) back.current.focus();
  }, []);
  return (
    <>
      <a class="back" href={hrefWith({ name: undefined, tab: undefined })} ref={back}>
        ← All abilities
      </a>
      <Loaded reading={reading}>
        {(ability) => (
          <>
            <div class="detail-head">
              <h2>
                <span class="name">{ability.name}</span> <EffectBadge effect={ability.effect} />
              </h2>
              <p class="muted">{revealHidden(ability.label)}</p>
              <nav class="tabs" aria-label="Parts of this ability">
                {Object.entries(TABS).map(([id, title]) => (
                  <a
                    key={id}
                    href={hrefWith({ name, tab: id })}
                    aria-current={id === tab ? 'page' : undefined}
                  >
                    {title}
                  </a>
                ))}
              </nav>
            </div>
            {ability.hidden && (
              <Notice>
                <strong>Hidden from agents.</strong> {sentence(ability.hidden.reason)}
              </Notice>
            )}
            {tab === 'schema' ? (
              <Schemas name={name} findings={findings} />
            ) : tab === 'run' ? (
              <Run ability={ability} />
            ) : (
              <Overview ability={ability} findings={findings ?? []} />
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

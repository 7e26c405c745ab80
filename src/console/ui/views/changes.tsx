import { useState } from 'preact/hooks';
import { revealHidden } from '../../../util/text.js';
import { act, type Output } from '../api.js';
import { useAction, useConsole, useRead } from '../data.js';
import { moment, number } from '../format.js';
import { AbilityLink, Badge } from '../parts/badges.js';
import { onSingleClick, SearchBox, useHasMoved, usePaged } from '../parts/controls.js';
import { Empty, Loaded, Notice, Problem } from '../parts/feedback.js';
import { Page } from '../parts/layout.js';
import { Diff, ReviewCard, TargetList, TargetName, WithAdminLink } from '../parts/review.js';
import { useRemembered } from '../place.js';
import { type Params, setParams } from '../route.js';

type Change = Output<'changes'>['changes'][number];

const EVERY_MS = 2000;
const TYPING_PAUSE_MS = 200;
const CARDS_AT_ONCE = 30;
const STEPS_AT_ONCE = 20;

export function Changes({ params: { q = '' } }: { params: Params }) {
  const { site } = useConsole().viewpoint;
  const reading = useRead(
    'changes',
    { site, q },
    { everyMs: EVERY_MS, delayMs: q ? TYPING_PAUSE_MS : 0, keepsLast: true },
  );
  const found = reading.data?.changes ?? [];
  const [shown, more] = usePaged(found, CARDS_AT_ONCE, { rememberAs: 'changes' });
  const moving = useHasMoved(shown.map(({ id }) => id));
  return (
    <Page title="Changes" lead="What agents have changed on this site in the last 30 days, newest first.">
      <div class="toolbar">
        <SearchBox label="Filter changes" value={q} onInput={(text) => setParams({ q: text || undefined })} />
      </div>
      <Loaded reading={reading}>
        {() => (
          <div class="panel">
            {shown.map((change) => (
              <ChangeCard key={change.id} change={change} isOnlyOne={found.length === 1} isMoving={moving} />
            ))}
            {more}
            {found.length === 0 && <Empty title={q ? 'No change matches' : 'Nothing has been changed yet'} />}
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function ChangeCard({
  change,
  isOnlyOne,
  isMoving,
}: {
  change: Change;
  isOnlyOne: boolean;
  isMoving: boolean;
}) {
  const { id, time, user, client, ability, targets, moreTargets, state, counts, irreversible, notUndone } =
    change;
  const { viewpoint, status } = useConsole();
  const [wasOpened, setOpen] = useRemembered<boolean | undefined>(`open ${id}`, undefined);
  const [beganAlone] = useState(isOnlyOne);
  const isOpen = wasOpened ?? beganAlone;
  const happened = [...change.effects, ...change.edits];
  const [outcome, setOutcome] = useState<Output<'undoChange'>>();
  const action = useAction();
  const question = outcome?.question;
  const undo = onSingleClick(action, async () => {
    setOutcome(undefined);
    setOutcome(
      await act('undoChange', {
        site: viewpoint.site,
        id,
        answer: question && { ticket: question.ticket, accepted: true },
      }),
    );
  });
  return (
    <article class="decision" aria-label={`Change ${id}`}>
      <div class="decision-head">
        <div>
          <AbilityLink name={ability} />{' '}
          {counts && <Badge tone={/^\d+ done$/.test(counts) ? 'grey' : 'amber'}>{counts}</Badge>}
          <p class="muted">
            {revealHidden(`${moment(time)}, by ${user ?? 'an unknown user'} through ${client}`)}
          </p>
        </div>
        <div class="buttons">
          <button type="button" class="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {isOpen ? 'Hide details' : 'Show details'}
          </button>
          {change.undoable && state !== 'running' && !action.busy ? (
            <button type="button" class="button" disabled={isMoving || !!question} onClick={undo}>
              Undo
            </button>
          ) : (
            <Badge>{action.busy ? 'running' : state}</Badge>
          )}
        </div>
      </div>
      <Problem failure={action.failure} />
      {notUndone.length > 0 && (
        <Notice>
          <strong>The last undo left this as it was:</strong>
          {notUndone.map((line) => (
            <WithAdminLink key={line} text={line} site={status.source.address} />
          ))}
        </Notice>
      )}
      {question && (
        <ReviewCard review={question.review}>
          <button type="button" class="button" onClick={() => setOutcome(undefined)}>
            Cancel
          </button>
          <button type="button" class="button primary" onClick={undo}>
            Yes, undo it
          </button>
        </ReviewCard>
      )}
      {happened.length > 0 && (
        <ul class="edits" aria-label="What changed">
          {happened.map((line) => (
            <li key={line}>{revealHidden(line)}</li>
          ))}
        </ul>
      )}
      {isOpen ? <Steps id={id} version={counts} /> : <TargetList targets={targets} />}
      {moreTargets > 0 && !isOpen && <p class="muted">And {number(moreTargets)} more.</p>}
      {irreversible && !isOpen && state !== 'running' && <p class="muted">{revealHidden(irreversible)}</p>}
    </article>
  );
}

function Steps({ id, version }: { id: string; version: string }) {
  const reading = useRead('changeSteps', { site: useConsole().viewpoint.site, id }, { version });
  const [shown, more] = usePaged(reading.data?.steps ?? [], STEPS_AT_ONCE, { rememberAs: `steps ${id}` });
  return (
    <Loaded reading={reading}>
      {({ total, steps }) => (
        <>
          {shown.map((step, at) => (
            <div key={at} class="step">
              <p>
                <TargetName target={step} />{' '}
                {step.status !== 'done' && <Badge tone="amber">{step.status}</Badge>}
              </p>
              {step.remark && <p class="muted">{revealHidden(step.remark)}</p>}
              {step.diff && <Diff text={step.diff} isExcerpt />}
            </div>
          ))}
          {more ||
            (total > steps.length && (
              <p class="muted">
                <code>wp-abilities changes {id}</code> shows all {number(total)}.
              </p>
            ))}
        </>
      )}
    </Loaded>
  );
}

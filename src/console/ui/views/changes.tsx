import { useState } from 'preact/hooks';
import { revealHidden } from '../../../util/text.js';
import { describeTarget } from '../../../writes/change.js';
import { act, type Output } from '../api.js';
import { useAction, useConsole, useRead } from '../data.js';
import { matcher, moment, number } from '../format.js';
import { AbilityLink, Badge } from '../parts/badges.js';
import { onSingleClick, SearchBox, useHasMoved, usePaged } from '../parts/controls.js';
import { Empty, Loaded, Notice, Problem } from '../parts/feedback.js';
import { Page } from '../parts/layout.js';
import { Diff, ReviewCard, TargetList, TargetName } from '../parts/review.js';
import { type Params, setParams } from '../route.js';

type Change = Output<'changes'>['changes'][number];

const EVERY_MS = 2000;
const CARDS_AT_ONCE = 30;
const STEPS_AT_ONCE = 20;

export function Changes({ params: { q = '' } }: { params: Params }) {
  const reading = useRead('changes', { site: useConsole().viewpoint.site }, { everyMs: EVERY_MS });
  const matches = matcher(q);
  const found = (reading.data?.changes ?? []).filter(({ id, ability, user = '', client, targets }) =>
    matches(id, ability, user, client, ...targets.map(describeTarget)),
  );
  const [shown, more] = usePaged(found, CARDS_AT_ONCE);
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
  const { id, time, user, client, ability, targets, state, counts, irreversible } = change;
  const { viewpoint } = useConsole();
  const [isOpen, setOpen] = useState(isOnlyOne);
  const [outcome, setOutcome] = useState<Output<'undoChange'>>();
  const action = useAction();
  const question = outcome?.question;
  const undo = onSingleClick(action, async () => {
    setOutcome(undefined);
    setOutcome(
      await act('undoChange', {
        ...viewpoint,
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
          {change.undoable && state !== 'running' ? (
            <button
              type="button"
              class="button"
              disabled={action.busy || isMoving || !!question}
              onClick={undo}
            >
              Undo
            </button>
          ) : (
            <Badge>{state}</Badge>
          )}
        </div>
      </div>
      {isOpen ? <Steps id={id} version={counts} /> : <TargetList targets={targets} />}
      {irreversible && !isOpen && <p class="muted">{revealHidden(irreversible)}</p>}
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
      {outcome?.left?.map((line) => (
        <Notice key={line}>{revealHidden(line)}</Notice>
      ))}
      <Problem failure={action.failure} />
    </article>
  );
}

function Steps({ id, version }: { id: string; version: string }) {
  const reading = useRead('changeSteps', { site: useConsole().viewpoint.site, id }, { version });
  const [shown, more] = usePaged(reading.data?.steps ?? [], STEPS_AT_ONCE);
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
              {step.diff && <Diff text={step.diff} />}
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

import { act, type Output } from '../api.js';
import { type Action, useAction, useRead } from '../data.js';
import { counted, moment, number, sentence } from '../format.js';
import { AbilityLink, Badge, EffectBadge } from '../parts/badges.js';
import { onSingleClick, useHasMoved, usePaged } from '../parts/controls.js';
import { Empty, Loaded, Problem } from '../parts/feedback.js';
import { Page, Panel } from '../parts/layout.js';
import { Diff, ReviewCard } from '../parts/review.js';

type Queue = Output<'approvals'>;
type Drift = NonNullable<Queue['drift']>[number];
type Verdict = 'approved' | 'refused';

const EVERY_MS = 1000;
const CARDS_AT_ONCE = 20;

export function Approvals() {
  const reading = useRead('approvals', {}, { everyMs: EVERY_MS });
  const { calls = [], drift = [] } = reading.data ?? {};
  const moving = useHasMoved([
    ...calls.map(({ id }) => id),
    ...drift.map(({ site, name }) => `${site} ${name}`),
  ]);
  const action = useAction();
  return (
    <Page
      title="Approvals"
      lead="Calls that wait for a person, and abilities that have changed since you accepted them."
    >
      <Loaded reading={reading}>
        {(queue) => (
          <fieldset class="plain" disabled={moving}>
            <Calls calls={queue.calls} action={action} />
            <Changes queue={queue} action={action} />
          </fieldset>
        )}
      </Loaded>
      <div class="toast">
        <Problem failure={action.failure} />
      </div>
    </Page>
  );
}

interface DecisionProps {
  action: Action;
  decide(verdict: Verdict): Promise<unknown>;
  /** Why it cannot be refused, if it cannot. */
  obstacle?: string | undefined;
}

function Decision({ action, decide, obstacle }: DecisionProps) {
  const onClick = (verdict: Verdict) => onSingleClick(action, () => decide(verdict));
  return (
    <>
      <button
        type="button"
        class="button"
        disabled={!!obstacle}
        title={obstacle}
        onClick={onClick('refused')}
      >
        Refuse
      </button>
      <button type="button" class="button primary" onClick={onClick('approved')}>
        Approve
      </button>
    </>
  );
}

function Calls({ calls, action }: { calls: Queue['calls']; action: Action }) {
  const [shown, more] = usePaged(calls, CARDS_AT_ONCE);
  return (
    <Panel title="Waiting calls" aside="An approval covers one call">
      {shown.map((call) => (
        <ReviewCard key={call.id} review={call} origin={`, asked by ${call.client} at ${moment(call.time)}`}>
          {call.approved ? (
            <>
              <Badge>Approved, not used yet</Badge>
              <button
                type="button"
                class="button"
                onClick={onSingleClick(action, () => act('withdrawApproval', { id: call.id }))}
              >
                Withdraw
              </button>
            </>
          ) : (
            <Decision action={action} decide={(verdict) => act('decideCall', { id: call.id, verdict })} />
          )}
        </ReviewCard>
      ))}
      {more}
      {calls.every(({ approved }) => approved) && (
        <Empty title="No call is waiting">
          A call waits here with --require-human, or when a client gives no answer to the question.
        </Empty>
      )}
    </Panel>
  );
}

function Changes({ queue: { drift, refusalObstacle }, action }: { queue: Queue; action: Action }) {
  const all = (drift ?? []).toSorted((a, b) => Number(a.excluded) - Number(b.excluded));
  const [shown, more] = usePaged(all, CARDS_AT_ONCE);
  const undecided = shown.filter(({ excluded }) => !excluded);
  const decide = (drifts: readonly Drift[], verdict: Verdict) =>
    act('decideDrift', {
      verdict,
      changes: drifts.map(({ site, name, after }) => ({ site, name, digest: after.digest })),
    });
  const aside =
    undecided.length > 1 ? (
      <button
        type="button"
        class="button"
        onClick={onSingleClick(action, () => decide(undecided, 'approved'))}
      >
        Approve these {number(undecided.length)}
      </button>
    ) : (
      all.length > 0 && `${counted(all.length, 'ability is', 'abilities are')} held back from agents`
    );
  return (
    <Panel title="Changed abilities" aside={aside}>
      {shown.map((each) => (
        <article key={`${each.site} ${each.name}`} class="decision" aria-label={`Change of ${each.name}`}>
          <div class="decision-head">
            <div>
              <AbilityLink name={each.name} /> <EffectBadge effect={each.after.effect} />
              <p class="muted">{sentence(each.change)}</p>
            </div>
            <div class="buttons">
              {each.excluded && !each.refused && <Badge>Switched off in the config</Badge>}
              {each.refused ? (
                <Badge>Refused, and switched off</Badge>
              ) : (
                <Decision
                  action={action}
                  obstacle={refusalObstacle}
                  decide={(verdict) => decide([each], verdict)}
                />
              )}
            </div>
          </div>
          <Diff text={each.diff} />
        </article>
      ))}
      {more}
      {!drift && (
        <Empty title="No lock file is set">
          With --lock FILE, a new or changed ability is held until you approve it.
        </Empty>
      )}
      {drift?.length === 0 && <Empty title="Every ability is as you accepted it" />}
    </Panel>
  );
}

import { useState } from 'preact/hooks';
import { act, type Input, type Output } from '../../api.js';
import { useAction, useConsole } from '../../data.js';
import { counted } from '../../format.js';
import { Choice } from '../../parts/controls.js';
import { Empty, Problem } from '../../parts/feedback.js';
import { Json } from '../../parts/json.js';
import { Panel, reveal } from '../../parts/layout.js';
import { ReviewCard } from '../../parts/review.js';
import { ValueEditor } from './field.js';
import { controlFor } from './fields.js';
import { useInput } from './input.js';

/** The request is kept with its outcome, so that a confirmation is for the input that was shown. The profile is always the current one. */
type Outcome = Partial<Output<'run'>> & { request: Input<'run'> };

export function Run({ ability }: { ability: Output<'ability'> }) {
  const { status, viewpoint } = useConsole();
  const entered = useInput(ability.name);
  const [outcome, setOutcome] = useState<Outcome>();
  const { busy, failure, attempt } = useAction();
  const isForm = entered.json === undefined;

  const send = (request: Input<'run'>) => {
    setOutcome(undefined);
    return attempt(async () => setOutcome({ request, ...(await act('run', request)) }));
  };
  const submit = (event: Event) => {
    event.preventDefault();
    if (!busy) void send({ ...viewpoint, name: ability.name, input: entered.text });
  };

  if (status.source.kind === 'snapshot')
    return <Empty title="A snapshot cannot run abilities">Start the console with --site or --plugin.</Empty>;
  const { request, question, page } = outcome ?? {};
  const answer = (accepted: boolean) =>
    request &&
    question &&
    send({ ...request, profile: viewpoint.profile, answer: { ticket: question.ticket, accepted } });
  const readOn = (cursor: string) =>
    attempt(async () => {
      const next = await act('readOn', { profile: request?.profile, cursor });
      setOutcome(request && { request, page: next });
    });
  const modes = (
    <Choice
      label="Enter as"
      value={isForm ? 'Form' : 'JSON'}
      options={['Form', 'JSON']}
      onChange={(mode) => (mode === 'JSON' ? entered.setJson(entered.text) : entered.showForm())}
    />
  );

  return (
    <>
      <Panel title="Input" aside={modes}>
        <form class="form" onSubmit={submit}>
          {isForm ? (
            ability.input || entered.draft ? (
              <ValueEditor
                label={controlFor(ability.input ?? {}, entered.draft) === 'object' ? '' : 'Value'}
                schema={ability.input ?? {}}
                draft={entered.draft}
                onChange={entered.setDraft}
              />
            ) : (
              <p class="muted">It takes no input.</p>
            )
          ) : (
            <textarea
              class="code tall"
              aria-label="Input as JSON"
              placeholder="{}"
              spellcheck={false}
              value={entered.text}
              onInput={(event) => entered.setJson(event.currentTarget.value)}
            />
          )}
          {entered.isUnreadable && (
            <Problem failure={{ message: 'This is not valid JSON, so the form cannot show it.' }} />
          )}
          <div class="buttons">
            <button type="submit" class="button primary" aria-busy={busy}>
              Run
            </button>
            <span class="muted">
              {ability.effect === 'read' ? 'It only reads.' : 'This really changes the site.'} The call is
              recorded in the audit log.
            </span>
          </div>
        </form>
      </Panel>

      <div class="outcome" aria-live="polite" ref={outcome || failure ? reveal : undefined}>
        <Problem failure={failure} />
        {question && (
          <Panel title="Confirm this call">
            <ReviewCard review={question.review}>
              <button type="button" class="button" onClick={() => answer(false)}>
                Cancel
              </button>
              <button type="button" class="button danger" onClick={() => answer(true)}>
                Confirm
              </button>
            </ReviewCard>
          </Panel>
        )}
        {page && <Result page={page} onReadOn={readOn} />}
      </div>
    </>
  );
}

function Result({ page, onReadOn }: { page: Output<'readOn'>; onReadOn(cursor: string): void }) {
  const { body, images, tokens } = page;
  const cursor = body.next_cursor;
  return (
    <Panel title="Result" aside={`As an agent gets it · ${counted(tokens, 'token')}`}>
      <Json value={body} />
      {images.map(({ mimeType, data }) => (
        <img key={data} class="picture" src={`data:${mimeType};base64,${data}`} alt="From the result" />
      ))}
      {typeof cursor === 'string' && (
        <button type="button" class="more" onClick={() => onReadOn(cursor)}>
          Next page
        </button>
      )}
    </Panel>
  );
}

import { useEffect } from 'preact/hooks';
import type { Output } from '../../api.js';
import { useConsole } from '../../data.js';
import { counted } from '../../format.js';
import { Choice } from '../../parts/controls.js';
import { Empty, Problem } from '../../parts/feedback.js';
import { Json } from '../../parts/json.js';
import { Panel, reveal } from '../../parts/layout.js';
import { ReviewCard } from '../../parts/review.js';
import { ValueEditor } from './field.js';
import { controlFor } from './fields.js';
import { useInput } from './input.js';
import { useRun } from './run-state.js';

export function Run({ ability }: { ability: Output<'ability'> }) {
  const { status } = useConsole();
  const entered = useInput(ability.name);
  const {
    request,
    question,
    page,
    busy = false,
    failure,
    run,
    answer,
    withdrawQuestion,
    readOn,
  } = useRun(ability.name);
  const isForm = entered.json === undefined;
  const isOutdated = question && request?.input !== entered.text;
  useEffect(() => {
    if (isOutdated) withdrawQuestion();
  }, [isOutdated]);

  const submit = (event: Event) => {
    event.preventDefault();
    run(entered.text);
  };

  if (status.source.kind === 'snapshot')
    return <Empty title="A snapshot cannot run abilities">Start the console with --site or --plugin.</Empty>;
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

      <div class="outcome" aria-live="polite" ref={question || page || failure ? reveal : undefined}>
        <Problem failure={failure} />
        {question && !isOutdated && (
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

import type { Finding } from '../../../../authoring/lint/model.js';
import type { Change } from '../../../../schema/model.js';
import { revealHidden } from '../../../../util/text.js';
import { useConsole, useRead } from '../../data.js';
import { counted } from '../../format.js';
import { Choice } from '../../parts/controls.js';
import { Empty, Loaded } from '../../parts/feedback.js';
import { FindingRemark } from '../../parts/finding.js';
import { Json, type Remark } from '../../parts/json.js';
import { Panel } from '../../parts/layout.js';
import { setParams } from '../../route.js';

const INPUT = '/input_schema';

function findingRemarks(findings: readonly Finding[]): Remark[] {
  return findings.flatMap(({ alsoAt = [], ...finding }) =>
    [finding.pointer, ...alsoAt]
      .filter((pointer) => `${pointer}/`.startsWith(`${INPUT}/`))
      .map((pointer) => ({
        pointer: pointer.slice(INPUT.length),
        content: (
          <FindingRemark
            finding={
              pointer === finding.pointer
                ? finding
                : { ...finding, message: 'The same here.', location: undefined }
            }
          />
        ),
      })),
  );
}

function repairRemark({ pointer, message, lossy }: Change): Remark {
  const content = (
    <p class="remark violet">
      <b>{lossy ? 'lossy repair' : 'repair'}</b> {revealHidden(message)}
    </p>
  );
  return { pointer, content };
}

function unlistedRemark(pointer: string): Remark {
  const content = (
    <p class="remark violet">
      <b>not listed</b> WordPress takes this key out of its REST list, so no client gets it.
    </p>
  );
  return { pointer, content };
}

export function Schemas({ name, findings }: { name: string; findings: readonly Finding[] | undefined }) {
  const { status, viewpoint, dialect } = useConsole();
  const reading = useRead('schema', { ...viewpoint, name, dialect });
  const linted = findingRemarks(findings ?? []);
  return (
    <>
      <Choice
        label="Dialect"
        value={dialect}
        options={status.dialects}
        onChange={(chosen) => setParams({ dialect: chosen })}
      />
      <Loaded reading={reading}>
        {({ original, isAsWritten, unlisted, compiled, repairs = [], leftOut, tool, tokens = 0 }) => (
          <>
            <div class="pair">
              <Panel
                title="Original"
                aside={`${isAsWritten ? 'As written' : 'As listed'} · ${counted(repairs.length, 'repair')} · ${findings ? counted(linted.length, 'finding') : 'loading findings…'}`}
              >
                <Json
                  value={original}
                  remarks={[...linted, ...unlisted.map(unlistedRemark), ...repairs.map(repairRemark)]}
                />
              </Panel>
              <Panel
                title="Compiled"
                aside={repairs.length > 0 && <span class="key-mark green">Changed lines</span>}
              >
                {compiled ? (
                  <Json value={compiled} against={original} />
                ) : (
                  <Empty title="Left out of this dialect">{leftOut}</Empty>
                )}
              </Panel>
            </div>
            {tool && (
              <details class="panel">
                <summary class="panel-head">
                  <h2>As a tool of its own</h2>
                  <span class="panel-aside">{counted(tokens, 'token')}</span>
                </summary>
                <Json value={tool} />
              </details>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

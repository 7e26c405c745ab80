import { type ComponentChildren, Fragment } from 'preact';
import { useMemo } from 'preact/hooks';
import { revealHidden } from '../../../util/text.js';
import { usePaged } from './controls.js';
import { type JsonLine, jsonLines, nearestPointer } from './json-lines.js';

const LINES_AT_ONCE = 600;

export interface Remark {
  readonly pointer: string;
  readonly content: ComponentChildren;
}

interface Props {
  value: unknown;
  /** Each is shown under the line that it points to. */
  remarks?: readonly Remark[];
  /** Marks the lines that this other value does not have. */
  against?: unknown;
}

const identity = ({ pointer, text }: JsonLine) => `${pointer} ${text}`;

export function Json({ value, remarks = [], against }: Props) {
  const lines = useMemo(() => jsonLines(value), [value]);
  const others = useMemo(() => against !== undefined && new Set(jsonLines(against).map(identity)), [against]);
  const pointers = useMemo(() => new Set(lines.map(({ pointer }) => pointer)), [lines]);
  const placed = Map.groupBy<string | undefined, Remark>(remarks, ({ pointer }) =>
    nearestPointer(pointer, pointers),
  );
  const [shown, more] = usePaged(lines, LINES_AT_ONCE);
  return (
    <div class="json">
      {shown.map((line, at) => {
        const { pointer, depth, key, text, kind, comma } = line;
        const differs = others && pointer !== undefined && !others.has(identity(line));
        return (
          <Fragment key={at}>
            <div class={differs ? 'line differs' : 'line'} style={{ '--depth': depth }}>
              {key !== undefined && <span class="key">{revealHidden(JSON.stringify(key))}: </span>}
              <span class={kind}>{revealHidden(text)}</span>
              {comma && ','}
            </div>
            {placed.has(pointer) && (
              <div class="remarks" style={{ '--depth': depth }}>
                {placed.get(pointer)?.map(({ content }) => content)}
              </div>
            )}
          </Fragment>
        );
      })}
      {more}
    </div>
  );
}

import type { Finding } from '../../../authoring/lint/model.js';
import { revealHidden } from '../../../util/text.js';
import { counted } from '../format.js';
import { SEVERITY_TONES } from './badges.js';

/** A lint finding, which opens to show its fix. */
export function FindingRemark({ finding }: { finding: Finding }) {
  const { severity, rule, message, fix, alsoAt, location } = finding;
  return (
    <details class={`remark ${SEVERITY_TONES[severity]}`}>
      <summary>
        <b>{severity}</b> {revealHidden(message)}{' '}
        {alsoAt && `Also in ${counted(alsoAt.length, 'other place')}. `}
        <span class="rule">
          {rule}
          {location && ` · ${location.file}:${location.line}`}
        </span>
      </summary>
      <pre>{revealHidden(fix)}</pre>
    </details>
  );
}

import { isObject } from '../../util/json.js';
import { clip, oneLine } from '../../util/text.js';
import type { Target } from '../../writes/change.js';
import type { AuditRecord } from './record.js';

const LIMITS = { text: 300, members: 30, input: 4000, title: 120 };

/** Enough to tell what was done, without the log keeping whole posts and files. */
export function abridged(input: unknown): unknown {
  const short = shorten(input);
  if (lengthOf(short) <= LIMITS.input) return short;
  if (!isObject(short)) return clip(JSON.stringify(short), LIMITS.input);
  // The longest members go first, so that an id is never lost behind a text.
  const members = Object.entries(short).sort(([, a], [, b]) => lengthOf(a) - lengthOf(b));
  let room = LIMITS.input;
  const kept = members.filter((member) => {
    room -= lengthOf(member);
    return room > 0;
  });
  const others = members.slice(kept.length).map(([key]) => key);
  return { ...Object.fromEntries(kept), '…': clip(others.join(', '), LIMITS.text) };
}

/** Every target is kept, so that the log can be searched by any of them. Only the first ones keep their links. */
export function auditTargets(targets: readonly Target[]): AuditRecord['targets'] {
  return targets.map(({ kind, id, title, link }, at) => ({
    kind,
    id,
    title: oneLine(title, LIMITS.title) || undefined,
    link: at < LIMITS.members ? link : undefined,
  }));
}

function shorten(value: unknown): unknown {
  if (typeof value === 'string') return clip(value, LIMITS.text);
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, shorten(child)]));
  if (!Array.isArray(value)) return value;
  const rest = value.length - LIMITS.members;
  return [...value.slice(0, LIMITS.members).map(shorten), ...(rest > 0 ? [`… ${rest} more`] : [])];
}

const lengthOf = (value: unknown): number => JSON.stringify(value)?.length ?? 0;

import type { ComponentChildren } from 'preact';
import { revealHidden } from '../../../util/text.js';
import type { Failure } from '../api.js';
import type { Reading } from '../data.js';

export function Problem({ failure }: { failure: Failure | undefined }) {
  if (!failure) return null;
  return (
    <div class="notice red" role="alert">
      <strong>{revealHidden(failure.message)}</strong>
      {failure.hint && <span>{revealHidden(failure.hint)}</span>}
    </div>
  );
}

export function Notice({
  tone = 'amber',
  children,
}: {
  tone?: 'amber' | 'blue';
  children: ComponentChildren;
}) {
  return <div class={`notice ${tone}`}>{children}</div>;
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

interface LoadedProps<T> {
  reading: Reading<T>;
  waiting?: string;
  children(data: T): ComponentChildren;
}

export function Loaded<T>({ reading: { data, failure }, waiting = 'Loading…', children }: LoadedProps<T>) {
  // The shell says so once when the console has gone, and what was read before can still be looked at.
  if (failure && failure.code !== 'unreachable') return <Problem failure={failure} />;
  if (data !== undefined) return <>{children(data)}</>;
  return (
    <p class="loading" role="status">
      {waiting}
    </p>
  );
}

import { nameTarget } from '../../writes/change.js';
import type { AuditRecord } from './record.js';

const NAMED = 2;

/** The first targets of a record, on one line. */
export function describeTargets(targets: AuditRecord['targets'] = []): string {
  const names = targets
    .slice(0, NAMED)
    .map(({ title = '', ...target }) => nameTarget({ ...target, title, action: 'update' }));
  return `${names.join(', ')}${targets.length > NAMED ? ` and ${targets.length - NAMED} more` : ''}`;
}

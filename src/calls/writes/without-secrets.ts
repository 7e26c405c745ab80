import { isObject, type JsonObject, pickFields } from '../../util/json.js';
import { holdsSecret } from '../../util/secrets/names.js';
import { maskText } from '../../util/secrets/text.js';
import type { ChangeStep } from '../../writes/change.js';

/** A step as the journal may keep it. Fields that hold passwords or keys are only named. */
export function withoutSecrets(step: ChangeStep): ChangeStep {
  const { action, before, after, irreversible, error } = step;
  const fields = Object.keys({ ...before, ...after });
  const withheld = fields.filter((field) =>
    [before, after].some((values) => hasSecret(field, values?.[field])),
  );
  const kept = (values: JsonObject | undefined) =>
    values && pickFields(values, (_, field) => !withheld.includes(field));
  const isAllSecret = action !== 'create' && withheld.length > 0 && withheld.length === fields.length;
  return {
    ...step,
    before: kept(before),
    after: kept(after),
    withheld: withheld.length > 0 ? withheld : undefined,
    irreversible:
      irreversible ?? (isAllSecret ? 'It changed only secrets, which are not recorded.' : undefined),
    error: error && maskText(error),
  };
}

function hasSecret(name: string, value: unknown): boolean {
  if (value === undefined || value === null || value === '' || typeof value === 'boolean') return false;
  if (holdsSecret(name, value)) return true;
  // As in `{key: 'api_key', value: …}`.
  const named = isObject(value) ? String(value.key ?? value.id ?? value.name ?? '') : '';
  return (
    typeof value === 'object' &&
    Object.entries(value).some(([key, child]) => hasSecret(key === 'value' ? named : key, child))
  );
}

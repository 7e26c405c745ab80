import type { Ability } from '../../catalog/ability.js';
import { targetOf } from '../../catalog/change.js';
import type { Outcome, StepStatus, StoredRecord } from '../../catalog/plan.js';
import type { StoredStep } from '../../changes/format.js';
import type { CheckedStep } from '../../plans/check.js';
import { previewTargetOf } from '../../plans/preview.js';
import type { ItemResult } from '../../plans/result.js';
import { pickFields, restoreValues } from '../../plans/steps.js';
import { asObject, isObject, type JsonObject } from '../../util/json.js';
import { holdsSecret } from '../../util/secrets/names.js';
import { oneLine } from '../../util/text.js';
import { redact } from '../audit/redact.js';

export const NO_PLAN = 'This ability does not say what it changes, so it cannot be undone from here.';
const NO_ANSWER = 'The site did not answer, so what there is to undo is not known.';
const MAX_TITLE_LENGTH = 200;

/** A step as the journal keeps it before it is sent. */
export function plannedStep(checked: CheckedStep): StoredStep {
  const target = targetOf(previewTargetOf(checked));
  const type = checked.step.type.name;
  const title = oneLine(target.title, MAX_TITLE_LENGTH);
  return { ...target, title, key: `${type} ${target.id ?? title}`, type, status: 'not sent' };
}

/** A step whose answer has not come. Its planned values let an undo tell later whether it was stored. */
export function unansweredStep(checked: CheckedStep): StoredStep {
  const { step, irreversible } = checked;
  const { action, before, fields } = step;
  const known =
    before && action === 'update'
      ? withoutSecrets(restoreValues(before, Object.keys(fields)), fields)
      : undefined;
  return {
    ...plannedStep(checked),
    status: 'unknown',
    ...known,
    irreversible: irreversible ?? (known ? known.irreversible : NO_ANSWER),
  };
}

/** Undefined if WordPress stored nothing new. */
export function finishedStep(checked: CheckedStep, outcome: Outcome): StoredStep | undefined {
  const { step, status, before, after, changed, error } = outcome;
  const planned = {
    ...plannedStep(checked),
    status,
    error: error && oneLine(error.message, MAX_TITLE_LENGTH),
  };
  if (status === 'unknown') return { ...unansweredStep(checked), error: planned.error };
  if (status !== 'done' && changed.length === 0) return planned;
  if (step.action === 'update' && changed.length === 0) return undefined;

  const valuesOf = (record: StoredRecord | undefined) =>
    record && restoreValues(record, step.action === 'update' ? changed : Object.keys(record.fields));
  const values = withoutSecrets(
    checked.irreversible && !after ? undefined : valuesOf(before),
    valuesOf(after),
  );
  const { id, title = '', link } = after ?? before ?? {};
  const irreversible = checked.irreversible ?? (step.action === 'create' ? undefined : values.irreversible);
  return {
    ...planned,
    kind: (after ?? step).type.label,
    type: (after ?? step).type.name,
    id,
    title: oneLine(title, MAX_TITLE_LENGTH),
    link,
    ...values,
    irreversible,
  };
}

/** One call of an ability that has no plan. It is known by its input, and by the id in that or in its result. */
export function unplannedStep(
  ability: Ability,
  input: unknown,
  index: number,
  status: StepStatus,
  result?: ItemResult,
): StoredStep {
  const id = asObject(input).id ?? asObject(result?.value).id;
  return {
    key: String(index),
    action: 'run',
    kind: ability.label,
    id: typeof id === 'number' || typeof id === 'string' ? id : undefined,
    title: oneLine(JSON.stringify(redact(input, ability.inputSchema).value) ?? '', MAX_TITLE_LENGTH),
    status,
    irreversible: NO_PLAN,
    error: result?.error && oneLine(result.error.message, MAX_TITLE_LENGTH),
  };
}

function withoutSecrets(before: JsonObject | undefined, after: JsonObject | undefined) {
  const fields = Object.keys({ ...before, ...after });
  const withheld = fields.filter((field) =>
    [before, after].some((values) => hasSecret(field, values?.[field])),
  );
  const kept = (values: JsonObject | undefined) =>
    values && pickFields(values, (_, field) => !withheld.includes(field));
  return {
    before: kept(before),
    after: kept(after),
    withheld: withheld.length > 0 ? withheld : undefined,
    irreversible:
      withheld.length > 0 && withheld.length === fields.length
        ? 'It changed only secrets, which are not recorded.'
        : undefined,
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

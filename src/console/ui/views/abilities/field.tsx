import { useId } from 'preact/hooks';
import type { Field } from './fields.js';

interface Props {
  field: Field;
  value: string;
  onInput(value: string): void;
}

const wording = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

export function FieldRow({ field: { name, schema, kind, choices, required }, value, onInput }: Props) {
  const id = useId();
  const fallback = schema.default === undefined ? undefined : `Default: ${wording(schema.default)}`;
  const control = {
    id,
    value,
    'aria-describedby': `${id}-help`,
    'aria-required': required,
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
  };
  return (
    <div class="field">
      <div>
        <label for={id} class="name">
          {name}
        </label>
        <span class="muted">
          {[schema.format ?? schema.type ?? 'any'].flat().join(' or ')}
          {required && <span class="required"> · required</span>}
        </span>
      </div>
      <div>
        {kind === 'choice' ? (
          <select {...control}>
            <option value="">{fallback ?? 'Not set'}</option>
            {choices.map((choice) => (
              <option key={JSON.stringify(choice)} value={JSON.stringify(choice)}>
                {wording(choice)}
              </option>
            ))}
          </select>
        ) : kind === 'number' ? (
          <input {...control} inputMode="decimal" placeholder={fallback} />
        ) : (
          <textarea
            {...control}
            class={kind === 'json' ? 'code' : undefined}
            rows={1}
            placeholder={fallback ?? (kind === 'json' ? 'JSON' : undefined)}
          />
        )}
        <p id={`${id}-help`} class="muted">
          {schema.description}
        </p>
      </div>
    </div>
  );
}

import { useId, useState } from 'preact/hooks';
import type { JsonSchema } from '../../../../schema/model.js';
import {
  type Draft,
  type DraftList,
  type DraftObject,
  isList,
  isObject,
  isSentEmpty,
  isTyped,
  writeDraft,
} from './draft.js';
import {
  choicesOf,
  controlFor,
  type Field,
  fieldsOf,
  itemsOf,
  takesOwnKeys,
  typedInto,
  typesOf,
} from './fields.js';

interface Props {
  /** Such as `lines 2 quantity`, for those who cannot see the nesting. */
  label: string;
  schema: JsonSchema;
  draft: Draft;
  onChange(draft: Draft): void;
  /** The id of the control, where a label and a description point to it. */
  id?: string;
  required?: boolean;
}

const wording = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

/** The controls for one value of any shape. */
export function ValueEditor(props: Props) {
  const control = controlFor(props.schema, props.draft);
  if (control === 'object') return <ObjectEditor {...props} />;
  return control === 'list' ? <ListEditor {...props} /> : <ScalarEditor {...props} />;
}

function ScalarEditor({ label, schema, draft, onChange, id, required }: Props) {
  const control = controlFor(schema, draft);
  const fallback = schema.default === undefined ? undefined : `Default: ${wording(schema.default)}`;
  const shared = {
    id,
    value: isTyped(draft) ? draft.typed : '',
    'aria-label': label,
    'aria-describedby': id && `${id}-help`,
    'aria-required': required,
    onInput: ({ currentTarget: { value } }: { currentTarget: { value: string } }) =>
      onChange(value ? typedInto(schema, draft, value) : undefined),
  };
  if (control === 'number') return <input {...shared} inputMode="decimal" placeholder={fallback} />;
  if (control !== 'choice') {
    const placeholder = fallback ?? (control === 'json' ? 'Text or JSON' : undefined);
    return (
      <textarea
        {...shared}
        class={control === 'json' ? 'code' : undefined}
        rows={1}
        placeholder={placeholder}
      />
    );
  }
  const chosen = writeDraft(draft);
  const choices = new Map(choicesOf(schema).map((choice) => [JSON.stringify(choice), wording(choice)]));
  if (chosen && !choices.has(chosen)) choices.set(chosen, chosen);
  return (
    <select {...shared} value={chosen}>
      <option value="">{fallback ?? 'Not set'}</option>
      {[...choices].map(([json, text]) => (
        <option key={json} value={json}>
          {text}
        </option>
      ))}
    </select>
  );
}

function ListEditor({ label, schema, draft, onChange, id }: Props) {
  // There is always a row to type in. While it is empty, the list is left out.
  const items: DraftList = isList(draft) && draft.length > 0 ? draft : [undefined];
  const change = (next: DraftList) => onChange(next.length > 1 || next[0] ? next : undefined);
  return (
    <div class="items">
      {items.map((item, at) => (
        <div key={at} class="item">
          <ValueEditor
            label={`${label} ${at + 1}`}
            schema={itemsOf(schema)}
            draft={item}
            onChange={(next) => change(items.with(at, next))}
            id={at === 0 ? id : undefined}
          />
          <button
            type="button"
            class="button square"
            aria-label={`Remove item ${at + 1} of ${label}`}
            onClick={() => change(items.toSpliced(at, 1))}
          >
            ×
          </button>
        </div>
      ))}
      <button
        type="button"
        class="button"
        aria-label={`Add an item to ${label}`}
        onClick={() => change([...items, undefined])}
      >
        Add an item
      </button>
    </div>
  );
}

function ObjectEditor({ label, schema, draft, onChange }: Props) {
  const members: DraftObject = isObject(draft) ? draft : new Map();
  const declared = fieldsOf(schema);
  const set = (name: string, member: Draft) => {
    const next = new Map(members).set(name, member);
    if (!member && declared.some((field) => field.name === name)) next.delete(name);
    onChange(next.size > 0 ? next : undefined);
  };
  return (
    <div class={label ? 'fields nested' : 'fields'}>
      {fieldsOf(schema, members).map((field) => (
        <FieldRow
          key={field.name}
          parent={label}
          field={field}
          draft={members.get(field.name)}
          onChange={(member) => set(field.name, member)}
        />
      ))}
      {takesOwnKeys(schema) && <NewKey parent={label} onAdd={(name) => set(name, members.get(name))} />}
    </div>
  );
}

function FieldRow({
  parent,
  field,
  draft,
  onChange,
}: { parent: string; field: Field } & Pick<Props, 'draft' | 'onChange'>) {
  const { name, schema, required } = field;
  const id = useId();
  const isWide =
    controlFor(schema, draft) === 'object' || controlFor(itemsOf(schema), undefined) === 'object';
  const help = (
    <p id={`${id}-help`} class="muted">
      {schema.description}
    </p>
  );
  return (
    <div class={isWide ? 'field wide' : 'field'}>
      <div>
        <label for={id} class="name">
          {name}
        </label>
        <span class="muted">
          {schema.format ?? (typesOf(schema).join(' or ') || 'any')}
          {required && <span class="required"> · required</span>}
        </span>
        {isWide && help}
      </div>
      <div>
        <ValueEditor label={`${parent} ${name}`.trim()} {...{ schema, draft, onChange, id, required }} />
        {isSentEmpty(draft) && (
          <p class="cleared amber">
            It is sent empty, so a stored value will be cleared.
            <button
              type="button"
              class="button"
              aria-label={`Leave out ${name}`}
              onClick={() => onChange(undefined)}
            >
              Leave out
            </button>
          </p>
        )}
        {!isWide && help}
      </div>
    </div>
  );
}

function NewKey({ parent, onAdd }: { parent: string; onAdd(name: string): void }) {
  const [name, setName] = useState('');
  const add = (event: Event) => {
    event.preventDefault();
    if (name.trim()) onAdd(name.trim());
    setName('');
  };
  return (
    <div class="item">
      <input
        aria-label={`New key in ${parent || 'the input'}`}
        placeholder="Key"
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
        onKeyDown={(event) => event.key === 'Enter' && add(event)}
      />
      <button type="button" class="button" onClick={add}>
        Add a key
      </button>
    </div>
  );
}

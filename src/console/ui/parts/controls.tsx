import { useEffect, useId, useState } from 'preact/hooks';
import type { Action } from '../data.js';
import { number } from '../format.js';
import { useRemembered } from '../place.js';
import { Icon } from './icon.js';

interface SelectProps<T extends string> {
  label: string;
  /** Shows the label, which is otherwise only read out. */
  labelled?: boolean;
  value: T | undefined;
  /** The wording of an option that chooses nothing. */
  any?: string;
  options: readonly (T | readonly [value: T, wording: string])[];
  onChange(value: NoInfer<T> | undefined): void;
}

export function Select<T extends string>({ label, labelled, value, any, options, onChange }: SelectProps<T>) {
  const id = useId();
  const choices = options.map((option) =>
    typeof option === 'string' ? ([option, option] as const) : option,
  );
  // A filter can outlive what it chose, and must then still show why nothing matches.
  if (value && !choices.some(([key]) => key === value)) choices.push([value, value]);
  return (
    <span class="select">
      <label for={id} class={labelled ? 'muted' : 'unseen'}>
        {label}
      </label>
      <select
        id={id}
        class={any && value ? 'chosen' : undefined}
        value={value ?? ''}
        onChange={(event) => onChange((event.currentTarget.value as T) || undefined)}
      >
        {any && <option value="">{any}</option>}
        {choices.map(([key, wording]) => (
          <option key={key} value={key}>
            {wording}
          </option>
        ))}
      </select>
    </span>
  );
}

interface SearchBoxProps {
  label: string;
  placeholder?: string;
  value: string;
  onInput(value: string): void;
}

export function SearchBox({ label, placeholder = label, value, onInput }: SearchBoxProps) {
  return (
    <span class="search-box">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        spellcheck={false}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </span>
  );
}

interface ChoiceProps<T extends string> {
  label: string;
  value: T;
  options: readonly T[];
  onChange(value: NoInfer<T>): void;
}

/** Radio buttons that look like one control. */
export function Choice<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {option}
        </label>
      ))}
    </div>
  );
}

interface SwitchProps {
  label: string;
  on: boolean;
  disabled: boolean;
  /** Tells whether the change was saved. */
  onChange(on: boolean): Promise<boolean>;
}

/** It moves at once, and moves back if the change could not be saved. */
export function Switch({ label, on, disabled, onChange }: SwitchProps) {
  const [shown, setShown] = useState(on);
  useEffect(() => setShown(on), [on]);
  return (
    <input
      type="checkbox"
      role="switch"
      class="switch"
      aria-label={label}
      aria-checked={shown}
      checked={shown}
      disabled={disabled}
      onChange={async ({ currentTarget: { checked } }) => {
        setShown(checked);
        if (!(await onChange(checked))) setShown(!checked);
      }}
    />
  );
}

/** The first items of a long list, and a button for more. A page stays quick by drawing only these. */
export function usePaged<T>(
  items: readonly T[],
  pageSize: number,
  { atLeast = 0, rememberAs }: { atLeast?: number; rememberAs?: string } = {},
) {
  const [asked, setCount] = useRemembered(rememberAs, pageSize);
  const count = Math.max(asked, Math.ceil(atLeast / pageSize) * pageSize);
  const rest = items.length - count;
  const more = rest > 0 && (
    <button type="button" class="more" onClick={() => setCount(count + pageSize)}>
      Show {number(Math.min(rest, pageSize))} more{rest > pageSize && ` of ${number(rest)}`}
    </button>
  );
  return [items.slice(0, count), more] as const;
}

/** The second click of a double click would land on whatever has moved into this button's place. */
export const onSingleClick = (action: Action, work: () => Promise<unknown>) => (event: MouseEvent) =>
  event.detail < 2 && !action.busy && action.attempt(work);

const SETTLE_MS = 600;

/** True for a moment after a card has changed its place, since a click then was aimed at another. */
export function useHasMoved(keys: readonly string[]): boolean {
  const [settled, setSettled] = useState(keys);
  const moved = settled.some((key, at) => keys[at] !== key);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(keys), moved ? SETTLE_MS : 0);
    return () => clearTimeout(timer);
  }, [keys.join()]);
  return moved;
}

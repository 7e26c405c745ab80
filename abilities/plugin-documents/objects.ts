import type { PartRules } from '../../src/packs/sections/documents.js';
import { asObject, isObject, type JsonObject } from '../../src/util/json.js';
import { copyJson, keysOf, orderedObject } from '../documents/json-text.js';
import { invalid, notApplicable } from '../support/refusal.js';
import type { Collection, Slot } from './collection.js';
import { htmlOf } from './text.js';

interface Entry {
  readonly id: string;
  readonly values: JsonObject;
}

type Setting = NonNullable<PartRules['settings']>[string];

/** An address, with or without a name before it, or a tag that the plugin fills in. */
const RECIPIENT =
  /^([^<>@\r\n]*<[^\s@<>]+@[^\s@<>]+\.\w+>|[^\s@<>]+@[^\s@<>]+\.\w+|\{[^{}\r\n]+\}|\[[^[\]\r\n]+\])$/;

/** One object, or objects by their ids. `prefix` starts their refs, and `counter` holds the next id. */
export function objects(
  rules: PartRules,
  { owner, key }: Slot,
  prefix: string,
  counter: Slot | undefined,
): Collection<Entry> {
  const stored = owner[key];
  const isOne = rules.form === 'one';
  const first = (
    isOne
      ? [{ id: '', values: stored }]
      : keysOf(stored).map((id) => ({ id, values: (stored as JsonObject)[id] }))
  ).filter((entry): entry is Entry => isObject(entry.values));
  const items = [...first];
  const settings = Object.entries(rules.settings ?? {});
  const [main = ''] = settings[0] ?? [];
  let nextId = Math.max(
    1,
    Number(counter?.owner[counter.key]) || 0,
    ...first.map(({ id }) => Number(id) + 1 || 0),
  );
  const withNewId = (values: JsonObject): Entry => {
    const id = String(nextId++);
    if (counter) counter.owner[counter.key] = nextId;
    return { id, values: 'id' in values ? Object.assign(values, { id }) : values };
  };
  const set = ({ values }: Entry, attributes: JsonObject, markdown: string | undefined) => {
    const text = markdown !== undefined && {
      [main]: rules.settings?.[main]?.type === 'html' ? htmlOf(markdown) : markdown.trim(),
    };
    const changed: [name: string, Setting][] = [];
    for (const [given, value] of Object.entries({ ...attributes, ...text })) {
      const [name, setting] =
        settings.find(
          ([each, { key }]) => given === each || given === key || (given === 'text' && each === main),
        ) ?? [];
      if (!name || !setting)
        throw notApplicable(
          `This ${rules.name} has no ${given}`,
          `It takes ${settings.map(([each]) => each).join(', ')}.`,
        );
      const next = storedValue(name, setting, value);
      if (next === undefined) delete values[setting.key ?? name];
      else values[setting.key ?? name] = next;
      if (next) changed.push([name, setting]);
      for (const [key, needed] of Object.entries(setting.brings?.[next ?? ''] ?? {}))
        values[key] ??= structuredClone(needed);
    }
    for (const [name, setting] of changed) requireUsed(name, setting, values);
  };
  return {
    rules,
    items,
    refOf: ({ id }) => [prefix, id].filter(Boolean).join('.'),
    describe({ values }) {
      const all = settings.map(([name, { key = name, type }]) => [
        name,
        type === 'flag' ? Boolean(values[key]) : (values[key] ?? ''),
      ]);
      return {
        text: String(all[0]?.[1]),
        text_in: main,
        attributes: Object.fromEntries(all.slice(1).filter(([, value]) => value !== '')),
      };
    },
    set,
    create(markdown) {
      if (!rules.new)
        throw notApplicable(`A new ${rules.name} needs more than a text`, 'Copy one, with attributes.');
      const lines = markdown.split('\n').map((line) => line.replace(/^\s*[-*]\s+/, '').trim());
      return lines.filter(Boolean).map((line) => {
        const entry = withNewId(structuredClone(asObject(rules.new)));
        set(entry, {}, line);
        return entry;
      });
    },
    copy: ({ values }) => withNewId(copyJson(values)),
    store() {
      if (items.length !== first.length || items.some((item, index) => item !== first[index]))
        owner[key] = orderedObject(items.map(({ id, values }) => [id, values]));
    },
  };
}

function requireUsed(name: string, { only_if = {} }: Setting, values: JsonObject): void {
  const [key, needed] = Object.entries(only_if).find(([each, value]) => values[each] !== value) ?? [];
  if (key)
    throw notApplicable(
      `Nobody would see this ${name}, since the ${key} is ${JSON.stringify(values[key] ?? '')}`,
      `To use it, also set ${key} to ${JSON.stringify(needed)}.`,
    );
}

function storedValue(name: string, { type, choices }: Setting, value: unknown): string | undefined {
  if (type === 'flag') {
    if (!/^(true|false|1|0|null|)$/.test(String(value))) throw invalid(`${name} is true or false`);
    return /^(true|1)$/.test(String(value)) ? '1' : undefined;
  }
  if (typeof value === 'object' && value !== null) throw invalid(`${name} is a text`);
  const text = String(value ?? '');
  if (choices && !choices.includes(text))
    throw invalid(
      `${name} can be set to ${choices.join(', ')}`,
      'For another kind, copy an item of that kind.',
    );
  if (type === 'recipients' && !text.split(',').every((each) => RECIPIENT.test(each.trim())))
    throw invalid(`${name} is an email address, or several with commas between them`);
  return text;
}

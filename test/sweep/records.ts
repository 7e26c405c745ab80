import { singularWords } from '../../src/authoring/check/purpose.js';
import { asObject, isObject, type JsonObject } from '../../src/util/json.js';
import type { Offered } from './client.js';

/** Something to run an ability on: the input that names it, and what is stored there. */
export interface Target {
  input: JsonObject;
  stored?: JsonObject;
}

interface Kind {
  namespace: string;
  nouns: string[];
  targets: Target[];
}

const VERBS = /^(list|get|query|search|create|add|insert|new)$/;
const NAMES_A_RECORD = /(^|_)(id|slug|key|code|name)$|[a-z]I[dD]$/;
const KEPT_OF_A_KIND = 4;

const namespaceOf = (name: string) => name.split('/')[0];
const sizeOf = ({ stored }: Target) => JSON.stringify(stored).length;

/** The records that the site's lists and creates have shown, by the nouns in those abilities' names. */
export class Records {
  readonly #kinds = new Map<string, Kind>();

  /** Notes the records in a result. `input` names their parent, if they have one. */
  add({ name }: Offered, input: JsonObject, result: unknown): void {
    const nouns = singularWords(name).filter((word) => !VERBS.test(word));
    const key = `${namespaceOf(name)} ${nouns}`;
    const kind = this.#kinds.get(key) ?? { namespace: namespaceOf(name), nouns, targets: [] };
    const found = recordsIn(result).map((stored) => ({ input, stored }));
    const isFound = ({ stored }: Target) => found.some((each) => each.stored.id === stored?.id);
    // The fullest records come first, since they have the most to lose.
    kind.targets = [...found, ...kind.targets.filter((each) => !isFound(each))]
      .sort((a, b) => sizeOf(b) - sizeOf(a))
      .slice(0, KEPT_OF_A_KIND);
    if (kind.targets.length > 0 && nouns.length > 0) this.#kinds.set(key, kind);
  }

  /** The id for a parameter such as `product_id` or `categories`. */
  idFor(ability: Offered, parameter: string): unknown {
    const noun = singularWords(`x/${parameter}`).findLast((word) => word !== 'id');
    const [kind] = this.#nearest(ability, ({ nouns }) => nouns.at(-1) === noun).reverse();
    return kind?.targets[0].stored?.id;
  }

  /** The records that an ability can work on. One that names no record has one empty target. */
  targetsOf(ability: Offered): Target[] {
    const { properties = {}, required = [] } = ability.schema;
    const words = singularWords(ability.name);
    const isCreate = words.some((word) => /^(create|add|insert|new)$/.test(word));
    const keys = Object.keys(properties).filter((key) =>
      required.includes(key)
        ? NAMES_A_RECORD.test(key) && !(isCreate && !/id$/i.test(key))
        : key === 'id' && !isCreate,
    );
    // A create or a list works on the parent: `create-order-note` takes an order.
    const onParent = isCreate || words.includes('list');
    const own = words.filter((word) => !VERBS.test(word));
    const [kind] = this.#nearest(
      ability,
      ({ nouns }) =>
        nouns.every((noun) => words.includes(noun)) && !(onParent && nouns.length === own.length),
    );
    if (!kind || keys.length === 0) return [{ input: {} }];
    return kind.targets.map(({ input, stored = {} }) => {
      const valueAt = (key: string) => {
        const isOwn = singularWords(`x/${key}`).every((word) => word === 'id' || kind.nouns.includes(word));
        return input[key] ?? stored[key] ?? (isOwn ? stored.id : this.idFor(ability, key)) ?? stored.id;
      };
      const named = Object.fromEntries(keys.map((key) => [key, valueAt(key)]));
      return { input: named, stored: onParent ? undefined : stored };
    });
  }

  /** Matching kinds, the one with the most nouns first. The ability's own namespace wins if it has any. */
  #nearest({ name }: Offered, matches: (kind: Kind) => boolean): Kind[] {
    const all = [...this.#kinds.values()].filter(matches).sort((a, b) => b.nouns.length - a.nouns.length);
    const own = all.filter(({ namespace }) => namespace === namespaceOf(name));
    return own.length > 0 ? own : all;
  }
}

function recordsIn(result: unknown): JsonObject[] {
  const isRecord = (value: unknown): value is JsonObject =>
    isObject(value) && ['id', 'ID', 'slug'].some((key) => key in value);
  const found = isRecord(result) ? [result] : [result, ...Object.values(asObject(result))].flat();
  return found.filter(isRecord).map((record) => ({ id: record.ID ?? record.slug, ...record }));
}

import type { Ability } from '../../catalog/ability.js';
import { type Change, type JsonSchema, SchemaError } from '../../schema/index.js';
import { isContainer, own, pointerKeys } from '../../schema/json.js';
import { ORIGIN } from '../../schema/model.js';
import { changeLog, hasSchema, repairWithMarks } from '../../schema/repair/repair.js';
import { partsOf } from '../../schema/tree.js';
import { asObject, isObject, type JsonObject } from '../../util/json.js';

export const INPUT = '/input_schema';
export const OUTPUT = '/output_schema';

/** One part of an input schema, as its author wrote it and as repaired. */
export interface Part {
  readonly pointer: string;
  readonly raw: JsonObject;
  readonly schema: JsonSchema;
}

export interface Parameter extends Part {
  readonly name: string;
}

/** An ability with its schemas read once for all rules. Pointers start at the definition. */
export class Subject {
  readonly input: JsonSchema | undefined;
  readonly output: JsonSchema | undefined;
  readonly description: string;
  readonly parts: readonly Part[];
  readonly parameters: readonly Parameter[];
  /** Why a schema could not be read at all, by its pointer. */
  readonly refusals = new Map<string, string>();
  readonly #changes: Change[] = [];

  constructor(readonly ability: Ability) {
    const { description } = ability.definition;
    this.description = typeof description === 'string' ? description : '';
    this.input = this.#repair(INPUT, ability.inputSchema);
    this.output = this.#repair(OUTPUT, ability.outputSchema);
    this.parts = this.input ? partsOf(this.input).flatMap((schema) => this.#part(schema) ?? []) : [];
    this.parameters = Object.entries(this.input?.properties ?? {}).flatMap(([name, schema]) => {
      const part = this.#part(schema);
      return part ? { ...part, name } : [];
    });
  }

  /** The repairs of these kinds, in the input schema and then in the output schema. */
  repairs(...rules: string[]): Change[] {
    return this.#changes.filter(({ rule }) => rules.includes(rule));
  }

  inputRepairs(...rules: string[]): Change[] {
    return this.repairs(...rules).filter(({ pointer }) => pointer.startsWith(INPUT));
  }

  at(pointer: string): unknown {
    return pointerKeys(pointer).reduce<unknown>(
      (value, key) => (isContainer(value) ? own(value as JsonObject, key) : undefined),
      this.ability.definition,
    );
  }

  parentOf(pointer: string): JsonObject {
    return asObject(this.at(parentPointer(pointer)));
  }

  #part(schema: JsonSchema): Part | undefined {
    const origin = schema[ORIGIN];
    const raw = origin === undefined ? undefined : this.at(INPUT + origin);
    return isObject(raw) ? { pointer: INPUT + origin, raw, schema } : undefined;
  }

  #repair(base: string, raw: unknown): JsonSchema | undefined {
    if (!hasSchema(raw)) return undefined;
    const { changes, report } = changeLog();
    try {
      const schema = repairWithMarks(raw, {}, report);
      for (const change of changes) this.#changes.push({ ...change, pointer: base + change.pointer });
      return schema;
    } catch (error) {
      if (!(error instanceof SchemaError)) throw error;
      this.refusals.set(base, error.message);
      return undefined;
    }
  }
}

export const parentPointer = (pointer: string): string => pointer.slice(0, pointer.lastIndexOf('/'));

export const lastKey = (pointer: string): string => pointerKeys(pointer).at(-1) ?? '';

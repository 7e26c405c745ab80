import { isObject, mapValues, own } from '../json.js';
import type { JsonSchema } from '../model.js';
import { mapChildren } from '../tree.js';
import type { Rules } from './rules.js';

/** Carries a value between two forms of a schema. Each leaves alone a value that it does not recognise. */
export interface Codec {
  express(value: unknown): unknown;
  restore(value: unknown): unknown;
}

export interface Rewritten {
  schema: JsonSchema;
  /** Absent when values look the same before and after. */
  codec?: Codec | undefined;
}

export interface Context {
  rules: Rules;
  report(part: JsonSchema, rule: string, message: string, lossy?: boolean): void;
}

export type Pass = (schema: JsonSchema, context: Context) => Rewritten;

export function chain(steps: readonly (Codec | undefined)[]): Codec | undefined {
  const codecs = steps.filter((codec) => codec !== undefined);
  if (codecs.length <= 1) return codecs[0];
  return {
    express: (value) => codecs.reduce((current, codec) => codec.express(current), value),
    restore: (value) => codecs.reduceRight((current, codec) => codec.restore(current), value),
  };
}

function inside(apply: (value: unknown, direction: keyof Codec) => unknown): Codec {
  return { express: (value) => apply(value, 'express'), restore: (value) => apply(value, 'restore') };
}

/** Runs a pass on a schema's children, and lifts their codecs to the value that holds them. */
export function onChildren(parent: JsonSchema, context: Context, pass: Pass): Rewritten {
  const byName = new Map<string, Codec>();
  const codecs: Codec[] = [];
  let others: Codec | undefined;
  const schema = mapChildren(parent, (child, step) => {
    const { schema: rewritten, codec } = pass(child, context);
    if (!codec) return rewritten;
    if (step.kind === 'property') byName.set(step.name, codec);
    else if (step.kind === 'others') others = codec;
    // Variants that need a codec have been merged to one of each type, so at most one acts on a value.
    else if (step.kind === 'variant') codecs.push(codec);
    else
      codecs.push(inside((list, way) => (Array.isArray(list) ? list.map((item) => codec[way](item)) : list)));
    return rewritten;
  });
  if (byName.size > 0 || others) {
    const member = (value: unknown, name: string, way: keyof Codec): unknown => {
      const codec = own(parent.properties, name) ? byName.get(name) : others;
      return codec ? codec[way](value) : value;
    };
    codecs.push(
      inside((object, way) =>
        isObject(object) ? mapValues(object, (value, name) => member(value, name, way)) : object,
      ),
    );
  }
  return { schema, codec: chain(codecs) };
}

/** Makes a pass over a whole schema from one that rewrites a single part, innermost parts first. */
export function everywhere(rewrite: Pass): Pass {
  const pass: Pass = (schema, context) => {
    const children = onChildren(schema, context, pass);
    const part = rewrite(children.schema, context);
    return { schema: part.schema, codec: chain([children.codec, part.codec]) };
  };
  return pass;
}

/** A property name that is not taken. */
export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let suffix = 2; isTaken(name); suffix++) name = `${wanted}_${suffix}`;
  return name;
}

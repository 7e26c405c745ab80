import { type Change, type JsonSchema, ORIGIN } from '../model.js';
import { changeLog, hasSchema, type RepairOptions, repairWithMarks } from '../repair/repair.js';
import { closeObjects } from './free-form.js';
import { describeRefusedKeywords, limitEnums } from './keywords.js';
import { assertWithinLimits } from './measure.js';
import { requireEverything } from './optional.js';
import { type Codec, type Context, chain, type Pass } from './pass.js';
import { objectRoot } from './root.js';
import { type Dialect, RULES } from './rules.js';
import { completeContainers, renameProperties, simplifyUnions, typeProperties } from './shape.js';

export interface CompileOptions extends RepairOptions {
  dialect?: Dialect | undefined;
}

export interface CompiledSchema {
  /** Always an object, fit to be a tool's input. */
  schema: JsonSchema;
  changes: Change[];
  /**
   * What WordPress expects for the arguments that a model wrote; undefined means no arguments. Throws a
   * `SchemaError` coded `invalid_arguments` when they contradict themselves.
   */
  restore(args: unknown): unknown;
  /** The inverse: an input for WordPress as a model would have to write it. */
  express(input: unknown): unknown;
}

/** Each pass reads the dialect's rules, and does nothing where they ask for nothing. */
const PASSES: readonly Pass[] = [
  objectRoot,
  simplifyUnions,
  completeContainers,
  typeProperties,
  closeObjects,
  renameProperties,
  describeRefusedKeywords,
  requireEverything,
  limitEnums,
];

/** Compiles a schema as WordPress lists it into one that a provider accepts, with the way back. */
export function compileSchema(raw: unknown, { dialect = 'mcp', fixed }: CompileOptions = {}): CompiledSchema {
  const { changes, report } = changeLog();
  const context: Context = {
    rules: RULES[dialect],
    report: (part, rule, message, lossy = false) =>
      report({ pointer: part[ORIGIN] ?? '', rule, message, lossy }),
  };
  let schema: JsonSchema = hasSchema(raw)
    ? repairWithMarks(raw, fixed, report)
    : { type: 'object', properties: {}, additionalProperties: false };
  const codecs: (Codec | undefined)[] = [];
  for (const pass of PASSES) {
    const rewritten = pass(schema, context);
    schema = rewritten.schema;
    codecs.push(rewritten.codec);
  }
  assertWithinLimits(schema, dialect);
  const { express, restore } = chain(codecs) as Codec;
  return { schema: structuredClone(schema), changes, express, restore };
}

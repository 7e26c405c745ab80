import * as z from 'zod';
import type { CallContext } from '../../calls/call.js';
import type { Effect } from '../../catalog/ability.js';
import { compileSchema, type JsonSchema, signature } from '../../schema/index.js';
import { AdapterError } from '../../util/errors.js';
import { asObject, isObject } from '../../util/json.js';
import { oneLine } from '../../util/text.js';
import type { SurfaceSession } from '../session.js';
import type { Tool, ToolAnnotations, ToolOutput } from '../surface.js';
import { parseEmbedded } from './parameters.js';

const MAX_PROBLEMS = 5;

/** Where MCP's default differs, a hint is given, and nowhere else: each costs tokens in every conversation. */
export const HINTS: Readonly<Record<Effect, ToolAnnotations>> = {
  read: { readOnlyHint: true },
  write: { readOnlyHint: false, destructiveHint: false },
  destructive: { readOnlyHint: false, destructiveHint: true },
};

export interface OwnTool<Shape extends z.ZodRawShape> {
  readonly name: string;
  readonly description: string;
  readonly annotations: ToolAnnotations;
  readonly parameters: Shape;
  /** What is advertised as required, where that is more than is insisted on. */
  readonly required?: readonly string[];
  /** Parameters that are understood and not advertised. */
  readonly unlisted?: readonly string[];
  call(args: z.output<z.ZodObject<Shape>> & { site?: string }, context: CallContext): Promise<ToolOutput>;
}

/** One of the adapter's own tools, in the connection's dialect. */
export function ownTool<Shape extends z.ZodRawShape>(session: SurfaceSession, tool: OwnTool<Shape>): Tool {
  const { name, description, annotations } = tool;
  const site = z.string().optional().describe(siteDescription(session));
  const parameters = z.strictObject({ ...tool.parameters, ...(session.sites.length > 1 && { site }) });
  const schema = advertised(parameters, tool);
  const { dialect } = session.settings;
  const compiled = dialect === 'mcp' ? undefined : compileSchema(schema, { dialect });
  return {
    definition: { name, description, inputSchema: compiled?.schema ?? schema, annotations },
    call: (args, context) => {
      const given = parseEmbedded((compiled ? compiled.restore(args) : args) ?? {});
      const parsed = parameters.safeParse(isObject(given) ? withoutNulls(given) : given);
      if (parsed.success) return tool.call(parsed.data as Parameters<typeof tool.call>[0], context);
      const problems = parsed.error.issues.slice(0, MAX_PROBLEMS).map((issue) => explain(issue, schema));
      throw new AdapterError('invalid_arguments', problems.join('\n'), {
        hint: `${name} takes ${signature(schema)}`,
      });
    },
  };
}

export function siteDescription({ sites }: SurfaceSession): string {
  return `A write needs it; the default is ${sites[0].name}`;
}

function advertised(
  parameters: z.ZodObject,
  tool: Pick<OwnTool<never>, 'unlisted' | 'required'>,
): JsonSchema {
  const { properties = {}, required: insisted } = z.toJSONSchema(parameters, { unrepresentable: 'any' });
  const { unlisted = [], required = insisted } = tool;
  const listed = Object.entries(properties).filter(([key]) => !unlisted.includes(key));
  // Bounds are checked when a call comes, and cost tokens in every conversation.
  const bare = (_key: string, value: unknown) => {
    const { minimum, maximum, minItems, maxItems, minLength, maxLength, ...rest } = asObject(value);
    return isObject(value) && typeof value.type === 'string' ? rest : value;
  };
  return JSON.parse(
    JSON.stringify({ type: 'object', properties: Object.fromEntries(listed), required }, bare),
  );
}

/** Models fill parameters that they do not need with null. */
function withoutNulls(args: object): object {
  return Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
}

function explain(issue: z.core.$ZodIssue, schema: JsonSchema): string {
  if (issue.code !== 'unrecognized_keys') {
    return `${issue.path.join('.') || 'arguments'}: ${issue.message.replace(/^Invalid (input|option): /, '')}`;
  }
  const advice = schema.properties?.input ? " The ability's own arguments go inside input." : '';
  return `This tool has no parameter ${oneLine(issue.keys.join(', '), 200)}.${advice}`;
}

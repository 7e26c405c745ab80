import type { CallContext } from '../calls/call.js';
import type { View } from '../policy/view.js';
import type { Image } from '../results/images.js';
import type { Dialect, JsonSchema } from '../schema/index.js';
import type { SessionSettings } from '../sessions/settings.js';
import type { JsonObject } from '../util/json.js';
import type { SurfaceSession } from './session.js';

/** Session settings, with what decides how abilities look as tools. */
export interface SurfaceSettings extends SessionSettings {
  readonly pin: readonly string[];
  readonly dialect: Dialect;
  readonly maxNameLength: number;
  /** The most tools that `toolsets` attaches and `facades` derives. */
  readonly maxTools: number;
  readonly passiveContext?: boolean | undefined;
  /** A facade's name, to the names or patterns of its members. */
  readonly facades?: Readonly<Record<string, readonly string[]>> | undefined;
  /** In seconds. */
  readonly codeTimeout: number;
  readonly codeMaxCalls: number;
}

export interface ToolAnnotations {
  readonly readOnlyHint?: boolean;
  readonly destructiveHint?: boolean;
  readonly idempotentHint?: boolean;
  readonly openWorldHint?: boolean;
}

/** A tool as MCP lists it. */
export interface ToolDefinition {
  readonly name: string;
  readonly title?: string;
  readonly description: string;
  readonly inputSchema: JsonSchema;
  readonly annotations: ToolAnnotations;
  readonly _meta?: JsonObject;
}

export interface ToolOutput {
  readonly body: JsonObject;
  readonly images?: readonly Image[];
  /** Also gives the body as `structuredContent`, which doubles its cost in some clients. */
  readonly structured?: boolean;
}

export interface Tool {
  readonly definition: ToolDefinition;
  /** `args` are as the model wrote them. Failures are thrown. */
  call(args: unknown, context: CallContext): Promise<ToolOutput>;
}

/** One way of showing a catalogue to a model. It holds no policy of its own. */
export interface Surface {
  /** How to work with its tools, for the server's instructions. */
  readonly usage: string;
  /** Its tools are made from the catalogue, so they are worth waiting for. */
  readonly needsCatalog?: boolean;
  /** `view` is undefined while the catalogue has not been read. */
  tools(view: View | undefined): readonly Tool[];
  /** Hears of each call that succeeded. */
  afterCall?(): Promise<void>;
}

export interface SurfaceContext {
  readonly session: SurfaceSession;
  /** The catalogue when the connection was made, if it could be read in time. */
  readonly opening: View | undefined;
}

export type SurfaceFactory = (context: SurfaceContext) => Surface;

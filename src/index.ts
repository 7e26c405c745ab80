export { type Adapter, type AdapterOptions, createAdapter } from './adapter/adapter.js';
export { type DiffReport, diffSnapshots } from './authoring/diff/diff.js';
export { type ExportedTools, type ExportOptions, exportTools } from './authoring/export/export.js';
export { type LintOptions, type LintReport, lint } from './authoring/lint/lint.js';
export type { Finding } from './authoring/lint/model.js';
export { formatLintReport } from './authoring/lint/reporters.js';
export { type Preview, previewAbility } from './authoring/preview/preview.js';
export type { CallContext, CallRequest, CallResult } from './calls/call.js';
export type { Ability, AbilityDefinition, Effect } from './catalog/ability.js';
export { Snapshot } from './catalog/snapshot.js';
export type { Config, Settings } from './config/schema.js';
export {
  type Change,
  type CompiledSchema,
  checkArguments,
  compileSchema,
  DIALECTS,
  type Dialect,
  type JsonSchema,
  repairSchema,
  SchemaError,
} from './schema/index.js';
export type { Logger } from './server/http/log.js';
export { createRouter, type McpRouter, type RouterOptions } from './server/http/router.js';
export { createMcpServer } from './server/mcp-server.js';
export { type FindRequest, type Found, findAbilities } from './sessions/finding.js';
export type { Connection } from './surfaces/connection.js';
export { AdapterError, SiteError } from './util/errors.js';

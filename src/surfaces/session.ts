import type { LimitFunction } from 'p-limit';
import type { CallContext, CallRequest, CallResult } from '../calls/call.js';
import type { Pipeline } from '../calls/pipeline.js';
import type { ResultServices } from '../results/shape.js';
import type { SearchServices } from '../sessions/finding.js';
import { Session, type SessionOptions } from '../sessions/session.js';
import type { SurfaceSettings } from './surface.js';

/** What the tools of all sessions in one process share. */
export interface SurfaceServices extends SearchServices, ResultServices {
  readonly pipeline: Pipeline;
  /** Limits how many scripts run at once, since each has a thread and its own memory. */
  readonly sandboxes: LimitFunction;
}

/** A session that can search and run abilities. */
export class SurfaceSession extends Session<SurfaceSettings> {
  readonly services: SurfaceServices;

  constructor(options: SessionOptions<SurfaceSettings>, services: SurfaceServices) {
    super(options);
    this.services = services;
  }

  runCall(request: CallRequest, context: CallContext): Promise<CallResult> {
    return this.services.pipeline.run(this, request, context);
  }
}

import type { Ability } from '../catalog/ability.js';
import { ORIENTATION_RULES } from '../policy/decide.js';
import { View } from '../policy/view.js';
import type { Session } from '../sessions/session.js';
import { AdapterError, asAdapterError } from '../util/errors.js';
import { liftConfirmation } from './arguments.js';
import type { AuditRecord } from './audit/record.js';
import type { SwitchLog } from './audit/switch-log.js';
import type { AuditTrail } from './audit/trail.js';
import type { Call, CallContext, CallRequest, CallResult, PipelineStep } from './call.js';
import { requireFittingTool } from './ceiling.js';
import { QuestionForPerson } from './confirmation/confirmations.js';
import { explainFailure, isAbilityFailing } from './failures.js';
import { checkedItems } from './items.js';

/** The one way that an ability runs, whoever asks: policy and arguments first, then the steps, all of it recorded. */
export class Pipeline {
  readonly #audit: AuditTrail;
  readonly #switchLog: SwitchLog;
  readonly #importSteps: () => Promise<readonly PipelineStep[]>;
  #steps: Promise<readonly PipelineStep[]> | undefined;

  /** The last step answers the call. The steps are imported for the first call, so that start-up does not wait for them. */
  constructor(audit: AuditTrail, switchLog: SwitchLog, importSteps: () => Promise<readonly PipelineStep[]>) {
    this.#audit = audit;
    this.#switchLog = switchLog;
    this.#importSteps = importSteps;
  }

  /** Where a read is failing and config names a backup for it, that runs in its place. */
  async run(session: Session, request: CallRequest, context: CallContext): Promise<CallResult> {
    const run = (name: string) => this.#runRecorded(session, liftConfirmation({ ...request, name }), context);
    try {
      return await run(request.name);
    } catch (error) {
      const backup = isAbilityFailing(error) ? backupFor(session, request) : undefined;
      if (!backup) throw error;
      const { failing, standIn } = backup;
      const failure = asAdapterError(error);
      if (failing.effect !== 'read' || standIn.effect !== 'read') {
        throw failure.withHint(`${failure.hint ?? ''} Its configured backup is ${standIn.name}.`.trim());
      }
      const result = await run(standIn.name).catch((second) => {
        throw failure.withHint(`Its backup ${standIn.name} failed too (${asAdapterError(second).code}).`);
      });
      const notice = `${failing.name} is failing (${failure.code}), so its backup ${standIn.name} ran in its place.`;
      return { ...result, warnings: [notice, ...result.warnings] };
    }
  }

  /** Calls `listener` for each call that ends, refused or not. */
  onCall(listener: (record: AuditRecord) => void): void {
    this.#audit.onWrite(listener);
  }

  async #runRecorded(session: Session, request: CallRequest, context: CallContext): Promise<CallResult> {
    const { name, orientation } = request;
    const { caller, settings } = session;
    const site = session.site(request.site);
    const entry = this.#audit.begin({
      caller,
      site,
      client: context.client,
      name,
      input: request.inputs ?? request.input,
    });
    let view: View | undefined;
    try {
      view = await session.viewForCall(site, name);
      if (context.isOperator) view = new View({ ...view.caller, isOperator: true });
      await this.#switchLog.observe(site.address, view.snapshot.facts.companion?.toggles);
      const ability = view.lookup(name) ?? (orientation ? site.catalog.unlisted(name) : undefined);
      entry.identify(ability, view.snapshot.facts.user);
      if (!ability) throw view.notFound(name);
      view.requireVisible(ability, orientation && ability.effect === 'read' ? ORIENTATION_RULES : undefined);
      requireFittingTool(ability, request);
      requireNamedSite(session, ability, request);
      const items = checkedItems(request, ability, site, view.snapshot);
      const input = request.inputs ? items.map((item) => item.input) : items[0]?.input;
      const what = { ability, items, input, count: items.length, request };
      const result = await this.#runFrom(0, {
        caller,
        settings,
        site,
        view,
        context,
        entry,
        warnings: new Set(),
        ...what,
      });
      await entry.finish();
      return result;
    } catch (error) {
      // The call comes back with the person's answer, and is recorded then.
      if (error instanceof QuestionForPerson) throw error;
      const failure = entry.scrub(explainFailure(asAdapterError(error), view, name));
      await entry.finish(failure);
      throw failure;
    }
  }

  async #runFrom(index: number, call: Call): Promise<CallResult> {
    this.#steps ??= this.#importSteps();
    const step = (await this.#steps)[index];
    if (!step) throw new Error('No step answered the call.');
    return step(call, (next) => this.#runFrom(index + 1, next));
  }
}

function requireNamedSite(session: Session, { effect }: Ability, request: CallRequest): void {
  if (effect !== 'read' && request.site === undefined && session.sites.length > 1) {
    throw new AdapterError('site_required', 'There are several sites, so a write must name its site.', {
      hint: 'Repeat the call with the site argument.',
    });
  }
}

function backupFor(
  session: Session,
  request: CallRequest,
): { failing: Ability; standIn: Ability } | undefined {
  const site = session.site(request.site);
  const view = site.catalog.snapshot && session.viewOf(site, site.catalog.snapshot);
  const failing = view?.lookup(request.name);
  const standIn = failing?.backup ? view?.lookup(failing.backup) : undefined;
  return failing && standIn && standIn !== failing && view?.sees(standIn) ? { failing, standIn } : undefined;
}

import { type Ability, exceeds } from '../catalog/ability.js';
import type { PreparedCall } from '../catalog/source.js';
import { ORIENTATION_RULES } from '../policy/decide.js';
import type { View } from '../policy/view.js';
import type { Session } from '../sessions/session.js';
import type { Site } from '../sessions/site.js';
import { AdapterError, asAdapterError } from '../util/errors.js';
import { checkedInput, liftConfirmation } from './arguments.js';
import type { AuditEntry } from './audit/entry.js';
import type { Call, CallContext, CallRequest, CallResult } from './call.js';
import { QuestionForPerson } from './confirmation/confirmations.js';
import { deliver } from './delivery.js';
import { explainFailure, isAbilityFailing } from './failures.js';

/** The one way that an ability runs, whoever asks: policy, arguments, health, budget, confirmation, record. */
export async function runCall(
  session: Session,
  request: CallRequest,
  context: CallContext,
): Promise<CallResult> {
  try {
    return await runRecorded(session, request, context);
  } catch (error) {
    const backup = isAbilityFailing(error) ? backupFor(session, request) : undefined;
    if (!backup) throw error;
    const { failing, standIn } = backup;
    const failure = asAdapterError(error);
    if (failing.effect !== 'read' || standIn.effect !== 'read') {
      throw failure.withHint(`${failure.hint ?? ''} Its configured backup is ${standIn.name}.`.trim());
    }
    const result = await runRecorded(session, { ...request, name: standIn.name }, context).catch((second) => {
      throw failure.withHint(`Its backup ${standIn.name} failed too (${asAdapterError(second).code}).`);
    });
    const notice = `${failing.name} is failing (${failure.code}), so its backup ${standIn.name} ran in its place.`;
    return { ...result, warnings: [notice, ...result.warnings] };
  }
}

async function runRecorded(
  session: Session,
  request: CallRequest,
  context: CallContext,
): Promise<CallResult> {
  const site = session.site(request.site);
  const { input, confirm } = liftConfirmation(request);
  const { caller, services } = session;
  const { orientation } = request;
  const entry = services.audit.begin({ caller, site, client: context.client, name: request.name, input });
  let view: View | undefined;
  try {
    view = await viewForCall(session, site, request.name);
    const ability =
      view.lookup(request.name) ?? (orientation ? site.catalog.unlisted(request.name) : undefined);
    entry.identify(ability, view.snapshot.facts.user);
    if (!ability) throw view.notFound(request.name);
    view.requireVisible(ability, orientation && ability.effect === 'read' ? ORIENTATION_RULES : undefined);
    requireFittingTool(session, ability, request);
    const call = { caller, site, ability, input: checkedInput(ability, input) };
    const prepared = site.catalog.source.prepare(ability, call.input, view.snapshot);
    await admit(session, call, prepared, entry, { ...context, confirm });
    const { value, warnings = [] } = await deliver(call, prepared, services.pacer, context.signal);
    await entry.finish();
    return { ability, site, value, warnings };
  } catch (error) {
    // The call comes back with the person's answer, and is recorded then.
    if (error instanceof QuestionForPerson) throw error;
    const failure = entry.scrub(explainFailure(asAdapterError(error), view, request.name, entry.sent));
    await entry.finish(failure);
    throw failure;
  }
}

/** A run does not wait for the site to be read again, unless that could change the verdict unseen. */
async function viewForCall(session: Session, site: Site, name: string): Promise<View> {
  const { catalog } = site;
  // A lock file must be held against what the site has now, however long this process has been idle.
  const view = session.viewOf(site, await (session.terms.lock ? catalog.inDate() : catalog.current()));
  const ability = view.lookup(name);
  if (!ability) return catalog.settled().then(() => session.view(site));
  // WordPress enforces wp-admin's toggles on its own abilities; on the built-in ones, only we do.
  const verdict = view.verdict(ability);
  const mayBeStale = verdict.visible ? view.snapshot.isBuiltin(ability) : verdict.rule === 'switched-off';
  return mayBeStale && view.snapshot.facts.companion ? session.view(site) : view;
}

function requireFittingTool(session: Session, { name, effect }: Ability, request: CallRequest): void {
  const { ceiling } = request;
  if (ceiling && exceeds(effect, ceiling.effect)) {
    throw new AdapterError(
      'wrong_tool',
      `The effect of ${name} is ${effect}, which this tool does not run.`,
      {
        hint: ceiling.hint(effect),
      },
    );
  }
  if (effect !== 'read' && request.site === undefined && session.sites.length > 1) {
    throw new AdapterError('site_required', 'There are several sites, so a write must name its site.', {
      hint: 'Repeat the call with the site argument.',
    });
  }
}

/** Nobody is asked to confirm a call that would then be refused, and a refused call spends no budget. */
async function admit(
  { services, terms }: Session,
  call: Call,
  prepared: PreparedCall,
  entry: AuditEntry,
  context: CallContext & { readonly confirm: string | undefined },
): Promise<void> {
  await services.health.check(call);
  await services.budgets.check(call, terms.budgets);
  const decision = await services.confirmations.require({ call, terms, prepared, ...context });
  await services.budgets.spend(call, terms.budgets);
  await entry.admit(decision);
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

import { findProfile } from '../config/profiles.js';
import type { Scope, Settings } from '../config/schema.js';
import { compileLayer } from '../policy/filters.js';
import type { ApprovedHashes } from '../policy/lock.js';
import type { Budget } from '../sessions/settings.js';
import type { SurfaceSettings } from '../surfaces/surface.js';

/** Further limits on one connection. `origin` names them where an ability is hidden by them. */
export interface Restriction {
  readonly origin: string;
  readonly scope: Scope;
}

const CONFIRM_LEVELS = ['none', 'destructive', 'writes'] as const;
const BUDGETS = { maxCalls: 'calls', maxWrites: 'writes', maxDestructive: 'destructive calls' } as const;

export function profileRestriction(settings: Settings, name: string): Restriction {
  return { origin: `profile ${name}`, scope: findProfile(settings, name) };
}

/** Settings, their profile and any further limits as the settings of one session. The stricter value always wins. */
export function sessionSettingsOf(
  settings: Settings,
  lock: ReadonlyMap<string, ApprovedHashes> | undefined,
  further: readonly Restriction[] = [],
): SurfaceSettings {
  const restrictions = [
    ...(settings.profile ? [profileRestriction(settings, settings.profile)] : []),
    ...further,
  ];
  const scopes: Scope[] = [settings, ...restrictions.map(({ scope }) => scope)];
  const requireHuman = scopes.some((scope) => scope.requireHuman);
  const levels = [...scopes.map(({ confirm }) => confirm), requireHuman ? 'destructive' : 'none'];
  return {
    ...settings,
    layers: [compileLayer(settings), ...restrictions.map(({ scope, origin }) => compileLayer(scope, origin))],
    lock,
    confirm: CONFIRM_LEVELS.findLast((level) => levels.includes(level)) ?? settings.confirm,
    requireHuman,
    budgets: budgetsOf(scopes, settings.budgetWindow),
    pin: scopes.flatMap(({ pin }) => pin ?? []),
  };
}

/** Budgets of one kind and window share a counter, so only the lowest of them is kept. */
function budgetsOf(scopes: readonly Scope[], defaultWindow: number): Budget[] {
  const lowest = new Map<string, Budget>();
  for (const scope of scopes) {
    const windowMs = (scope.budgetWindow ?? defaultWindow) * 1000;
    for (const [setting, counts] of Object.entries(BUDGETS)) {
      const limit = scope[setting as keyof typeof BUDGETS];
      const key = `${counts} ${windowMs}`;
      if (limit !== undefined && limit < (lowest.get(key)?.limit ?? Number.POSITIVE_INFINITY)) {
        lowest.set(key, { counts, limit, windowMs });
      }
    }
  }
  return [...lowest.values()];
}

import type { ComponentType } from 'preact';
import type { IconName } from '../parts/icon.js';
import type { Params } from '../route.js';
import { Abilities } from './abilities/abilities.js';
import { Access } from './access/access.js';
import { Approvals } from './approvals.js';
import { Audit } from './audit.js';
import { Changes } from './changes.js';
import { Cost } from './cost/cost.js';
import { Health } from './health/health.js';
import { Lint } from './lint.js';
import { Search } from './search.js';

interface ViewSpec {
  readonly id: IconName;
  readonly title: string;
  readonly audience: 'Authors' | 'Admins';
  readonly Component: ComponentType<{ params: Params }>;
  /** The others work while the site is down, when an admin needs them most. */
  readonly needsCatalog?: true;
  readonly followsProfile?: true;
}

const AS_AGENT = { needsCatalog: true, followsProfile: true } as const;

export const VIEWS: readonly [ViewSpec, ...ViewSpec[]] = [
  { id: 'abilities', title: 'Abilities', audience: 'Authors', Component: Abilities, ...AS_AGENT },
  { id: 'lint', title: 'Lint', audience: 'Authors', Component: Lint, needsCatalog: true },
  { id: 'search', title: 'Search', audience: 'Authors', Component: Search, ...AS_AGENT },
  { id: 'cost', title: 'Token cost', audience: 'Authors', Component: Cost, ...AS_AGENT },
  { id: 'access', title: 'Access', audience: 'Admins', Component: Access, ...AS_AGENT },
  { id: 'approvals', title: 'Approvals', audience: 'Admins', Component: Approvals },
  { id: 'changes', title: 'Changes', audience: 'Admins', Component: Changes },
  { id: 'audit', title: 'Audit log', audience: 'Admins', Component: Audit },
  { id: 'health', title: 'Health', audience: 'Admins', Component: Health },
];

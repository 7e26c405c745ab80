import { NOTHING_REACHABLE } from '../../lint/rules/registration.js';
import { BEHAVIOUR_RULES } from './behaviour.js';
import { FAILURE_RULES } from './failures.js';
import { INPUT_RULES } from './input.js';
import { LEAK_RULES } from './leaks.js';
import { PERMISSION_RULES } from './permissions.js';
import { PROMISE_RULES } from './promises.js';
import { RESULT_RULES } from './results.js';
import type { CheckRule } from './shared.js';
import { WRITE_RULES } from './writes.js';

/** What only running an ability can show. */
export const CHECK_RULES: readonly CheckRule[] = [
  ...WRITE_RULES,
  ...LEAK_RULES,
  ...PERMISSION_RULES,
  ...BEHAVIOUR_RULES,
  ...RESULT_RULES,
  ...PROMISE_RULES,
  ...INPUT_RULES,
  ...FAILURE_RULES,
  NOTHING_REACHABLE,
];

import type { CommandSpec } from './spec.js';

export const FOR_OPERATORS: readonly CommandSpec[] = [];

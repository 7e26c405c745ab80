import type { Rule } from '../model.js';
import { ANNOTATION_RULES } from './annotations.js';
import { DESCRIPTION_RULES } from './descriptions.js';
import { DESIGN_RULES } from './design.js';
import { ENFORCEMENT_RULES } from './enforcement.js';
import { PORTABILITY_RULES } from './portability.js';
import { REGISTRATION_RULES } from './registration.js';
import { UNDECLARED_ARGUMENTS, withRoutes } from './routes.js';
import { SIZE_AND_NAME_RULES } from './size-and-names.js';
import { VALIDITY_RULES } from './validity.js';

export const LINT_RULES: readonly Rule[] = [
  ...REGISTRATION_RULES,
  ...VALIDITY_RULES,
  ...PORTABILITY_RULES,
  ...ENFORCEMENT_RULES,
  ...ANNOTATION_RULES,
  ...DESCRIPTION_RULES,
  ...SIZE_AND_NAME_RULES,
  ...DESIGN_RULES,
  UNDECLARED_ARGUMENTS,
].map(withRoutes);

import type { Ability } from '../catalog/ability.js';
import { nameWords } from '../catalog/effect.js';
import type { View } from '../policy/view.js';
import { AdapterError, SiteError } from '../util/errors.js';
import { acceptedInput } from './arguments.js';

/** The ability's own code broke, as opposed to refusing the call. */
export function isAbilityFailing(error: unknown): boolean {
  if (error instanceof SiteError) return error.fault === 'crashed' || error.fault === 'timeout';
  return error instanceof AdapterError && error.code === 'ability_quarantined';
}

/** Adds the next move to a site's error, from what is known of the ability. */
export function explainFailure(error: AdapterError, view: View | undefined, name: string): AdapterError {
  const ability = view?.lookup(name);
  if (!(error instanceof SiteError) || !view || !ability) return error;
  const documented = ability.card.errors
    .find((line) => line.startsWith(`${error.code}: `))
    ?.slice(error.code.length + 2);
  if (error.details.may_have_happened) {
    const reader = readerFor(ability, view);
    const check = reader ? `with ${reader.name}` : 'by reading it back';
    return error.withHint(`The write may have happened. Check ${check} before you repeat it.`);
  }
  if (error.retryAfterMs !== undefined) {
    const seconds = Math.ceil(error.retryAfterMs / 1000);
    return error.withHint(`The site asks for a pause of ${seconds} s.`, { retry_after: seconds });
  }
  const hint = error.hint ?? documented ?? adviceFor(error, ability, view);
  return hint ? error.withHint(hint) : error;
}

function adviceFor({ code, status }: SiteError, ability: Ability, view: View): string | undefined {
  if (/^(ability_invalid_input|ability_missing_input_schema|rest_invalid_param)$/.test(code)) {
    return acceptedInput(ability);
  }
  if (code === 'rest_ability_not_found') return 'The site no longer has it. Search again.';
  if (/^(ability_changed|rest_ability_invalid_method)$/.test(code))
    return 'It has changed on the site. Search again.';
  if (status !== 403) return undefined;
  const roles = view.snapshot.facts.user?.roles.join(', ');
  return `WordPress refused this user${roles ? ` (${roles})` : ''}. The same call will fail again.`;
}

/** A read of the same plugin about the same thing. */
function readerFor(write: Ability, view: View): Ability | undefined {
  const subject = nameWords(write.name).at(-1)?.replace(/e?s$/, '');
  const readers = view.abilities.filter(
    ({ effect, namespace, category, name }) =>
      effect === 'read' &&
      (namespace !== 'wp' || category === write.category) &&
      namespace === write.namespace &&
      nameWords(name).at(-1)?.replace(/e?s$/, '') === subject,
  );
  // What was being created has no id to look up yet.
  const wantsList = /create|add|insert|upload/.test(write.name);
  return readers.find(({ card }) => (card.required.length === 0) === wantsList) ?? readers[0];
}

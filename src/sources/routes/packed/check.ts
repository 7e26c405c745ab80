import { BASIC_HTML, POST_HTML } from '../../../../abilities/markup/allowed-html.js';
import { nameParts } from '../../../../abilities/markup/compare.js';
import { predictRemovals } from '../../../../abilities/markup/predict-filter.js';
import { AdapterError } from '../../../util/errors.js';
import type { JsonObject } from '../../../util/json.js';
import type { AbilityContext } from '../../../writes/context.js';
import type { PlannedStep } from '../../../writes/plan.js';
import { isEmpty } from '../../../writes/verify.js';
import type { KnownRoute } from '../behaviour.js';
import { nameItem, onlyAsDisplayed } from '../likely-losses.js';
import { fieldRules, isOnlyDisplayed, packedValues } from './fields.js';
import { isNamedBy, itemsOf, itemsThatGo } from './lists.js';

type Step = PlannedStep<JsonObject>;

/** Refuses text that the plugin would damage, and names what the step takes from the stored record. */
export async function packedLosses(
  known: KnownRoute,
  step: Step,
  context: AbilityContext,
): Promise<string[]> {
  const names = Object.keys(known.rules.record?.fields ?? {});
  const markup = await Promise.all(names.map((name) => markupLosses(known, name, step, context)));
  const { before, fields, undoes } = step;
  // What an undo removes is what the change has added.
  if (!before || undoes) return markup.flat();

  const stored = packedValues(known, before.details);
  const others = names.flatMap((name) => {
    const rules = fieldRules(known, name);
    if (!(name in fields) || isEmpty(stored[name])) return [];
    if (isOnlyDisplayed(rules, before.details)) return onlyAsDisplayed(name);
    const inFull = (item: JsonObject) =>
      itemsOf(before.details[name]).find((each) => isNamedBy(each, item)) ?? item;
    const gone = rules.members ? itemsThatGo(fields[name], stored[name]).map(inFull) : [];
    return gone.length > 0 ? `It removes from ${name}: ${nameParts(gone.map(nameItem))}.` : [];
  });
  return [...markup.flat(), ...others];
}

async function markupLosses(
  known: KnownRoute,
  name: string,
  { before, fields }: Step,
  { caller }: AbilityContext,
): Promise<string[]> {
  const { html, resaved_with = [] } = fieldRules(known, name);
  if (!html) return [];
  const removalsFrom = async (text: unknown) =>
    nameParts(await predictRemovals(String(text ?? ''), html === 'post' ? POST_HTML : BASIC_HTML));
  // WordPress filters a term's text for everyone, and a post's only for users without this capability.
  const capabilities = caller.user?.capabilities;
  const isTrusted =
    html === 'post' && (capabilities?.length === 0 || capabilities?.includes('unfiltered_html'));
  const isSent = name in fields;
  if (!isSent && (isTrusted || !resaved_with.some((other) => other in fields))) return [];

  const refused = await removalsFrom(isSent ? fields[name] : before?.fields[name]);
  if (refused)
    throw new AdapterError(
      'content_would_be_lost',
      `Saving this would remove ${refused} from ${name}. Nothing was sent.`,
      {
        hint: `Ask a person to make this change in wp-admin. If the user accepts the loss, send ${name} without that markup.`,
      },
    );
  const lost = isSent && (await removalsFrom(before?.fields[name]));
  return lost ? [`The ${lost} in ${name} is lost, and the plugin would not take it back.`] : [];
}

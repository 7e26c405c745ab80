import type { AbilityContext } from '../../src/writes/context.js';
import { changesNothing, type PlannedStep, updateStep } from '../../src/writes/plan.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import type { AltChange } from '../documents/format.js';
import { formatOf, readableDocument } from '../documents/formats.js';
import { surveySite } from '../support/site-model.js';
import { findCandidates } from '../text/places.js';

/** For more images than this, one search for all images is cheaper than one for each. */
const MOST_SEARCHES = 3;

/** A step for each post, template and widget that shows the image with no alt text of its own. */
export async function altTextSteps(change: AltChange, context: AbilityContext): Promise<PlannedStep[]> {
  const steps: PlannedStep[] = [];
  for (const record of await findShowing(change.id, context)) {
    const document = formatOf(record).fieldsOf(record) && (await readableDocument(record));
    if (!document) continue;
    document.setAltText?.(change);
    steps.push(updateStep(record, document.serialize()));
  }
  return steps.filter((step) => !changesNothing(step));
}

/** The items of a batch share one search. */
async function findShowing(id: number, context: AbilityContext): Promise<readonly StoredRecord[]> {
  const search = async (ids: readonly number[]) => {
    const model = await context.once('site model', () => surveySite(context.rest));
    const searches = ids.length > MOST_SEARCHES ? ['wp-image-'] : ids.map((each) => `wp-image-${each}`);
    return (await findCandidates(model, { searches }, context)).candidates;
  };
  const waiting = await context.once('images to find', async () => new Set<number>());
  waiting.add(id);
  const { ids, found } = await context.once('images found', async () => {
    await new Promise(setImmediate);
    const together = [...waiting];
    return { ids: together, found: await search(together) };
  });
  return ids.includes(id) ? found : search([id]);
}

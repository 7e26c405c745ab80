import { decodeHTMLAttribute } from 'entities/decode';
import { escapeUTF8 } from 'entities/escape';
import type { PlanContext, Step } from '../../src/catalog/plan.js';
import { updateStep } from '../../src/plans/steps.js';
import {
  attributesOf,
  type Block,
  isBlock,
  parseBlocks,
  serialize,
  walk,
  writeDelimiters,
} from '../blocks/tree.js';
import { surveySite } from '../support/site-model.js';
import { type Candidate, findCandidates } from '../text/places.js';

const IMAGE_TAG = /<img\b(?:[^>"']|"[^"]*"|'[^']*')*>/gi;
const ATTRIBUTE = /\s([\w:-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?/g;
/** For more images than this, one search for all images is cheaper than one for each. */
const MOST_SEARCHES = 3;

export interface AltChange {
  readonly id: number;
  readonly from: string;
  readonly to: string;
}

/** A step for each post, template and widget that shows the image with no alt text of its own. */
export async function altTextSteps(change: AltChange, context: PlanContext): Promise<Step[]> {
  const candidates = await findShowing(change.id, context);
  return candidates.flatMap(({ record, texts }) => {
    const changed = texts
      .filter(({ kind, value }) => kind === 'html' && value.includes(`wp-image-${change.id}`))
      .map(({ field, value }) => [field, withAltText(value, change)]);
    const step = updateStep(record, Object.fromEntries(changed));
    return Object.keys(step.fields).length > 0 ? step : [];
  });
}

/** The items of a batch share one search. */
async function findShowing(id: number, context: PlanContext): Promise<readonly Candidate[]> {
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

/** A plugin's block is left alone, since it may keep the text in an attribute too. */
export function withAltText(content: string, change: AltChange): string {
  const root = parseBlocks(content);
  const inCore = walk(root)
    .map(({ block }) => block)
    .filter(({ name }) => name.startsWith('core/'));
  for (const block of [root, ...inCore]) setAlt(block, change);
  return serialize(root);
}

function setAlt(block: Block, { id, from, to }: AltChange): void {
  const rewrite = (tag: string): string => {
    const attributes = [...tag.matchAll(ATTRIBUTE)];
    const [classes, alt, role] = ['class', 'alt', 'role'].map((name) =>
      attributes.find((each) => each[1]?.toLowerCase() === name),
    );
    const textOf = (found?: RegExpMatchArray) =>
      decodeHTMLAttribute(found?.[2] ?? found?.[3] ?? found?.[4] ?? '').trim();
    const isDecorative = /^(none|presentation)$/.test(textOf(role));
    if (
      !textOf(classes).split(/\s+/).includes(`wp-image-${id}`) ||
      isDecorative ||
      !['', from].includes(textOf(alt))
    )
      return tag;
    if (block.name === 'core/cover') writeDelimiters(block, { ...attributesOf(block), alt: to || undefined });
    const at = alt?.index ?? '<img'.length;
    return `${tag.slice(0, at)} alt="${escapeUTF8(to)}"${tag.slice(at + (alt?.[0].length ?? 0))}`;
  };
  block.parts = block.parts.map((part) => (isBlock(part) ? part : part.replace(IMAGE_TAG, rewrite)));
}

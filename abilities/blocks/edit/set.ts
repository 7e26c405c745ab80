import { type JsonObject, valueAt } from '../../../src/util/json.js';
import { notApplicable } from '../../support/refusal.js';
import type { FindImages } from '../images.js';
import { attributesOf, type Block, CLASSIC, ownHtml, writeDelimiters } from '../tree.js';
import { byTag, OwnHtml } from './own-html.js';
import { BadValue, SETTERS, type Setter } from './setters.js';

/** No block writes these into its HTML. */
const DELIMITER_ONLY = ['metadata', 'lock'];
/** These store no HTML only while they are empty. */
const STATIC = /^core\/(embed|table|html|shortcode|file|video|audio|gallery|image|button|math)$/;
const REPLACE = 'To change anything else, read its markup with wp/get-outline and replace the block.';

/** Changes attributes, and the HTML that goes with them. Null removes one. */
export async function setAttributes(
  block: Block,
  changes: JsonObject,
  findImages: FindImages,
): Promise<void> {
  const attributes = attributesOf(block);
  if (!attributes)
    throw notApplicable(`The attributes of this ${block.name} are not valid JSON`, 'Replace the block.');
  const html = new OwnHtml(block);
  const setters = settersFor(block, html, Object.keys(changes));
  for (const key of Object.keys(changes)) {
    if (!Object.hasOwn(setters, key)) {
      const known = Object.keys(setters).join(', ') || 'nothing';
      throw notApplicable(
        `${key} cannot be set on ${block.name} so that the block stays valid`,
        `It takes ${known}. ${REPLACE}`,
      );
    }
    const isText = key === 'text' || key === 'content';
    const bound = (isText ? ['text', 'content'] : [key]).map((each) =>
      valueAt(attributes, `metadata.bindings.${each}.source`),
    );
    if (bound.some((source) => source && source !== 'core/pattern-overrides'))
      throw notApplicable(
        `This block takes its ${key} from ${bound.find(Boolean)}, so visitors would see no change`,
        'Change it there.',
      );
  }
  const { url } = changes;
  const library =
    block.name === 'core/image' && typeof url === 'string' ? await findImages([url]) : new Map();
  const before = JSON.stringify(attributes);
  for (const [key, set] of Object.entries(setters).filter(([each]) => Object.hasOwn(changes, each))) {
    try {
      set(changes[key] ?? undefined, { html, attributes, library });
    } catch (error) {
      throw error instanceof BadValue ? notApplicable(`${key} ${error.message}`, REPLACE) : error;
    }
  }
  if (block.name !== CLASSIC && JSON.stringify(attributes) !== before) writeDelimiters(block, attributes);
}

/** An `id` must be unique on a page, so a copy does not keep the anchor of its original. */
export function dropAnchor(block: Block): void {
  const [first] = block.parts;
  if (typeof first === 'string' && block.name.startsWith('core/') && block.name !== 'core/html')
    block.parts[0] = first.replace(/^(\s*<\w+[^<>]*?) id="[^"]*"/, '$1');
  const { anchor, ...others } = attributesOf(block) ?? {};
  if (anchor !== undefined && block.name.startsWith('core/')) writeDelimiters(block, others);
}

function settersFor(block: Block, html: OwnHtml, keys: readonly string[]): Record<string, Setter> {
  if (block.name === CLASSIC) return classicSetters(html);
  const storesHtml = ownHtml(block).trim() !== '' || STATIC.test(block.name);
  const plain = (storesHtml ? DELIMITER_ONLY : keys).map((key): [string, Setter] => [
    key,
    (value, { attributes }) => {
      // A link to a post takes its address from that post, as long as it has the id.
      if (key === 'url' && !keys.includes('id') && /^core\/navigation-/.test(block.name))
        Object.assign(attributes, { id: undefined, type: undefined, kind: 'custom' });
      attributes[key] = value;
    },
  ]);
  return { ...(storesHtml && SETTERS[block.name]), ...Object.fromEntries(plain) };
}

/** Classic HTML has no attributes, but a heading or a list in it can change in the same way. */
function classicSetters(html: OwnHtml): Record<string, Setter> {
  const startsWith = (tag: RegExp) => html.find(byTag(tag))?.sourceCodeLocation?.startOffset === 0;
  const name = startsWith(/^h[1-6]$/)
    ? 'heading'
    : startsWith(/^[ou]l$/)
      ? 'list'
      : startsWith(/^p$/) && 'paragraph';
  return { ...SETTERS[`core/${name}`] };
}

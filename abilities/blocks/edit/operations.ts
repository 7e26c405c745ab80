import type { Operation } from '../../documents/format.js';
import { applyInOrder, hasChanges, type Place, placeOf, staleRef } from '../../documents/operations.js';
import { invalid, notApplicable } from '../../support/refusal.js';
import { isBareParagraph, parseDocument } from '../document.js';
import { childNodes, parseHtml } from '../html.js';
import { parseForWriting, writeInline } from '../inline.js';
import { type Editor, type Lookups, markdownToBlocks, markupToBlocks } from '../markdown/to-blocks.js';
import { Refs } from '../refs.js';
import { type Block, blocksIn, CLASSIC, childrenOf, hasDelimiter, ownHtml, serialize } from '../tree.js';
import { BlockTree } from './block-tree.js';
import { dropAnchor, setAttributes } from './set.js';

export interface EditContext extends Lookups {
  /** The editor of an empty document. Any other stays with the one that it was written in. */
  readonly editor: Editor;
  readonly isMenu?: boolean;
}

/**
 * Applies the operations in order. Every ref is read against `content`, so no operation spoils another's.
 * Gives the new content, and the new refs of the blocks that were added or changed.
 */
export async function editBlocks(
  content: string,
  operations: readonly Operation[],
  context: EditContext,
): Promise<{ content: string; blocks: { ref: string; name: string }[] }> {
  const root = parseDocument(content);
  if (context.isMenu) root.name = 'wp_navigation';
  const isClassic = content.trim() !== '' && !hasDelimiter(content);
  const editor = isClassic ? 'classic' : content.trim() === '' ? context.editor : 'block';
  const edit = new Edit(root, { ...context, editor });
  const touched = await applyInOrder(operations, (operation) => edit.apply(operation));
  edit.tree.finish();
  const edited = serialize(root);
  if (isClassic && hasDelimiter(edited)) requireOwnParagraphs(root);
  const refs = new Refs(root);
  const blocks = blocksIn(root).flatMap((block) =>
    touched.has(block) ? { ref: refs.of(block), name: block.name } : [],
  );
  return { content: edited, blocks };
}

/** WordPress stops adding paragraphs to classic text as soon as the post holds one block. */
function requireOwnParagraphs(root: Block): void {
  if (!childrenOf(root).some((block) => block.name === CLASSIC && isBareParagraph(parseHtml(ownHtml(block)))))
    return;
  throw notApplicable(
    'A block would make the paragraphs of this classic post run together',
    'Insert markdown, which becomes HTML here. Or turn the post into blocks first: read it as Markdown, and save that.',
  );
}

class Edit {
  readonly tree: BlockTree;
  readonly #refs: Refs;
  readonly #context: EditContext;

  constructor(root: Block, context: EditContext) {
    this.tree = new BlockTree(root);
    this.#refs = new Refs(root);
    this.#context = context;
  }

  /** Gives the blocks that it added or changed. */
  async apply(operation: Operation): Promise<Block[]> {
    const { action } = operation;
    const given = placeOf(operation, this.tree.root, (ref) => this.#find(ref));
    const place = given ?? { into: this.tree.root, at: 'end' };
    if (action === 'insert') return this.tree.insert(await this.#newBlocks(operation), place);
    if (action === 'set') return [await this.#set(this.#find(operation.ref), operation)];
    const blocks = this.#range(operation);
    if (action === 'copy') return this.#copy(blocks, given ?? { after: blocks.at(-1) as Block }, operation);
    if (action === 'replace') return this.tree.replace(blocks, await this.#newBlocks(operation));
    if (action === 'remove') this.tree.remove(blocks);
    else this.tree.move(blocks, place);
    return [];
  }

  async #copy(originals: readonly Block[], place: Place<Block>, operation: Operation): Promise<Block[]> {
    const copies = structuredClone(originals);
    const all = copies.flatMap((copy) => [copy, ...blocksIn(copy)]);
    if (all.some((block) => ownHtml(block).includes('data-fn=')))
      throw notApplicable(
        'It has a footnote, which can stand in one place only',
        'Insert the text as markdown.',
      );
    for (const block of all) dropAnchor(block);
    if (hasChanges(operation)) await this.#set(copies[0] as Block, operation);
    return this.tree.insert(copies, place);
  }

  #find(ref = '', mustBeWhole = false): Block {
    const found = this.#refs.find(ref);
    if (!found || (mustBeWhole && !found.isWhole)) {
      throw staleRef(
        found
          ? `The blocks inside ${ref} have changed`
          : `No block has the ref ${ref}: it has changed or gone`,
      );
    }
    if (!this.tree.holds(found.block)) throw invalid(`An earlier operation removed or replaced ${ref}`);
    return found.block;
  }

  #range({ action, ref, through }: Operation): Block[] {
    const first = this.#find(ref, action !== 'move');
    return through === undefined ? [first] : this.tree.range(first, this.#find(through, action !== 'move'));
  }

  async #newBlocks(operation: Operation): Promise<Block[]> {
    const { markdown, markup, pattern = '' } = operation;
    const { editor, findPattern } = this.#context;
    const blocks = await (markdown === undefined
      ? markupToBlocks(markup ?? (await findPattern(pattern)), editor, this.#context)
      : markdownToBlocks(markdown, editor, this.#context));
    if (blocks.length === 0) throw invalid('The new text is empty', 'To take a block out, use remove.');
    return blocks;
  }

  async #set(block: Block, { attributes, markdown }: Operation): Promise<Block> {
    const changes = { ...attributes };
    if (markdown !== undefined) {
      const [text, ...others] = await markdownToBlocks(markdown, 'block', this.#context);
      if (!text || others.length > 0 || !/^core\/(paragraph|heading)$/.test(text.name))
        throw invalid('For set, markdown is one paragraph of text', 'Use replace for more.');
      const key = /^core\/navigation-/.test(block.name) ? 'label' : 'content';
      changes[key] = writeInline(parseForWriting(ownHtml(text).trim()).flatMap(childNodes));
    }
    await setAttributes(block, changes, this.#context.findImages);
    return block;
  }
}

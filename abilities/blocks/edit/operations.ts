import { AdapterError } from '../../../src/util/errors.js';
import type { Operation } from '../../documents/format.js';
import { invalid, notApplicable, refusal } from '../../support/refusal.js';
import { isBareParagraph, parseDocument } from '../document.js';
import { childNodes, parseHtml } from '../html.js';
import { parseForWriting, writeInline } from '../inline.js';
import { type Editor, type Lookups, markdownToBlocks, markupToBlocks } from '../markdown/to-blocks.js';
import { Refs } from '../refs.js';
import { type Block, blocksIn, CLASSIC, childrenOf, hasDelimiter, ownHtml, serialize } from '../tree.js';
import { BlockTree, type Place } from './block-tree.js';
import { setAttributes } from './set.js';

export interface EditContext extends Lookups {
  /** The editor of an empty document. Any other stays with the one that it was written in. */
  readonly editor: Editor;
  readonly isMenu?: boolean;
}

const PLACE = ['before', 'after', 'into', 'at'] as const;
const SOURCE = ['markdown', 'markup', 'pattern'] as const;
const TAKES: Record<Operation['action'], readonly (keyof Operation)[]> = {
  insert: [...PLACE, ...SOURCE],
  replace: ['ref', 'through', ...SOURCE],
  move: ['ref', 'through', ...PLACE],
  remove: ['ref', 'through'],
  set: ['ref', 'attributes', 'markdown'],
};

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
  const touched = new Set<Block>();
  for (const [index, operation] of operations.entries()) {
    try {
      for (const block of await edit.apply(operation)) touched.add(block);
    } catch (error) {
      if (!(error instanceof AdapterError)) throw error;
      const { code, message, hint, details } = error;
      const text = `operations[${index}]: ${message.replace(' Nothing was changed.', '')} Nothing was changed.`;
      throw new AdapterError(code, text, { hint, details, cause: error });
    }
  }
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
    const extra = Object.keys(operation).find(
      (key) => key !== 'action' && !TAKES[action].includes(key as keyof Operation),
    );
    if (extra) throw invalid(`${action} takes no ${extra}`, `It takes ${TAKES[action].join(', ')}.`);
    if (action === 'insert')
      return this.tree.insert(await this.#newBlocks(operation), this.#place(operation));
    if (action === 'set') return [await this.#set(operation)];
    const blocks = this.#range(operation);
    if (action === 'replace') return this.tree.replace(blocks, await this.#newBlocks(operation));
    if (action === 'remove') this.tree.remove(blocks);
    else if (PLACE.some((key) => key in operation)) this.tree.move(blocks, this.#place(operation));
    else throw invalid('move needs a place: before, after, into or at');
    return [];
  }

  #find(ref: string | undefined, mustBeWhole = false): Block {
    if (ref === undefined) throw invalid('It needs the ref of a block', 'wp/get-outline gives the refs.');
    const found = this.#refs.find(ref);
    if (!found || (mustBeWhole && !found.isWhole)) {
      const fault = found
        ? `The blocks inside ${ref} have changed`
        : `No block has the ref ${ref}: it has changed or gone`;
      throw refusal(
        'stale_ref',
        `${fault} since the outline was read`,
        'Get its new ref from wp/get-outline.',
      );
    }
    if (!this.tree.holds(found.block)) throw invalid(`An earlier operation removed or replaced ${ref}`);
    return found.block;
  }

  #range({ action, ref, through }: Operation): Block[] {
    const first = this.#find(ref, action !== 'move');
    return through === undefined ? [first] : this.tree.range(first, this.#find(through, action !== 'move'));
  }

  #place({ before, after, into, at }: Operation): Place {
    if ([before, after, into ?? at].filter((each) => each !== undefined).length > 1)
      throw invalid('Give one place: before, after or into');
    if (before !== undefined) return { before: this.#find(before) };
    if (after !== undefined) return { after: this.#find(after) };
    return { into: into === undefined ? this.tree.root : this.#find(into), at: at ?? 'end' };
  }

  async #newBlocks(operation: Operation): Promise<Block[]> {
    if (SOURCE.filter((key) => operation[key] !== undefined).length !== 1)
      throw invalid(`${operation.action} needs one of markdown, markup and pattern`);
    const { markdown, markup, pattern = '' } = operation;
    const { editor, findPattern } = this.#context;
    const blocks = await (markdown === undefined
      ? markupToBlocks(markup ?? (await findPattern(pattern)), editor, this.#context)
      : markdownToBlocks(markdown, editor, this.#context));
    if (blocks.length === 0) throw invalid('The new text is empty', 'To take a block out, use remove.');
    return blocks;
  }

  async #set({ ref, attributes, markdown }: Operation): Promise<Block> {
    const block = this.#find(ref);
    const changes = { ...attributes };
    if (markdown !== undefined) {
      const [text, ...others] = await markdownToBlocks(markdown, 'block', this.#context);
      if (!text || others.length > 0 || !/^core\/(paragraph|heading)$/.test(text.name))
        throw invalid('For set, markdown is one paragraph of text', 'Use replace for more.');
      const key = /^core\/navigation-/.test(block.name) ? 'label' : 'content';
      changes[key] = writeInline(parseForWriting(ownHtml(text).trim()).flatMap(childNodes));
    }
    if (Object.keys(changes).length === 0) throw invalid('set needs attributes or markdown');
    await setAttributes(block, changes, this.#context.findImages);
    return block;
  }
}

import { createHash } from 'node:crypto';
import { canonicalJson } from '../../src/util/json.js';
import { attributesOf, type Block, isBlock, walk } from './tree.js';

/*
 * A ref is made of short hashes, so nothing is stored for it. The first is of the block's own attributes and
 * HTML. The others tell apart twins, blocks for which that is the same, by the nearest blocks that have no
 * twin: before it, after it, and first and last inside it. An edit elsewhere changes only some of those.
 */
const REF = /^(\w{5})(\w{3})(\w{3})(?:(\w{3})(\w{3})(\w{3}))?(?:-(\d+))?$/;
const NONE = '000';

interface Marks {
  readonly own: string;
  readonly before: string;
  readonly after: string;
  /** The next three are empty for a block without inner blocks. */
  readonly first: string;
  readonly last: string;
  readonly whole: string;
  /** How many blocks share `own`, this one included. */
  readonly twins: number;
}

export interface Found {
  readonly block: Block;
  /** Whether the blocks inside it are as they were. */
  readonly isWhole: boolean;
}

/** The refs of one state of a document. */
export class Refs {
  readonly #marks = new Map<Block, Marks>();

  constructor(root: Block) {
    const visits = walk(root).map(({ block, ancestors }) => ({
      block,
      depth: ancestors.length,
      own: ownHash(block),
    }));
    const twins = new Map<string, number>();
    for (const { own } of visits) twins.set(own, (twins.get(own) ?? 0) + 1);
    const isUnique = ({ own }: { own: string }) => twins.get(own) === 1;

    visits.forEach(({ block, depth, own }, index) => {
      let end = index + 1;
      while ((visits[end]?.depth ?? -1) > depth) end++;
      const neighbour = (start: number, step: number) => {
        let passed = 0;
        let at = start;
        for (let visit = visits[at]; visit && !isUnique(visit); visit = visits[at]) {
          if (visit.own === own) passed++;
          at += step;
        }
        return hash(`${visits[at]?.own} ${passed}`, 3);
      };
      const inner = visits.slice(index + 1, end);
      const label = (visit: (typeof visits)[number]) => `${visit.own} ${visit.depth - depth}`;
      const inside = (visit: (typeof visits)[number] | undefined) =>
        inner.length === 0 ? '' : visit ? hash(label(visit), 3) : NONE;
      this.#marks.set(block, {
        own,
        before: neighbour(index - 1, -1),
        after: neighbour(end, 1),
        first: inside(inner.find(isUnique)),
        last: inside(inner.findLast(isUnique)),
        whole: inner.length === 0 ? '' : hash(inner.map(label).join(), 3),
        twins: twins.get(own) ?? 1,
      });
    });
  }

  of(block: Block): string {
    const marks = this.#marks.get(block);
    if (!marks) throw new Error('The block is not in this document.');
    const { own, before, after, first, last, whole, twins } = marks;
    return own + before + after + first + last + whole + (twins > 1 ? `-${twins}` : '');
  }

  /** Undefined if the block has changed or gone, or can no longer be told from a twin. */
  find(ref: string): Found | undefined {
    const [, own, before, after, first = '', last = '', whole = '', count = '1'] = REF.exec(ref.trim()) ?? [];
    const twins = [...this.#marks].filter(([, marks]) => marks.own === own);
    const isAlone = twins.length === 1 && count === '1';
    const knowsInside = first !== '' && first !== NONE;
    const scored = twins.map(([block, marks]) => {
      const outside = Number(marks.before === before) + Number(marks.after === after);
      const inside = knowsInside ? Number(marks.first === first) + Number(marks.last === last) : 0;
      const isWhole = marks.whole === whole;
      // Where a twin has gone, another may have moved up to one of its neighbours.
      const oneIsEnough = twins.length >= Number(count) && (isAlone || inside > 0 || !knowsInside);
      const needed = isAlone && isWhole ? 0 : oneIsEnough ? 1 : 2;
      return { block, isWhole, score: outside + inside >= needed ? outside + inside * 2 : -1 };
    });
    const [best, second] = scored.sort((a, b) => b.score - a.score);
    return best && best.score > (second?.score ?? -1) ? best : undefined;
  }
}

/** Unmoved by what WordPress changes on saving: the spelling of the JSON, and spacing around inner blocks. */
function ownHash(block: Block): string {
  const attributes = canonicalJson(attributesOf(block) ?? block.opener).replaceAll('{}', '[]');
  const html = block.parts.map((part) => (isBlock(part) ? '' : part.trim())).join('');
  return hash(`${block.name} ${attributes} ${html.replaceAll(' />', '/>')}`, 5);
}

function hash(text: string, length: number): string {
  const number = createHash('sha256').update(text).digest().readUIntBE(0, 6);
  return (number % 36 ** length).toString(36).padStart(length, '0');
}

import { type HierarchyRectangularNode, hierarchy, treemap, treemapSquarify } from 'd3-hierarchy';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { counted, number } from '../../format.js';
import type { CostNode } from './tree.js';

type Tile = HierarchyRectangularNode<CostNode>;

const HUES = [265, 195, 65, 320, 150, 25, 235, 105, 295, 350];
const TITLE_HEIGHT = 22;
const ROOM_FOR_TEXT = { width: 52, height: 22 };

export const hueOf = (rank: number) => HUES[rank % HUES.length];

const hasRoom = ({ x0, x1, y0, y1 }: Tile, lines: number) =>
  x1 - x0 >= ROOM_FOR_TEXT.width && y1 - y0 >= ROOM_FOR_TEXT.height * lines;

/** Two levels of a tree. Its tiles are left out of the tab order, since the table below has the same links. */
export function Treemap({ nodes }: { nodes: readonly CostNode[] }) {
  const frame = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<[number, number]>();
  useLayoutEffect(() => {
    const element = frame.current as HTMLDivElement;
    const observer = new ResizeObserver(() => setSize([element.clientWidth, element.clientHeight]));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div class="treemap" ref={frame} aria-hidden="true">
      {size &&
        layOut(nodes, size).map((top, rank) =>
          (hasRoom(top, 2) ? top.descendants() : [top]).map((tile) => (
            <TileLink key={tile.data.href} tile={tile} hue={hueOf(rank)} />
          )),
        )}
    </div>
  );
}

function layOut(nodes: readonly CostNode[], size: [number, number]): Tile[] {
  const leaf = (node: CostNode) => ({ ...node, children: [] });
  const children = nodes.map((node) => ({ ...node, children: node.children.map(leaf) }));
  const root = hierarchy<CostNode>({ name: '', href: '', tokens: 0, abilities: 0, children }).sum((node) =>
    node.children.length > 0 ? 0 : node.tokens,
  );
  const layout = treemap<CostNode>()
    .tile(treemapSquarify.ratio(1.2))
    .size(size)
    .round(true)
    .paddingInner(({ depth }) => (depth === 0 ? 4 : 2))
    .paddingOuter(({ depth }) => (depth === 0 ? 0 : 3))
    .paddingTop(({ depth }) => (depth === 0 ? 0 : TITLE_HEIGHT));
  return layout(root).children ?? [];
}

/** Without the namespace or the plugin's name, which every neighbour starts with too. */
function shortName({ data: { name }, parent }: Tile): string {
  const prefix = `${parent?.data.name}-`;
  return name.startsWith(prefix) ? name.slice(prefix.length) : name.replace(/^[^/]+\//, '');
}

function TileLink({ tile, hue }: { tile: Tile; hue: number | undefined }) {
  const { x0, x1, y0, y1, data, children } = tile;
  const isFrame = children && hasRoom(tile, 2);
  return (
    <a
      class={isFrame ? 'tile outer' : 'tile'}
      href={data.href}
      tabIndex={-1}
      title={`${data.name}: ${counted(data.tokens, 'token')}`}
      style={{ left: `${x0}px`, top: `${y0}px`, width: `${x1 - x0}px`, height: `${y1 - y0}px`, '--hue': hue }}
    >
      {hasRoom(tile, 1) && <b>{shortName(tile)}</b>}
      {hasRoom(tile, 2) && (!isFrame || x1 - x0 > 160) && <span>{number(data.tokens)}</span>}
    </a>
  );
}

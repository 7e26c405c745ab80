export interface Link {
  readonly id: number;
  readonly parent: number;
}

/** The links as wp-admin lists them: each followed by those under it. One whose parent is gone is at the top level. */
function inTreeOrder<Item extends Link>(links: readonly Item[]): Item[] {
  const ids = new Set(links.map(({ id }) => id));
  const withDescendants = (link: Item): Item[] => [
    link,
    ...links.filter(({ parent }) => parent === link.id).flatMap(withDescendants),
  ];
  return links.filter(({ parent }) => !ids.has(parent)).flatMap(withDescendants);
}

/** Puts a link, with those under it, as near to `position` as its parent allows. Without one, it goes last. */
export function placeLink(links: readonly Link[], link: Link, position = Number.POSITIVE_INFINITY): Link[] {
  const others = links.filter(({ id }) => id !== link.id);
  const siblings = others.filter(({ parent }) => parent === link.parent);
  const choices = [...siblings, undefined].map((next) =>
    inTreeOrder(others.toSpliced(next ? others.indexOf(next) : others.length, 0, link)),
  );
  return choices.find((order) => order.indexOf(link) + 1 >= position) ?? choices.at(-1) ?? [];
}

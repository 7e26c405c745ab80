/** For a list that WordPress cannot search: the items whose texts hold every word, those with the first text first. */
export function filterByWords<Item>(
  items: readonly Item[],
  search: string | undefined,
  textsOf: (item: Item) => readonly unknown[],
): Item[] {
  // Without a plural's s, so that "testimonials" finds "testimonial".
  const words = (search?.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map((word) =>
    word.replace(/(?<=.{3})s$/, ''),
  );
  const holdsAll = (texts: readonly unknown[]) =>
    words.every((word) => texts.join(' ').toLowerCase().includes(word));
  const rank = (item: Item) => Number(holdsAll(textsOf(item).slice(0, 1)));
  return items.filter((item) => holdsAll(textsOf(item))).sort((a, b) => rank(b) - rank(a));
}

/** Fields that tell records apart or that jobs are about, by the names that plugins give them. Best first. */
const MAIN = [
  /^(id|name|title|label|code|key|value|status|enabled|active|email|username|url|source|target)$/i,
  /^(sku|type|total|amount|reason|note|count|rate|rating|(first|last)_name|(start|end)_date)$/i,
  /(^|_)(price|cost|quantity|stock|sales)$|^(stock|discount)_(status|type)$/i,
  /^(date|date_(created|expires)|created(_at)?|slug|parent|(customer|user|order|product|post)_id)$/i,
];

/** Lower for a more telling field. */
export function fieldRank(name: string): number {
  const rank = MAIN.findIndex((pattern) => pattern.test(name));
  return rank < 0 ? MAIN.length : rank;
}

export function isMainField(name: string): boolean {
  return fieldRank(name) < MAIN.length;
}

/** The main fields first, and otherwise in the order given. */
export function mainFirst(names: readonly string[]): string[] {
  return names.toSorted((a, b) => fieldRank(a) - fieldRank(b));
}

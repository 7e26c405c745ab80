/** Fields that tell records apart or that jobs are about, by the names that plugins give them. Best first. */
const MAIN = [
  /^(id|name|title|label|code|key|value|status|enabled|active|email|username|url|source|target)$/i,
  /^(sku|type|total|amount|currency|reason|note|count|rate|rating|(first|last)_name|(start|end)_date)$/i,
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

const MAIN_FILTER =
  /^(status|type|code|sku|email|period|categor(y|ies)|tags?|customer|user|product|stock_status)$/i;
/** WordPress gives these to nearly every list, and few jobs need them. */
const MINOR_FILTER =
  /^(offset|include|exclude|order|orderby|slug|parent(_exclude)?|modified_\w+|dates_are_gmt)$/i;

export function isMainFilter(name: string): boolean {
  return MAIN_FILTER.test(name);
}

export function mainFiltersFirst(names: readonly string[]): string[] {
  const rank = (name: string) =>
    name === 'search' || isMainFilter(name) ? 0 : MINOR_FILTER.test(name) ? 2 : 1;
  return names.toSorted((a, b) => rank(a) - rank(b));
}

/** A role as people type it, such as "Shop Manager", "admin" or "anonymous", in one spelling. */
export const roleKey = (typed: string): string =>
  typed
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_')
    .replace(/^admin$/, 'administrator')
    .replace(/^(anonymous|logged_out)$/, 'visitor');

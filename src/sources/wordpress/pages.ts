import type { RestClient } from '../../site/rest.js';
import { SiteError } from '../../util/errors.js';

const PER_PAGE = 100;
const MAX_PAGES = 2000;

export interface Collection {
  readonly items: readonly unknown[];
  readonly warnings: readonly string[];
}

/** Reads a whole collection: the first page, then the others side by side. */
export async function readCollection(
  rest: RestClient,
  route: string,
  fields: string,
  signal?: AbortSignal,
): Promise<Collection> {
  const readPage = async (page: number) => {
    const response = await rest.request({
      route,
      query: { per_page: PER_PAGE, page, _fields: fields },
      signal,
    });
    if (!Array.isArray(response.body)) throw listError(`${route} did not answer with a list.`);
    return { ...response, items: response.body as unknown[] };
  };
  const first = await readPage(1);
  const announced = Number(first.headers.get('x-wp-totalpages'));
  const tooMany = () => listError(`${route} has more than ${MAX_PAGES * PER_PAGE} entries.`);
  if (announced > MAX_PAGES) throw tooMany();

  const others = Array.from({ length: Math.max(0, announced - 1) }, (_, index) => index + 2);
  const pages = [first];
  // In batches, so that a page's time limit is not spent in the queue and calls get their turn.
  for (let start = 0; start < others.length; start += 8) {
    pages.push(...(await Promise.all(others.slice(start, start + 8).map(readPage))));
  }
  // A notice printed early, or a proxy, loses the header that counts the pages.
  while (!announced && pages.at(-1)?.items.length === PER_PAGE) {
    if (pages.length === MAX_PAGES) throw tooMany();
    pages.push(await readPage(pages.length + 1));
  }
  return { items: pages.flatMap((page) => page.items), warnings: pages.flatMap((page) => page.warnings) };
}

function listError(message: string): SiteError {
  return new SiteError('bad_list', message, { fault: 'unanswered' });
}

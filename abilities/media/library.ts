import { unescape as decode } from 'node:querystring';
import { asObject, type JsonObject, valueAt } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { Library, LibraryImage } from '../blocks/images.js';
import { MEDIA_ROUTE } from '../records/media.js';
import { LARGEST_PAGE } from '../support/paging.js';
import { fetchList, unlessMissing } from '../support/rest.js';
import { integer, map, string } from '../support/schema.js';

const IMAGE = { id: integer(), alt_text: string(), source_url: string(), media_details: map() };

/** One of the files that WordPress keeps for an image. */
export interface ImageSize {
  readonly name: string;
  readonly url: string;
  readonly width: number;
  readonly height: number;
}

export function sizesOf({ source_url, media_details }: JsonObject): ImageSize[] {
  const sizes = {
    ...asObject(valueAt(media_details, 'sizes')),
    full: { ...asObject(media_details), source_url },
  };
  return Object.entries(sizes).map(([name, size]: [string, JsonObject]) => ({
    name,
    url: String(size.source_url),
    width: Number(size.width),
    height: Number(size.height),
  }));
}

/** The part of an image's file name that all its sizes share. */
export const stemOf = (url: string): string =>
  decode(url.replace(/[?#].*/, '')).replace(/^.*\/|(-\d+x\d+|-scaled|-rotated)?\.\w+$/g, '');

/** Those of the addresses that are images in the media library. */
export async function findImages(urls: readonly string[], context: AbilityContext): Promise<Library> {
  const { rest } = context;
  const { homeUrl } = context.site;
  const withoutScheme = (url: string) => {
    const { host, pathname } = new URL(url, homeUrl);
    return host + decode(pathname);
  };
  const mayBeOurs = (url: string) =>
    URL.canParse(url, homeUrl) &&
    (new URL(url, homeUrl).host === new URL(homeUrl).host || url.includes('/uploads/'));

  const found = urls.filter(mayBeOurs).map(async (url): Promise<[string, LibraryImage][]> => {
    const query = { context: 'view', media_type: 'image', search: stemOf(url), per_page: LARGEST_PAGE };
    const images = await context.once(`images ${query.search}`, () =>
      fetchList(rest, IMAGE, { route: MEDIA_ROUTE, query }).catch(unlessMissing),
    );
    return (images ?? []).flatMap((image) => {
      const size = sizesOf(image).findLast((each) => withoutScheme(each.url) === withoutScheme(url));
      return size ? [[url, { id: Number(image.id), size: size.name, alt: String(image.alt_text) }]] : [];
    });
  });
  return new Map((await Promise.all(found)).flat());
}

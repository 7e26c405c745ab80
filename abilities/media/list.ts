import { MEDIA_ROUTE } from '../records/media.js';
import { FileUses } from '../records/media-use.js';
import { defineAbility } from '../support/define.js';
import {
  fetchAll,
  fetchPage,
  fetchVisiblePage,
  mapPage,
  PAGING,
  type Page,
  type Paging,
  pageFrom,
  pageOf,
} from '../support/paging.js';
import { can } from '../support/rest.js';
import { boolean, choice, id, integer, list, object, type Properties, string } from '../support/schema.js';
import { readableTitle } from '../support/text.js';
import { MEDIA } from './fields.js';

interface ListInput extends Paging {
  search?: string;
  media_type?: string;
  id?: number;
  missing_alt?: boolean;
  unused?: boolean;
}

export const listMedia = defineAbility<ListInput>({
  name: 'wp/list-media',
  label: 'List media',
  description:
    'Lists or searches the images and other files in the media library, with their addresses and alt text.',
  category: 'wp-media',
  effect: 'read',
  capability: 'upload_files',
  input: {
    search: string('Words in its title, caption or file name.'),
    media_type: choice('The kind of file.', ['image', 'video', 'audio', 'text', 'application']),
    id: id('Only the file with this id.'),
    missing_alt: boolean('Only images without alt text.'),
    unused: boolean('Only files that nothing uses, as far as it can be searched.'),
    ...PAGING,
  },
  output: object({ ...(pageOf(MEDIA).properties as Properties), not_searched: list(undefined, string()) }),
  ai: {
    use_when:
      'You need the id or address of an uploaded file, or look for images without alt text or for unused files.',
    examples: [{ media_type: 'image', search: 'logo' }, { missing_alt: true }],
    keywords: ['images', 'photos', 'pictures', 'attachments', 'uploads', 'library', 'unused', 'orphaned'],
  },
  async run({ id, missing_alt, unused, ...filters }, context) {
    const seesAll = can(context, 'edit_others_posts');
    const query = { context: seesAll ? 'edit' : 'view', include: id, ...filters };
    if (!missing_alt && !unused)
      return withReadableTitles(
        await (seesAll ? fetchPage : fetchVisiblePage)(context.rest, MEDIA, MEDIA_ROUTE, query),
      );
    // WordPress can filter by neither.
    const [{ items }, uses] = await Promise.all([
      fetchAll(context.rest, { ...MEDIA, post: integer() }, MEDIA_ROUTE, {
        ...query,
        ...(missing_alt && { media_type: 'image' }),
      }),
      unused ? FileUses.of(context) : undefined,
    ]);
    const found = items.filter(
      (file) => !(missing_alt && String(file.alt_text).trim()) && !uses?.placesOf(file).length,
    );
    return {
      ...withReadableTitles(
        pageFrom(
          found.map(({ post: _, ...file }) => file),
          filters,
        ),
      ),
      not_searched: uses?.notSearched,
    };
  },
});

const withReadableTitles = (page: Page): Page =>
  mapPage(page, (file) => ({ ...file, title: readableTitle(file.title) }));

import type { Row } from './database.js';

// Everything that the sweep leaves out when it compares two databases. The manual states the same list.

/**
 * Job queues, logs, sessions and caches, and the companion's own record of changes. WooCommerce's reports have an index
 * of categories, from which WooCommerce itself never removes a deleted category.
 */
const TABLES = /actionscheduler_|_(logs?|sessions|cache)$|abilities_companion|wc_category_lookup/;
/** Transients, locks, job queues, notices that wp-admin shows once, the times at which caches expire, and what WordPress computes again when it is missing. */
const OPTIONS =
  /^_(site_)?transient_|(^|[_.-])lock([_.-]|$)|^(cron|rewrite_rules|recently_activated)$|_children$|^action_scheduler_|^wp_calendar_block_has_published_posts$|^tribe_last_|^rank_math_notifications$/;
/** Edit locks, queued pings, redirects from earlier addresses, the trash's notes, and the times of the last use or edit. */
const META =
  /^(_edit_(lock|last)|_pingme|_encloseme|_wp_old_(slug|date)|_wp_trash_meta_\w+|_wp_desired_post_slug|_application_passwords|session_tokens)$|last_(active|update)$|^product_count_|^_tribe_modified_fields$/;
/** The time of the last save, and cached counts. */
const COLUMNS = /modified|(^|_)updated(_|$)|^(comment_)?count$/;

const NO_DATE = '0000-00-00 00:00:00';

/** The part of a row that is the site's data. Undefined if the whole row is bookkeeping. */
export function dataOf(table: string, row: Row): Row | undefined {
  if (TABLES.test(table) || row.post_type === 'revision') return undefined;
  if (OPTIONS.test(String(row.option_name ?? '')) || META.test(String(row.meta_key ?? ''))) return undefined;
  // WordPress reads an empty custom field and a missing one alike, and so too a featured image of 0.
  if ('meta_key' in row && (row.meta_value ?? '') === '') return undefined;
  if (row.meta_key === '_thumbnail_id' && row.meta_value === '0') return undefined;
  // The date of a menu link, and of a draft without one of its own, is the time of its last save.
  const floating =
    row.post_date_gmt === NO_DATE || row.post_type === 'nav_menu_item' ? 'post_date' : undefined;
  const data = { ...row };
  // WordPress stores a menu link's position 0 as 1, and fills in a commenter's empty address with the sender's.
  if (row.post_type === 'nav_menu_item') data.menu_order ||= 1;
  if (row.comment_author_IP === '') data.comment_author_IP = '127.0.0.1';
  // WordPress writes & as &#038; in a post's guid whenever it saves the post again.
  if (row.guid) data.guid = String(row.guid).replaceAll('&#038;', '&');
  if (row.option_name === 'active_plugins') data.option_value = withoutIndexes(String(row.option_value));
  if (row.option_name === 'tribe_events_calendar_options')
    data.option_value = withoutDateRange(String(row.option_value));
  // Redirection takes flag_regex from the column regex unless match_data has it, so repeating it there says nothing.
  if (row.regex === 0 && row.match_data === '{"source":{"flag_regex":false}}') data.match_data = null;
  if (row.post_type === 'wp_global_styles') data.post_content = withoutEmptyParts(String(row.post_content));
  return Object.fromEntries(
    Object.entries(data).filter(([column]) => !COLUMNS.test(column) && column !== floating),
  );
}

/** Deactivating a plugin leaves a gap in the indexes of the serialised list. */
const withoutIndexes = (list: string): string => list.replace(/i:\d+;(?=s:)/g, '');

/** The Events Calendar caches the dates of its first and last event among its settings. */
const withoutDateRange = (settings: string): string =>
  settings.replace(
    /^a:\d+:|s:\d+:"(earliest|latest)_date(_markers)?";(s:\d+:"[^"]*";|a:\d+:\{[^}]*\}|b:0;|N;)/g,
    '',
  );

/** WordPress saves a theme's styles with an empty list for each part that has none. */
function withoutEmptyParts(json: string): string {
  const parts = Object.entries(JSON.parse(json)).filter(([, part]) => JSON.stringify(part) !== '[]');
  return JSON.stringify(parts.sort(([a], [b]) => (a < b ? -1 : 1)));
}

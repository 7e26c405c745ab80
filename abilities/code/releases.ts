import type { RestClient } from '../../src/site/rest.js';
import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { PlannedStep } from '../../src/writes/plan.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { refuseCompanion, requireCompanion } from '../support/companion.js';
import { refusal } from '../support/refusal.js';
import {
  CODE_FEATURE,
  CODE_ROUTE,
  type CodeType,
  compareVersions,
  nameRelease,
  type Release,
  type SiteLimits,
} from './site.js';
import { describeZip, type Zip, zipRequest } from './zip.js';

const ROUTE = `${CODE_ROUTE}/update`;
const MIGRATION_STAYS =
  'Changes that its own code made to the database, such as a migration, are not taken back.';

/** What the companion says of an installed plugin or theme. */
export interface Installed extends SiteLimits, Release {
  readonly text_domain: string;
  /** The newer version that its update source has. */
  readonly offer: (Omit<Release, 'name'> & { readonly host: string }) | null;
  /** Whether the version that was asked about is still kept. */
  readonly has_backup: boolean;
  readonly backup_days: number;
  /** Why its files cannot be replaced. */
  readonly obstacle: { readonly code: string; readonly message: string } | null;
}

/** The options of an update's step. The step of an undo has none, and takes its files from the site's backup. */
export type Origin =
  | { readonly source: 'offer'; readonly host: string }
  | { readonly source: 'zip'; readonly zip: Zip }
  | { readonly source: 'backup' };

/** The files of a plugin or a theme, as a record whose only field is the version. */
export const PLUGIN_RELEASES = releasesOf('plugin');
export const THEME_RELEASES = releasesOf('theme');

export async function readRelease(
  type: CodeType,
  id: string,
  context: AbilityContext,
  query: JsonObject = {},
): Promise<StoredRecord<Installed>> {
  requireCompanion(context, CODE_FEATURE, 'update-core.php');
  const details = (await context.rest.request({ route: ROUTE, query: { type, id, ...query } }))
    .body as Installed;
  return {
    type: type === 'plugin' ? PLUGIN_RELEASES : THEME_RELEASES,
    id,
    title: details.name,
    fields: { version: details.version },
    details,
  };
}

function releasesOf(type: CodeType): RecordType<Installed> {
  return {
    name: `${type}-release`,
    label: type,
    access: { read: `wp/list-${type}s`, update: `wp/update-${type}` },
    // A site has one guard at a time, and an activation needs it too.
    sending: { lock: 'plugins' },
    read: (id, context) => readRelease(type, String(id), context),

    async check(step, context) {
      const { id, installed, version, origin } = partsOf(step);
      const { obstacle, backup_days: days } = installed;
      refuseCompanion(type === 'plugin' && installed.text_domain);
      if (obstacle) throw refusal(obstacle.code, obstacle.message.replace(/\.$/, ''));
      if (origin.source === 'backup') {
        const { details } = await readRelease(type, id, context, { backup: version });
        if (!details.has_backup)
          throw refusal(
            'backup_expired',
            `The site no longer has the files of version ${version}. It keeps them for ${days} days`,
          );
      }
      const older = compareVersions(version, installed.version) < 0 ? 'the newer ' : '';
      return {
        approval: `It installs ${nameRelease({ ...installed, version })} in place of ${older}${installed.version}, from ${describeOrigin(origin)}`,
        notes: [
          `The files of ${installed.version} are kept for ${days} days, for an undo. ${MIGRATION_STAYS}`,
        ],
        outsideDatabase: true,
      };
    },

    async write(step, context) {
      const { id, installed, version, origin } = partsOf(step);
      const query = { type, id, from: installed.version, version };
      const request =
        origin.source === 'zip'
          ? {
              query: { ...query, source: 'zip', sha256: origin.zip.sha256 },
              ...(await zipRequest(origin.zip)),
            }
          : { query: { ...query, ...origin } };
      const { changeAndCheck } = await import('./checked-change.js');
      const update = {
        target: { action: 'update', type, id },
        description: `Installing ${nameRelease({ ...installed, version })}`,
        whenTakenBack: `The files of ${installed.version} are back. ${MIGRATION_STAYS}`,
        apply: (rest: RestClient) => rest.request({ route: ROUTE, method: 'POST', ...request }),
        read: () => readRelease(type, id, context),
        isApplied: ({ fields }: StoredRecord) => fields.version !== installed.version,
      } as const;
      return changeAndCheck(update, context);
    },

    // The site has checked the package's version. An update source may write 2.0 where the header has 2.0.0.
    judge: ({ planned, stored }) =>
      compareVersions(String(planned), String(stored)) === 0 ? { is: 'implied' } : undefined,
  };
}

function partsOf({ id, before, fields, options }: PlannedStep<Installed>) {
  return {
    id: String(id),
    installed: (before as StoredRecord<Installed>).details,
    version: String(fields.version),
    origin: (options?.source ? options : { source: 'backup' }) as Origin,
  };
}

function describeOrigin(origin: Origin): string {
  if (origin.source === 'zip') return describeZip(origin.zip);
  return origin.source === 'offer' ? origin.host || 'its own update source' : "the site's backup";
}

import { oneLine } from '../../src/util/text.js';
import { COMPANION_ROUTE } from '../support/companion.js';
import { refusal } from '../support/refusal.js';

export const CODE_ROUTE = `${COMPANION_ROUTE}/code`;
/** The companion's name for these routes among its features. */
export const CODE_FEATURE = 'code';
const MAX_NAME_LENGTH = 60;
const MAX_VERSION_LENGTH = 24;

export type CodeType = 'plugin' | 'theme';

/** What the companion says that a package must fit. */
export interface SiteLimits {
  readonly php: string;
  readonly wordpress: string;
  readonly max_zip_bytes: number;
}

/** One version of a plugin or theme, as its headers or its update source describe it. */
export interface Release {
  readonly name: string;
  readonly version: string;
  readonly requires_php?: string | undefined;
  readonly requires_wp?: string | undefined;
}

/** Such as `"Akismet" 5.3`. Both parts are a stranger's text, so neither may push the rest of an approval out of sight. */
export const nameRelease = ({ name, version }: Release): string =>
  `${JSON.stringify(oneLine(name, MAX_NAME_LENGTH))} ${oneLine(version, MAX_VERSION_LENGTH)}`.trim();

/** Compares the numbers of two versions. As in WordPress's own check of requirements, a suffix such as `-RC1` is ignored. */
export function compareVersions(a: string, b: string): number {
  const [left = [], right = []] = [a, b].map((version) => (/^[\d.]*/.exec(version)?.[0] ?? '').split('.'));
  const differences = [...left, ...right].map((_, at) => Number(left[at] ?? 0) - Number(right[at] ?? 0));
  return differences.find(Boolean) ?? 0;
}

export function requireCompatible(release: Release, site: SiteLimits): void {
  const needs = [
    ['incompatible_php_required_version', 'PHP', release.requires_php, site.php],
    ['incompatible_wp_required_version', 'WordPress', release.requires_wp, site.wordpress],
  ] as const;
  for (const [code, software, needed, present] of needs) {
    if (!needed || compareVersions(needed, present) <= 0) continue;
    const fault = `${nameRelease(release)} needs ${software} ${oneLine(needed, MAX_VERSION_LENGTH)}, and the site has ${present}`;
    throw refusal(code, fault, `A person must update ${software} first.`);
  }
}

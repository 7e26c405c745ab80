import type { PluginSigns } from '../packs/active.js';
import type { AbilityDefinition } from './ability.js';
import type { Origin } from './origin.js';

export interface Category {
  readonly slug: string;
  readonly label?: string;
  readonly description?: string;
}

export interface SiteFacts {
  readonly name: string;
  readonly url: string;
  readonly description?: string;
  /** A city, or an offset such as `UTC-8`. */
  readonly timezone?: string;
}

export interface UserFacts {
  readonly id: number;
  readonly login: string;
  readonly name: string;
  readonly roles: readonly string[];
  /** As stored on the user, without those that a plugin adds by filter. Empty for a super admin, who has them all. */
  readonly capabilities: readonly string[];
}

/** `depends` means on the input. Only `denied` hides an ability. */
export type Access = 'allowed' | 'denied' | 'depends' | 'unknown';

/** What an administrator has switched off in wp-admin. */
export interface SiteToggles {
  /** Every ability is off, whatever the rest says. */
  readonly paused?: true;
  readonly readOnly: boolean;
  readonly groups: readonly string[];
  readonly plugins: readonly string[];
  readonly abilities: readonly string[];
  /** Hidden from REST by their authors, and switched on by the administrator. */
  readonly exposed: readonly string[];
  /** REST namespaces whose routes the administrator has switched on. */
  readonly routes?: readonly string[];
}

/** What only the companion plugin can tell. */
export interface CompanionFacts {
  readonly version: string;
  /** What it can do for the built-in abilities. */
  readonly features?: readonly string[];
  /** The abilities that claim to be plain writes, and that it has seen destroy data. */
  readonly destructive?: readonly string[];
  /** False when the plugin has vanished, and these are its last toggles. */
  readonly active: boolean;
  /** It is not `active` because its route failed, so its toggles may have changed. */
  readonly failing?: boolean | undefined;
  /** Names the toggles. Present where the plugin refuses a write that names others. */
  readonly switchesTag?: string | undefined;
  /** By ability name. */
  readonly access: Readonly<Record<string, Access>>;
  /** The plugin that registered each ability, by ability name. */
  readonly plugins: Readonly<Record<string, string>>;
  /** By REST namespace, the paths whose plugin is switched off. It is given only while some plugin is off. */
  readonly pathsOff?: Readonly<Record<string, readonly string[]>> | undefined;
  readonly toggles: SiteToggles;
}

/** Everything that a source says about itself to one caller. Plain JSON, so that it can be cached. */
export interface Listing extends PluginSigns {
  /** By default, `REGISTERED`. */
  readonly origin?: Origin;
  readonly abilities: readonly AbilityDefinition[];
  readonly categories: readonly Category[];
  readonly site?: SiteFacts;
  /** The address of wp-admin, ending in a slash. */
  readonly adminUrl?: string;
  readonly user?: UserFacts;
  readonly companion?: CompanionFacts;
  /** The source can tell cheaply whether this listing still holds. */
  readonly pollable?: boolean;
  /** Things that went wrong while reading, and did not stop it. */
  readonly warnings?: readonly string[];
  /** Private to the source, which gets it back from `Snapshot.stateOf`. */
  readonly state?: unknown;
}

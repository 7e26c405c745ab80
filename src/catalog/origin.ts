/** Where an ability comes from. The rest of the code asks about these traits, never about the kind of source. */
export interface Origin {
  /** Unique among the sources of a site. */
  readonly name: string;
  /** The definitions are part of this package, so lock files and snapshot files leave them out. */
  readonly shipped?: boolean;
  /** Calls go through the Abilities API, where the companion plugin enforces wp-admin's switches. */
  readonly guarded?: boolean;
  /** The other MCP server that runs the calls. Its failures do not count against WordPress. */
  readonly server?: string;
}

/** The abilities that WordPress and its plugins register. */
export const REGISTERED: Origin = { name: 'registered', guarded: true };

export const BUILT_IN: Origin = { name: 'built-in', shipped: true };

/** Derived from the REST routes of plugins. */
export const DERIVED: Origin = { name: 'derived' };

import type { SurfaceFactory } from './surface.js';

/** Each surface loads only when it is chosen. */
export const SURFACES = {
  search: async () => (await import('./search/index.js')).searchSurface,
} as const satisfies Record<string, () => Promise<SurfaceFactory>>;

export type SurfaceName = keyof typeof SURFACES;

import type { SurfaceFactory } from './surface.js';

/** Each surface loads only when it is chosen. */
export const SURFACES = {
  search: async () => (await import('./search/index.js')).searchSurface,
  toolsets: async () => (await import('./toolsets/index.js')).toolsetsSurface,
  facades: async () => (await import('./facades/index.js')).facadesSurface,
  code: async () => (await import('./code/index.js')).codeSurface,
  direct: async () => (await import('./direct.js')).directSurface,
  'mcp-adapter': async () => (await import('./mcp-adapter.js')).mcpAdapterSurface,
} as const satisfies Record<string, () => Promise<SurfaceFactory>>;

export type SurfaceName = keyof typeof SURFACES;

import type { Origin } from '../catalog/origin.js';
import type { Source } from './source.js';

/**
 * Stands in for a source until a call or a refresh needs its code. A client's handshake is answered from the cached
 * listing, so start-up does not grow with the code behind it.
 */
export function lazySource(origin: Origin, cacheKey: () => unknown, create: () => Promise<Source>): Source {
  let importing: Promise<Source> | undefined;
  let source: Source | undefined;
  const importCode = async (): Promise<Source> => {
    importing ??= create();
    source = await importing;
    return source;
  };
  const imported = (): Source => {
    if (!source) throw new Error(`The ${origin.name} abilities were used before their code was imported.`);
    return source;
  };
  return {
    origin,
    get cacheKey() {
      return cacheKey();
    },
    importCode,
    load: async (...args) => (await importCode()).load(...args),
    turnedOff: async (snapshot) => (await importCode()).turnedOff?.(snapshot) ?? [],
    afterWrite: async (...args) => (await importCode()).afterWrite?.(...args) ?? [],
    prepare: (...args) => imported().prepare(...args),
    recordType: (...args) => imported().recordType?.(...args),
    unlisted: (name) => imported().unlisted?.(name),
  };
}

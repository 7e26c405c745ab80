import type { Environment } from '../config/resolve.js';
import type { Settings } from '../config/schema.js';
import { splitList } from '../config/values.js';
import { FileStore } from '../store/file-store.js';
import { RedisLink } from '../store/redis-link.js';
import { RedisStore } from '../store/redis-store.js';
import { type Fingerprint, fingerprinter, loadSecret } from '../store/secret.js';
import type { Store } from '../store/store.js';
import { AdapterError, UsageError } from '../util/errors.js';
import { requirePackages } from '../util/optional.js';

const SHORTEST_SECRET = 32;
const MAKE_SECRET = 'Make one with: openssl rand -hex 32';

/** What outlasts a process, and the secret that protects it. */
export interface State {
  readonly store: Store;
  readonly fingerprint: Fingerprint;
  /** The current secret, and then earlier ones that may still have sealed something. */
  secrets(): readonly [string, ...string[]];
}

export function openState(
  { store, stateDir }: Settings,
  env: Environment,
  warn: (message: string) => void,
): State {
  let secrets = givenSecrets(env);
  // Work on snapshot files needs no secret, and so no folder that can be written to.
  const loaded = () => {
    if (store && !secrets) {
      throw new UsageError('--store needs WP_ABILITIES_SECRET, the same for every instance.', MAKE_SECRET);
    }
    secrets ??= [secretIn(stateDir)];
    return secrets;
  };
  return {
    store: store ? openRedis(store, warn) : new FileStore(stateDir),
    fingerprint: (...parts) => fingerprinter(loaded()[0])(...parts),
    secrets: loaded,
  };
}

function openRedis(url: string, warn: (message: string) => void): Store {
  requirePackages({ '@redis/client': '5' }, '--store');
  const unavailable = (message: string) =>
    new AdapterError('store_unavailable', message, {
      hint: 'Try again shortly, or tell whoever runs this server.',
    });
  return new RedisStore(new RedisLink(url, { warn, unavailable }));
}

function givenSecrets(env: Environment): [string, ...string[]] | undefined {
  const [current, ...earlier] = splitList(env.WP_ABILITIES_SECRET ?? '');
  if (!current) return undefined;
  if ([current, ...earlier].some(({ length }) => length < SHORTEST_SECRET))
    throw new UsageError(`WP_ABILITIES_SECRET needs at least ${SHORTEST_SECRET} characters.`, MAKE_SECRET);
  return [current, ...earlier];
}

function secretIn(stateDir: string): string {
  try {
    return loadSecret(stateDir);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(
      `The state folder ${stateDir} cannot be used (${code}).`,
      'Choose another with --state-dir.',
    );
  }
}

import DataLoader from 'dataloader';
import type { UserFacts } from '../catalog/listing.js';
import type { ActivePack } from '../packs/active.js';
import type { SiteMemory } from '../site/memory.js';
import type { RestClient, RestRequest, RestResponse } from '../site/rest.js';
import type { Web } from '../site/web.js';
import type { BatchOptions } from './batch.js';
import type { ChangeHistory } from './journal/journal.js';
import type { RecordId, RecordType, StoredRecord } from './record-type.js';

const READ_TOGETHER = 100;

/** What an ability has while it reads or plans. */
export interface AbilityContext {
  /** Already bound to the call's cancellation. */
  readonly rest: RestClient;
  /** The site's pages and the web, without credentials. */
  web(): Promise<Web>;
  readonly site: SiteDetails;
  readonly caller: Caller;
  readonly records: Records;
  /** Runs `load` once for all the plans that are made together. */
  once<Value>(key: string, load: () => Promise<Value>): Promise<Value>;
}

export interface SiteDetails {
  /** The addresses of the home page and of wp-admin, each ending in a slash. */
  readonly homeUrl: string;
  readonly adminUrl: string;
  /** A city, or an offset such as `UTC-8`. */
  readonly timezone: string | undefined;
  /** What the site's companion plugin can do. Empty without one. */
  readonly companion: readonly string[];
  /** What we know of the site's active plugins. */
  readonly packs: readonly ActivePack[];
  readonly memory: SiteMemory;
}

/** Who makes the call, and what they may do. */
export interface Caller {
  readonly user: UserFacts | undefined;
  readonly changes: ChangeHistory;
  /** A result is cut at this many tokens. */
  readonly maxResultTokens: number;
  /** The folders whose files need no approval. Undefined if the caller may name no file, as over HTTP. */
  readonly folders: readonly string[] | undefined;
  /** The browser for screenshots. Undefined if the caller may start none, as over HTTP. */
  readonly browser: { readonly path: string | undefined } | undefined;
  /** When the client gives up on the call, on the clock of `performance.now()`. */
  readonly deadline: number | undefined;
  readonly onProgress: ((done: number, total: number) => void) | undefined;
  /** Whether policy lets this caller run an ability. */
  mayUse(ability: string): boolean;
  /** Whether a switch or a filter hides a whole group of built-in abilities from this caller. */
  isGroupOff(group: string): boolean;
  /** Whether an administrator has switched this pack's plugin off for agents in wp-admin. */
  isPluginOff(pack: ActivePack): boolean;
}

export interface Records {
  /** Finds a type by its stable name, whichever source has it. */
  type(name: string): RecordType | undefined;
  /** Reads a record once. Reads that start together share a request. */
  read<Details>(type: RecordType<Details>, id: RecordId): Promise<StoredRecord<Details>>;
}

/** What a record type has while it sends one step. */
export interface WriteContext extends AbilityContext {
  /** The call has several items. */
  readonly isBulk: boolean;
  /** Sends a write in order, and in one request with the others that start with it. */
  batch(request: RestRequest, options?: BatchOptions): Promise<RestResponse>;
}

/** Makes a context that remembers what it reads, so it must not be used after a write. */
export function createContext(
  parts: Omit<AbilityContext, 'records' | 'once'>,
  findType: Records['type'],
): AbilityContext {
  const loaded = new Map<string, unknown>();
  const once = <Value>(key: string, load: () => Value): Value => {
    if (!loaded.has(key)) loaded.set(key, load());
    return loaded.get(key) as Value;
  };
  const loaderOf = <Details>(type: RecordType<Details>) =>
    new DataLoader(
      async (ids: readonly RecordId[]) => {
        const found = (ids.length > 1 && (await type.readMany?.(ids, context))) || [];
        const readOne = (id: RecordId) => type.read(id, context).catch((error: Error) => error);
        return Promise.all(ids.map((id) => found.find((record) => record.id === id) ?? readOne(id)));
      },
      { maxBatchSize: READ_TOGETHER, batchScheduleFn: setImmediate },
    );
  const context: AbilityContext = {
    ...parts,
    once,
    records: {
      type: findType,
      read: (type, id) => once(`records ${type.name}`, () => loaderOf(type)).load(id),
    },
  };
  return context;
}

/** When half of the call's remaining time will be used, so that a long read leaves time for the rest. */
export const halfwayToDeadline = ({ caller }: AbilityContext): number =>
  (performance.now() + (caller.deadline ?? Number.POSITIVE_INFINITY)) / 2;

import type { PlanContext, RecordId, RecordType, StoredRecord } from '../catalog/plan.js';

const READ_TOGETHER = 100;

/** A context without its caches. */
export type SiteContext = Omit<PlanContext, 'read' | 'once'>;

/** A context whose reads are shared and remembered, so it must not outlive a write. */
export function createContext(site: SiteContext): PlanContext {
  const loaded = new Map<string, Promise<unknown>>();
  const groups = new Map<string, { ids: RecordId[]; found: Promise<readonly StoredRecord[]> }>();

  const readWithOthers = (type: RecordType, id: RecordId): Promise<readonly StoredRecord[]> => {
    let group = groups.get(type.name);
    if (!group || group.ids.length === READ_TOGETHER) {
      const ids: RecordId[] = [];
      const found = new Promise(setImmediate).then(() => {
        groups.delete(type.name);
        return ids.length > 1 ? (type.readMany?.(ids, context) ?? []) : [];
      });
      group = { ids, found };
      groups.set(type.name, group);
    }
    group.ids.push(id);
    return group.found;
  };

  const context: PlanContext = {
    ...site,
    once<Value>(key: string, load: () => Promise<Value>) {
      if (!loaded.has(key)) loaded.set(key, load());
      return loaded.get(key) as Promise<Value>;
    },
    read: <Details>(type: RecordType<Details>, id: RecordId) =>
      context.once(`${type.name} ${id}`, async () => {
        const found = (await readWithOthers(type, id)).find((record) => record.id === id);
        return (found as StoredRecord<Details> | undefined) ?? type.read(id, context);
      }),
  };
  return context;
}

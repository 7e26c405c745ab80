// Writes to an embedded store until it is killed, and prints each step once that has been acknowledged.
import { writeSync } from 'node:fs';
import { FileStore } from '../../src/store/file-store.js';

const [dir, name] = process.argv.slice(2);
const store = new FileStore(dir, { segmentBytes: 200_000, segments: 1000 });

for (let step = 1; ; step++) {
  const record = JSON.stringify({ name, step, padding: 'x'.repeat((step * 7919) % 20_000) });
  await store.set(`values/${step % 4}`, record);
  await store.set(`tickets/${name}`, record, 60_000);
  await store.take(`tickets/${name}`);
  await store.increment('counts/steps', 1, 3_600_000);
  await store.log.append(record, { durable: step % 2 === 0 });
  writeSync(1, '.');
}

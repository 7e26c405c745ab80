import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './files.js';

/** A keyed hash, so that a name derived from a password does not let anyone test guesses at it. */
export type Fingerprint = (...parts: unknown[]) => string;

export function fingerprinter(secret: string): Fingerprint {
  return (...parts) => createHmac('sha256', secret).update(JSON.stringify(parts)).digest('hex').slice(0, 32);
}

/** This installation's random key, made on first use. */
export function loadSecret(stateDir: string): string {
  const path = join(stateDir, 'secret-v1.key');
  if (!existsSync(path)) {
    mkdirSync(stateDir, PRIVATE_FOLDER);
    const draft = `${path}.${process.pid}`;
    writeFileSync(draft, randomBytes(32).toString('hex'), { mode: PRIVATE_FILE });
    try {
      // Unlike a rename, a link never replaces the key of a process that came first.
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(path, 'utf8').trim();
}

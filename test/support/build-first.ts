import { execFileSync } from 'node:child_process';

/** Tests start the command as it ships: bundled, and quicker to launch than from source. */
export default function buildFirst() {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { stdio: 'inherit' });
}

import { createRequire } from 'node:module';

export const VERSION: string = createRequire(import.meta.url)('wp-abilities-adapter/package.json').version;

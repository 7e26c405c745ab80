import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, it } from 'vitest';

const BASE = ['schema', 'util', 'store', 'catalog', 'site', 'packs'];
const CORE = [...BASE, 'writes', 'sources', 'policy', 'search', 'sessions', 'results'];
const SERVING = [...CORE, 'calls', 'surfaces', 'config', 'settings', 'adapter'];
const MAY_IMPORT = {
  schema: [],
  util: ['schema'],
  store: ['util'],
  config: ['packs'],
  packs: ['util'],
  catalog: ['schema', 'util', 'packs'],
  site: ['util', 'store'],
  writes: BASE,
  abilities: ['util', 'catalog', 'site', 'writes', 'packs'],
  embedded: ['util'],
  sources: [...BASE, 'writes', 'abilities'],
  policy: ['util', 'catalog', 'packs'],
  search: ['util', 'catalog'],
  sessions: CORE,
  results: CORE,
  history: CORE,
  calls: CORE,
  surfaces: [...CORE, 'calls'],
  settings: [...CORE, 'config', 'surfaces'],
  adapter: [...SERVING, 'abilities'],
  server: SERVING,
  authoring: [...SERVING, 'embedded', 'server'],
  console: [...SERVING, 'history', 'server', 'authoring'],
  cli: [...SERVING, 'embedded', 'server', 'authoring', 'history', 'console'],
};

const sources = ['src', 'abilities']
  .flatMap((top) => readdirSync(top, { recursive: true }).map((path) => join(top, String(path))))
  .filter((path) => /\.tsx?$/.test(path));

function layerOf(path: string) {
  const [top, folder, file] = path.split(sep);
  return top === 'abilities' ? top : file && folder;
}

function importsOf(path: string) {
  const found = readFileSync(path, 'utf8').matchAll(/\b(?:from |import[ (])'(\.[^']+)'/g);
  return [...found].map(([, target]) => join(dirname(path), target));
}

it('imports run one way between folders', () => {
  const crossings = sources
    .filter(layerOf)
    .flatMap((path) =>
      importsOf(path).map((target) => ({ path, target, from: layerOf(path), to: layerOf(target) })),
    )
    .filter(({ from, to }) => to && from !== to);
  expect(crossings.length).toBeGreaterThan(100);
  expect(
    crossings
      .filter(({ from, to }) => !MAY_IMPORT[from].includes(to))
      .map(({ path, target }) => `${path} -> ${target}`),
  ).toEqual([]);
});

it("finds no file by a module's own place, which bundling the command moves", () => {
  const found = sources.filter((path) => /new URL\(.*import\.meta\.url/.test(readFileSync(path, 'utf8')));
  // The build replaces these with their finished answers.
  expect(found).toEqual([join('src', 'console', 'assets.ts'), join('src', 'packs', 'shipped-files.ts')]);
});

it('every link between pages of the manual leads somewhere', () => {
  const pages = [
    'README.md',
    ...readdirSync('docs')
      .filter((name) => name.endsWith('.md'))
      .map((name) => join('docs', name)),
  ];
  const anchorsOf = (page: string) =>
    [...readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { AdapterError } from '../../../util/errors.js';

const ON_PATH = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
  'chromium-headless-shell',
];
const ON_MACOS = ['Google Chrome', 'Microsoft Edge', 'Chromium'];
const ON_WINDOWS = [
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
  'Chromium/Application/chrome.exe',
];

/** The browser that config names, or else the Chrome, Edge or Chromium that is installed. */
export function findBrowser(named: string | undefined, env = process.env): string {
  const found = (named ? [named] : usualPlaces(env)).find(isProgram);
  if (found) return found;
  throw new AdapterError(
    'browser_not_found',
    named
      ? 'The program that --browser names cannot be run.'
      : 'Screenshots need Chrome, Edge or Chromium, and none was found.',
    {
      hint: 'A person can install one of them, or name its program with --browser PATH. Leave screenshot out to get the text.',
    },
  );
}

function usualPlaces({ PATH = '', PROGRAMFILES, LOCALAPPDATA, ...env }: NodeJS.ProcessEnv): string[] {
  const inEach = (folders: (string | undefined)[], names: readonly string[]) =>
    names.flatMap((name) => folders.flatMap((folder) => (folder ? join(folder, name) : [])));
  if (process.platform === 'win32')
    return inEach([PROGRAMFILES, env['PROGRAMFILES(X86)'], LOCALAPPDATA], ON_WINDOWS);
  const applications = ON_MACOS.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
  return [...(process.platform === 'darwin' ? applications : []), ...inEach(PATH.split(delimiter), ON_PATH)];
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

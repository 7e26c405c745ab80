import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { createAdapter } from '../../src/adapter/adapter.js';
import { startConsole } from '../../src/console/server.js';
import { Workbench } from '../../src/console/workbench.js';
import { tempDir } from '../support/agent.js';
import { launchChromium } from '../support/browser.js';

/** Waits for a value on a machine that may be busy. */
export const soon = <T>(read: () => T) => expect.poll(read, { timeout: 30_000 });

/** A console as the command starts it, with a state folder of its own. `config` is its config file's text. */
export async function serveConsole({ settings = {}, env = {}, config = undefined as string | undefined }) {
  const folder = tempDir();
  const configFile = config === undefined ? undefined : join(folder, 'config.jsonc');
  if (configFile) writeFileSync(configFile, config);
  const flags = { stateDir: join(folder, 'state'), ranker: 'lexical', ...settings };
  const adapter = await createAdapter({ settings: flags, env, configFile, warn: () => {} });
  const workbench = new Workbench({ adapter, flags, configFile });
  await workbench.reload();
  const { url, close } = await startConsole(workbench);
  const { origin, searchParams } = new URL(url);
  const authorization = `Bearer ${searchParams.get('token')}`;
  let closing: Promise<void> | undefined;
  const stop = () => (closing ??= close());
  onTestFinished(async () => {
    await stop();
    await adapter.close();
    rmSync(folder, { recursive: true, force: true });
  });

  /** With a body, it is a POST. */
  const api = async (path: string, body?: object | string) => {
    const response = await fetch(`${origin}/api/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization, 'content-type': 'application/json' },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    return { status: response.status, ...(await response.json()) };
  };
  return { url, origin, authorization, api, stop, adapter, configFile, stateDir: flags.stateDir };
}

/** Gives a function that opens a page. A test fails if its page throws or breaks the content security policy. */
export function useBrowser() {
  let browser: Promise<Browser> | undefined;
  afterAll(async () => (await browser)?.close());
  return async (url: string, options = {}): Promise<Page> => {
    browser ??= launchChromium();
    const page = await (await browser).newPage({ viewport: { width: 1360, height: 860 }, ...options });
    const faults: string[] = [];
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on(
      'console',
      (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const goTo = (page: Page, view: string) =>
  page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name: view }).click();
export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const button = (within, name: string | RegExp) => within.getByRole('button', { name });
export const mainText = (page: Page) => page.getByRole('main').innerText();

import { once } from 'node:events';
import pLimit from 'p-limit';
import type { Screenshot, ScreenshotOptions } from '../../../site/web.js';
import { AdapterError } from '../../../util/errors.js';
import type { JsonObject } from '../../../util/json.js';
import { unlessAborted, within } from '../../../util/waiting.js';
import { Chromium } from './chromium.js';
import { findBrowser } from './find.js';
import { openGate } from './gate.js';

const SCREEN_HEIGHT = 900;
/** Models scale a larger image down until its text cannot be read. */
const MOST_HEIGHT = 2000;
const PHONE_WIDTH = 600;
/** As base64. A larger PNG is a page of photos, which suits JPEG. */
const MOST_PNG_LENGTH = 1_000_000;
const LOAD_MS = 10_000;
const IMAGES_MS = 3000;
const TOTAL_MS = 30_000;
/** Browsers put off loading the images that are far down a page. */
const LOAD_IMAGES = `Promise.allSettled([document.fonts.ready, ...[...document.images].map((image) => {
  image.loading = 'eager';
  return image.decode();
})]).then(() => {})`;

const browsers = pLimit(2);

/** Photographs a page of the site as a visitor gets it. No browser is left running, whatever the page does. */
export function takeScreenshot(
  url: URL,
  options: ScreenshotOptions,
  signal: AbortSignal | undefined,
): Promise<Screenshot> {
  const program = findBrowser(options.browser);
  return browsers(async () => {
    const gate = await openGate(url);
    const browser = await Chromium.launch(program, gate.port);
    try {
      const screenshot = await within(TOTAL_MS, unlessAborted(capture(browser, url, options), signal));
      if (screenshot) return screenshot;
      throw new AdapterError('timeout', `The page gave no picture within ${TOTAL_MS / 1000} s.`, {
        hint: 'Leave screenshot out to get its text.',
      });
    } finally {
      gate.close();
      await browser.close();
    }
  });
}

async function capture(browser: Chromium, url: URL, { width, top }: ScreenshotOptions): Promise<Screenshot> {
  await browser.send('Browser.setDownloadBehavior', { behavior: 'deny' });
  const { targetId } = await browser.send('Target.createTarget', { url: 'about:blank' });
  const { sessionId } = await browser.send<{ sessionId: string }>('Target.attachToTarget', {
    targetId,
    flatten: true,
  });
  const send = <Result = JsonObject>(method: string, params?: JsonObject) =>
    browser.send<Result>(method, params, sessionId);
  const sendWithin = (ms: number, method: string, params?: JsonObject) =>
    within(
      ms,
      send(method, params).catch(() => {}),
    );
  browser.on('Page.javascriptDialogOpening', () =>
    sendWithin(IMAGES_MS, 'Page.handleJavaScriptDialog', { accept: false }),
  );
  await send('Page.enable');
  await send('Emulation.setDeviceMetricsOverride', {
    width,
    height: SCREEN_HEIGHT,
    deviceScaleFactor: 1,
    mobile: width < PHONE_WIDTH,
  });

  const navigation = send('Page.navigate', { url: url.href }).then(({ errorText }) => {
    if (errorText && errorText !== 'net::ERR_HTTP_RESPONSE_CODE_FAILURE')
      throw new AdapterError('browser_failed', `The browser could not open the page: ${errorText}.`);
  });
  const isLoaded = Boolean(
    await within(LOAD_MS, Promise.all([once(browser, 'Page.loadEventFired'), navigation])),
  );
  if (isLoaded)
    await sendWithin(IMAGES_MS, 'Runtime.evaluate', { expression: LOAD_IMAGES, awaitPromise: true });
  else
    await Promise.all(
      ['Page.stopLoading', 'Runtime.terminateExecution'].map((method) => sendWithin(IMAGES_MS, method)),
    );

  const { cssContentSize } = await send<{ cssContentSize: { height: number } }>('Page.getLayoutMetrics');
  const pageHeight = Math.ceil(cssContentSize.height);
  const y = Math.min(top, pageHeight - 1);
  const height = Math.min(MOST_HEIGHT, pageHeight - y);
  const clip = { x: 0, y, width, height, scale: 1 };
  const picture = async (format: JsonObject) =>
    (await send<{ data: string }>('Page.captureScreenshot', { ...format, clip, captureBeyondViewport: true }))
      .data;
  const png = await picture({ format: 'png' });
  const data = png.length > MOST_PNG_LENGTH ? await picture({ format: 'jpeg', quality: 75 }) : png;
  return { data, height, pageHeight, isLoaded };
}

import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';

const CHROMIUM = '/usr/bin/chromium-headless-shell';

export const hasChromium = existsSync(CHROMIUM);
export const launchChromium = () => chromium.launch({ executablePath: CHROMIUM });

import { chromium } from 'playwright-core';
import { findChromium, required } from '../support/programs.mjs';

/** Starts a headless Chromium that can reach nothing but loopback. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: required('Chromium', findChromium()),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}

import { type ChildProcess, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { AdapterError } from '../../../util/errors.js';
import type { JsonObject } from '../../../util/json.js';

const FLAGS = [
  '--headless',
  '--remote-debugging-pipe',
  '--disable-gpu',
  '--hide-scrollbars',
  '--mute-audio',
  '--no-first-run',
  '--disable-extensions',
  '--disable-sync',
  '--disable-background-networking',
  '--disable-component-update',
  '--password-store=basic',
  '--use-mock-keychain',
  // With these, no connection goes round the proxy.
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-quic',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
];
/** Only what a browser needs to start. The rest of the environment holds the site's password. */
const PASSED_VARIABLES =
  /^(PATH|HOME|LANG|LC_\w+|TMPDIR|TE?MP|SYSTEMROOT|USERPROFILE|LOCALAPPDATA|PROGRAMFILES.*|FONTCONFIG_\w+|XDG_\w+)$/i;

/** A browser with a fresh profile, driven by the DevTools protocol over a pipe. It emits the protocol's events. */
export class Chromium extends EventEmitter {
  readonly #process: ChildProcess;
  readonly #profile: string;
  readonly #ended: Promise<unknown>;
  #lastId = 0;

  static async launch(program: string, proxyPort: number): Promise<Chromium> {
    return new Chromium(program, proxyPort, await mkdtemp(join(tmpdir(), 'wp-abilities-browser-')));
  }

  private constructor(program: string, proxyPort: number, profile: string) {
    super();
    // Chromium does not start as root with its sandbox on.
    const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
    this.#profile = profile;
    this.#process = spawn(
      program,
      [
        ...FLAGS,
        ...sandbox,
        `--proxy-server=127.0.0.1:${proxyPort}`,
        `--user-data-dir=${profile}`,
        'about:blank',
      ],
      {
        stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
        env: Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_VARIABLES.test(name))),
        // Its own process group, so that its helper processes can be ended with it.
        detached: process.platform !== 'win32',
      },
    );
    this.#ended = once(this.#process, 'exit').catch(() => {});
    let pending = '';
    for (const pipe of this.#process.stdio.slice(3)) pipe?.on('error', () => {});
    (this.#process.stdio[4] as Readable).setEncoding('utf8').on('data', (chunk: string) => {
      const parts = chunk.split('\0');
      parts[0] = pending + parts[0];
      pending = parts.pop() as string;
      for (const message of parts.map((text) => JSON.parse(text)))
        this.emit(String(message.id ?? message.method), message);
    });
  }

  async send<Result = JsonObject>(
    method: string,
    params: JsonObject = {},
    sessionId?: string,
  ): Promise<Result> {
    const id = ++this.#lastId;
    (this.#process.stdio[3] as Writable).write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const [{ result, error }] = await Promise.race([
      once(this, String(id)),
      this.#ended.then(() => [{ error: { message: 'it has stopped' } }]),
    ]);
    if (error)
      throw new AdapterError(
        'browser_failed',
        `The browser could not take the screenshot: ${error.message}.`,
      );
    return result;
  }

  /** Ends the browser, whatever it is doing, and removes its profile. */
  async close(): Promise<void> {
    const { pid } = this.#process;
    try {
      if (pid) process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
    await this.#ended;
    await rm(this.#profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

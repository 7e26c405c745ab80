import { AdapterError } from '../../util/errors.js';
import { asObject, asStrings } from '../../util/json.js';
import { startThread } from '../../util/threads.js';
import { asToolError } from '../answer.js';
import { type FromScript, type Method, SANDBOX_LIMITS } from './protocol.js';

const WATCH_EVERY_MS = 50;

export interface SandboxOptions {
  readonly timeoutMs: number;
  /** Ends the script at once, with its reason. */
  readonly signal: AbortSignal;
  /** What it throws, the script can catch. */
  answer(method: Method, args: unknown[]): Promise<unknown>;
}

/** Runs the body of an async function in QuickJS, on a thread that is terminated however it ends. */
export async function runInSandbox(
  code: string,
  { timeoutMs, signal, answer }: SandboxOptions,
): Promise<unknown> {
  signal.throwIfAborted();
  // Its output is not ours: on stdio, stdout carries only the protocol.
  const thread = startThread('surfaces/code/thread', {
    workerData: code,
    env: {},
    stdout: true,
    stderr: true,
  });
  let watch: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const reply = (id: number, outcome: object) =>
        thread.postMessage({ id, json: JSON.stringify(outcome) });
      const hear = (message: FromScript) => {
        if (message.kind === 'started')
          watch = watchTime(() => thread.performance.eventLoopUtilization().active, timeoutMs, reject);
        else if (message.kind === 'returned') resolve(JSON.parse(message.json));
        else if (message.kind === 'failed') reject(errorFrom(message.json));
        else {
          answer(message.method, JSON.parse(message.json))
            .then((value) => reply(message.id, { value }))
            .catch((error) => reply(message.id, { error: asToolError(error) }));
        }
      };
      // A script can spoil its own messages, as by replacing `toJSON`.
      thread.on('message', (message) =>
        Promise.resolve(message)
          .then(hear)
          .catch(() => reject(brokenDown())),
      );
      thread.on('error', () => reject(brokenDown())).on('exit', () => reject(brokenDown()));
      signal.addEventListener('abort', () => reject(signal.reason));
    });
  } finally {
    clearInterval(watch);
    thread.removeAllListeners('message');
    await thread.terminate();
  }
}

/** QuickJS's interrupt handler does not fire inside a built-in function, so time is watched from outside. */
function watchTime(
  busyMs: () => number,
  timeoutMs: number,
  stop: (error: AdapterError) => void,
): NodeJS.Timeout {
  const [startedAt, busyAtStart] = [performance.now(), busyMs()];
  const exceeded = (what: string) =>
    stop(new AdapterError('script_timeout', `The script ${what}.`, { hint: 'Do less in one script.' }));
  return setInterval(() => {
    if (performance.now() - startedAt > timeoutMs) exceeded(`ran for more than ${timeoutMs / 1000} s`);
    else if (busyMs() - busyAtStart > SANDBOX_LIMITS.computeMs)
      exceeded(`computed for more than ${SANDBOX_LIMITS.computeMs / 1000} s`);
  }, WATCH_EVERY_MS);
}

function errorFrom(json: string): AdapterError {
  const { code, message, hint } = asObject(JSON.parse(json));
  return new AdapterError(asStrings(code)[0] ?? 'script_error', String(message), {
    hint: asStrings(hint)[0],
  });
}

function brokenDown(): AdapterError {
  return new AdapterError('script_limit', 'The sandbox broke down, probably for want of memory or stack.');
}

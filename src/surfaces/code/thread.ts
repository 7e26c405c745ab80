// The thread of one script. It ends by being terminated, so nothing here is disposed of.
import { parentPort, workerData } from 'node:worker_threads';
import releaseBuild from '@jitl/quickjs-wasmfile-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSSyncVariant,
} from 'quickjs-emscripten-core';
import { PRELUDE } from './prelude.js';
import { type FromScript, SANDBOX_LIMITS as LIMITS, type Method, type ToScript } from './protocol.js';

/** Its types come only with the DOM's. */
declare const WebAssembly: { Memory: new (limits: { initial: number; maximum: number }) => never };

const WASM_PAGE_BYTES = 65_536;
const INITIAL_PAGES = 256;

// QuickJS's own memory limit misses typed arrays and more, so the cap is on the WebAssembly memory.
const wasmMemory = new WebAssembly.Memory({
  initial: INITIAL_PAGES,
  maximum: LIMITS.memoryBytes / WASM_PAGE_BYTES,
});
const variant = newVariant(releaseBuild as unknown as QuickJSSyncVariant, { wasmMemory });
const runtime = (await newQuickJSWASMModuleFromVariant(variant)).newRuntime({
  maxStackSizeBytes: LIMITS.stackBytes,
});
const vm = runtime.newContext();

const used = { requests: 0, characters: 0, unanswered: 0 };
let ended = false;
let returned: string | undefined;

function post(message: FromScript): void {
  if (!ended) parentPort?.postMessage(message);
  ended ||= message.kind === 'returned' || message.kind === 'failed';
}

function fail(code: string, message: string): void {
  post({ kind: 'failed', json: JSON.stringify({ code, message }) });
}

const request = vm.newFunction('request', (id, method, text) => {
  const json = vm.getString(text);
  used.characters += json.length;
  if (++used.requests > LIMITS.requests || used.characters > LIMITS.requestCharacters) {
    fail('script_limit', 'The script made too many requests, or too large ones.');
  }
  used.unanswered++;
  post({ kind: 'request', id: vm.getNumber(id), method: vm.getString(method) as Method, json });
});

const finish = vm.newFunction('finish', (kind, text) => {
  const json = vm.getString(text);
  if (json.length > LIMITS.outputCharacters)
    fail('script_limit', `The script returned more than ${LIMITS.outputCharacters} characters.`);
  if (vm.getString(kind) === 'returned') returned = json;
  else post({ kind: 'failed', json });
});

/** Runs the script until it waits or ends. */
function advance(step: () => void): void {
  try {
    step();
    vm.unwrapResult(runtime.executePendingJobs());
    // Work that it did not wait for goes on too. There are no timers, so only an answer can wake it.
    if (used.unanswered > 0) return;
    if (returned !== undefined) post({ kind: 'returned', json: returned });
    else fail('script_error', 'The script waits for a promise that nothing will settle.');
  } catch {
    fail('script_limit', 'The script ran out of memory or stack.');
  }
}

post({ kind: 'started' });
advance(() => {
  const start = vm.unwrapResult(vm.evalCode(PRELUDE));
  const deliver = vm.unwrapResult(
    vm.callFunction(start, vm.undefined, vm.newString(workerData), request, finish),
  );
  parentPort?.on('message', ({ id, json }: ToScript) =>
    advance(() => {
      used.unanswered--;
      vm.newString(json).consume((text) =>
        vm.unwrapResult(vm.callFunction(deliver, vm.undefined, vm.newNumber(id), text)),
      );
    }),
  );
});

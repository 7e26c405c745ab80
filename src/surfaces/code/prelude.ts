import { METHODS } from './protocol.js';

/**
 * Runs inside QuickJS. It is given the script and the two ways out, builds `abilities` over them, starts the
 * script, and gives back the function that delivers answers.
 */
export const PRELUDE = `(code, request, finish) => {
  const { parse, stringify } = JSON;
  const waiting = new Map();
  let count = 0;
  const ask = (method) => (...args) => new Promise((resolve, reject) => {
    const json = stringify(args);
    waiting.set(++count, { resolve, reject });
    request(count, method, json);
  });
  globalThis.abilities = Object.fromEntries(${JSON.stringify(METHODS)}.map((method) => [method, ask(method)]));
  globalThis.console = Object.fromEntries(['log', 'info', 'warn', 'error', 'debug'].map((name) => [name, () => {}]));

  const AsyncFunction = (async () => {}).constructor;
  const compile = () => {
    // Models also send the whole function in place of its body.
    if (/^\\s*async\\s*(\\(|function)/.test(code)) {
      try { return AsyncFunction('const script = ' + code + '\\n; return script(abilities);'); } catch {}
    }
    return AsyncFunction(code);
  };
  const explain = (error) => {
    if (error === null) return { code: 'script_limit', message: 'The script ran out of memory.' };
    if (typeof error?.code === 'string') return { code: error.code, message: String(error.message), hint: error.hint };
    return { code: error instanceof InternalError ? 'script_limit' : 'script_error', message: String(error) };
  };
  (async () => finish('returned', stringify((await compile()()) ?? null) ?? 'null'))()
    .catch((error) => finish('failed', stringify(explain(error))));

  return (id, json) => {
    const { value, error } = parse(json);
    const { resolve, reject } = waiting.get(id);
    waiting.delete(id);
    if (error) reject(Object.assign(new Error(error.message), error));
    else resolve(value);
  };
}`;

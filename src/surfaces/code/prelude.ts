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
  const run = async () => {
    // In place of a body, models also send one expression: the whole function, or a call of it.
    let expression;
    try { expression = AsyncFunction('return (' + code.trimEnd().replace(/;$/, '') + '\\n);'); } catch {}
    const value = await (expression ?? AsyncFunction(code))();
    return expression && typeof value === 'function' ? value(abilities) : value;
  };
  const explain = (error) => {
    if (error === null) return { code: 'script_limit', message: 'The script ran out of memory.' };
    if (typeof error?.code === 'string') return { code: error.code, message: String(error.message), hint: error.hint };
    return { code: error instanceof InternalError ? 'script_limit' : 'script_error', message: String(error) };
  };
  (async () => finish('returned', stringify((await run()) ?? null) ?? 'null'))()
    .catch((error) => finish('failed', stringify(explain(error))));

  return (id, json) => {
    const { value, error } = parse(json);
    const { resolve, reject } = waiting.get(id);
    waiting.delete(id);
    if (error) reject(Object.assign(new Error(error.message), error));
    else resolve(value);
  };
}`;

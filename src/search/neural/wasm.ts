import { compile } from 'watr';

// Node's types leave this global to the DOM's.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: unknown };
};

/** Compiles WebAssembly text, and gives what it exports. */
export function instantiate<Exports>(source: string): Exports {
  return new WebAssembly.Instance(new WebAssembly.Module(compile(source))).exports as Exports;
}

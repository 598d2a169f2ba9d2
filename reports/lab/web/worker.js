// Starts the engine, whose compiled module is the first message. Go then takes over onmessage.

/** @typedef {{importObject: WebAssembly.Imports, run: (instance: WebAssembly.Instance) => Promise<void>}} Runtime */

const scope = /** @type {{importScripts: (url: string) => void, Go: new () => Runtime}} */ (/** @type {unknown} */ (self));
scope.importScripts("wasm_exec.js");

self.onmessage = async ({ data }) => {
  try {
    const go = new scope.Go();
    await go.run(await WebAssembly.instantiate(/** @type {WebAssembly.Module} */ (data), go.importObject));
  } finally {
    reportError(new Error("the engine has ended"));
  }
};

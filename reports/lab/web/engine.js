// The two ways to the engine. Each takes one request at a time: a newer one cancels the older,
// whose replies are then never delivered.

/**
 * @typedef {{link: string, want: string, narrow: boolean}} Request
 * @typedef {{key?: string, line?: number, message: string}} Fault
 * @typedef {object} Reply
 * @property {number} [id]
 * @property {boolean} [ready]
 * @property {Record<string, string>} [parts]
 * @property {Record<string, string>} [texts]
 * @property {string} [file] in base64
 * @property {Fault[]} [faults]
 * @property {boolean} [lost] the fault is not the request's, so it is worth trying again
 * @property {boolean} [done]
 * @typedef {(request: Request, receive: (reply: Reply) => void) => void} Ask
 */

/**
 * @param {string} message
 * @returns {Reply}
 */
const lost = (message) => ({ faults: [{ message }], lost: true, done: true });

/**
 * Asks the server that the page came from.
 * @returns {Ask}
 */
export function served() {
  const tab = crypto.randomUUID();
  let id = 0;
  let latest = new AbortController();
  return async (request, receive) => {
    latest.abort();
    latest = new AbortController();
    const { signal } = latest;
    for await (const reply of replies(JSON.stringify({ ...request, tab, id: ++id }), signal)) {
      if (!signal.aborted) receive(reply);
    }
  };
}

/**
 * @param {string} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Reply>}
 */
async function* replies(body, signal) {
  try {
    const response = await fetch("ask", { method: "POST", body, signal });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    let done = false;
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop() ?? "";
      for (const reply of lines.map((line) => /** @type {Reply} */ (JSON.parse(line)))) {
        done = reply.done ?? false;
        yield reply;
      }
    }
    if (done) return;
  } catch {
    // The connection broke, or this request was cancelled.
  }
  yield lost("The server has stopped. Start it again with triad lab on the same port: nothing here is lost");
}

/** How long a worker has to give up a request, in milliseconds, before it is replaced. */
const grace = 1000;

/**
 * Asks the WebAssembly form, in a worker.
 * @param {{seconds: number, tooLong: string}} limit on one request
 * @param {(text: string) => void} status is told of the loading, and "" at its end
 * @returns {Ask}
 */
export function inBrowser(limit, status) {
  /** @type {Promise<WebAssembly.Module> | undefined} */
  let compiled;
  /** @type {Worker | undefined} */
  let worker;
  let ready = false;
  /** @type {{request: Request & {id: number}, receive: (reply: Reply) => void} | undefined} */
  let latest;
  let id = 0;
  let unheard = 0; // timer
  let overdue = 0; // timer

  function stop() {
    worker?.terminate();
    worker = undefined;
    ready = false;
    clearTimeout(unheard);
    clearTimeout(overdue);
    unheard = 0;
  }

  /** @param {Reply} reply */
  function fail(reply) {
    stop();
    status("");
    latest?.receive(reply);
  }

  async function start() {
    const own = new Worker("worker.js");
    worker = own;
    own.onerror = () => fail(lost("The engine has stopped, perhaps for want of memory"));
    own.onmessage = ({ data }) => worker === own && hear(JSON.parse(data));
    try {
      compiled ??= load(status);
      own.postMessage(await compiled);
    } catch (error) {
      compiled = undefined;
      fail(lost(`The engine could not be loaded (${error})`));
    }
  }

  /** @param {Reply} reply */
  function hear(reply) {
    if (reply.ready) {
      ready = true;
      status("");
      post();
      return;
    }
    if (!reply.parts) { // it has moved on to another request
      clearTimeout(unheard);
      unheard = reply.id === id ? 0 : setTimeout(replace, grace);
    }
    if (reply.id !== id) return;
    if (reply.done) clearTimeout(overdue);
    latest?.receive(reply);
  }

  function replace() {
    stop();
    start();
  }

  function post() {
    worker?.postMessage(JSON.stringify(latest?.request));
    unheard ||= setTimeout(replace, grace);
    clearTimeout(overdue);
    overdue = setTimeout(() => fail({ faults: [{ message: limit.tooLong }], done: true }), 1000 * limit.seconds);
  }

  return (request, receive) => {
    latest = { request: { ...request, id: ++id }, receive };
    if (ready) post();
    else if (!worker) start();
  };
}

/**
 * @param {(text: string) => void} status
 * @returns {Promise<WebAssembly.Module>}
 */
async function load(status) {
  status("Loading the engine");
  const response = await fetch("engine.bin");
  if (!response.ok || !response.body) throw new Error(`engine.bin: ${response.status}`);
  let bytes = 0;
  const counter = new TransformStream({
    transform(chunk, next) {
      bytes += chunk.length;
      status(`Loading the engine: ${(bytes / 1e6).toFixed(1)} MB`);
      next.enqueue(chunk);
    },
  });
  const wasm = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(wasm, { headers: { "Content-Type": "application/wasm" } }));
}

// Runs Python, off the page's own thread. Each message gets one answer: {id, result} or {id, error}.
let python, respond;
let [bytes, downloads] = [0, 0];

// Pyodide reports no progress, and only logs some failed downloads. So its downloads are watched.
const plainFetch = fetch;
self.fetch = async (...request) => {
  const address = String(request[0].url ?? request[0]);
  const fail = (why) => {
    postMessage({ failed: `${address} ${why}` });
    return new Promise(() => {}); // the page ends this worker
  };
  const response = await plainFetch(...request).catch(() => fail("could not be fetched"));
  if (!response.ok) await fail(`answered ${response.status}`);
  downloads += 1;
  const counter = new TransformStream({
    transform(chunk, out) {
      postMessage({ bytes: (bytes += chunk.length) });
      out.enqueue(chunk);
    },
    // The scripts come first, and then they ask for the rest.
    flush: () => postMessage({ starting: --downloads === 0 && !address.endsWith(".mjs") }),
  });
  response.body.pipeTo(counter.writable, { preventAbort: true }).catch(() => fail("was cut short"));
  const type = address.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
  return new Response(counter.readable, { headers: { "content-type": type } });
};

// A browser imports only what is sent as JavaScript, and many servers do not know that .mjs is.
async function importScript(address) {
  const script = new Blob([await (await fetch(address)).arrayBuffer()], { type: "text/javascript" });
  return import(URL.createObjectURL(script)).catch((error) => {
    throw new Error(`${address} could not be run (${error.message})`);
  });
}

const tasks = {
  async load(folder) {
    const scripts = ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => importScript(folder + name));
    const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(scripts);
    python = await loadPyodide({ indexURL: folder, createPyodideModule, packages: ["numpy", "msgspec"] });
  },
  unpack(packed) {
    const files = python.runPython("import base64, bz2; lambda text: bz2.decompress(base64.b64decode(text)).decode()")(packed);
    for (const [name, text] of Object.entries(JSON.parse(files))) {
      python.FS.mkdirTree(`/carom/${name.slice(0, name.lastIndexOf("/"))}`);
      python.FS.writeFile(`/carom/${name}`, text);
    }
    python.runPython("import importlib, sys; sys.path.append('/carom'); importlib.invalidate_caches()");
    respond ??= python.pyimport("carom_visualizer.page.host").respond;
  },
  respond: (message) => respond(message),
};

onmessage = async ({ data: { id, task, value } }) => {
  try {
    postMessage({ id, result: await tasks[task](value) });
  } catch (error) {
    console.error(error);
    postMessage({ id, error: String(error.message ?? error).trim().split("\n").pop() });
  }
};

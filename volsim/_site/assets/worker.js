// Runs Python away from the page, so that the page stays usable during a search.

import { install } from "./install.js";
import createPyodideModule from "./python/pyodide.asm.js";
import { loadPyodide } from "./python/pyodide.js";

const folder = new URL("python/", import.meta.url).href;
let ticket = ""; // a blob's address, which the page revokes to ask for a stop

function seesStop() {
  const isAsked = isAskedToStop();
  if (isAsked) postMessage({ event: { kind: "stopping" } });
  return isAsked;
}

// A busy worker takes no messages, and shared memory needs headers that a static host may lack.
// But it can see at any time whether a blob still exists.
function isAskedToStop() {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", ticket, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

async function download(name) {
  const response = await fetch(folder + name);
  if (!response.ok) throw new Error(`${name} could not be loaded (${response.status})`);
  return new Uint8Array(await response.arrayBuffer());
}

// Many hosts neither compress a .wasm file nor give it the type that Pyodide insists on.
// So the site has it compressed, and it is unpacked here when Pyodide asks for it.
const fetchAsItIs = fetch;
globalThis.fetch = async (address, ...rest) => {
  if (!String(address).endsWith(".wasm")) return fetchAsItIs(address, ...rest);
  const { body } = await fetchAsItIs(`${address}.zlib`, ...rest);
  const headers = { "Content-Type": "application/wasm" };
  return new Response(body.pipeThrough(new DecompressionStream("deflate")), { headers });
};

async function start() {
  const [pyodide, volsim, libraries] = await Promise.all([
    loadPyodide({ indexURL: folder, createPyodideModule }),
    download("volsim.zip"),
    download("libraries.zip"),
  ]);
  pyodide.pyimport("gc").disable();
  install(pyodide, volsim, libraries);
  const command = pyodide.pyimport("volsim._cli").main;
  const post = (event) => postMessage({ event: JSON.parse(event) });
  return pyodide.pyimport("volsim._site.backend").Backend(command, post, seesStop);
}

const backend = start();

onmessage = async ({ data }) => {
  try {
    const ready = await backend;
    ticket = data.ticket;
    const reply = data.request ? JSON.parse(ready.answer(JSON.stringify(data.request))) : {};
    postMessage({ reply });
  } catch (error) {
    const reason = error.message.trim().split("\n").at(-1);
    postMessage({ reply: { error: `volsim failed: ${reason}` } });
  }
};

// The page's end of the worker: one request at a time, with its progress and a way to stop it.

import { byId } from "./dom.js";

const SHOWN_AFTER = 400; // ms, so that a quick command does not make the bar flicker
// The worker is ended if Python does not see a stop in time, or then does not answer in time.
const TIME_TO_SEE = 10_000; // ms
const TIME_TO_ANSWER = 120_000; // ms

function showActivity(text, share, canStop) {
  byId("activity").hidden = !text;
  byId("activity-text").textContent = text;
  byId("stop").hidden = !canStop;
  if (share === undefined) byId("progress").removeAttribute("value");
  else byId("progress").value = share;
}

class Python {
  life = 0; // how often the worker was started; each start loses every shell and lesson
  #worker;
  #queue = Promise.resolve();
  #waiting = 0;
  #current = null;

  constructor() {
    byId("stop").onclick = () => this.stop();
    this.#start();
  }

  // Resolves to the result, or rejects with the message for the user.
  ask(request, onEvent = () => {}) {
    document.body.dataset.waiting = ++this.#waiting;
    const reply = this.#queue.then(() => this.#send(request, onEvent));
    this.#queue = reply.catch(() => {}).then(() => {
      setTimeout(() => (document.body.dataset.waiting = --this.#waiting));
    });
    return reply;
  }

  stop() {
    const current = this.#current;
    if (!current?.canStop || current.isStopping) return;
    current.isStopping = true;
    URL.revokeObjectURL(current.ticket);
    showActivity("Stopping", undefined, false);
    this.#endWorkerAfter(TIME_TO_SEE);
  }

  #endWorkerAfter(delay) {
    const current = this.#current;
    clearTimeout(current.timer);
    current.timer = setTimeout(() => {
      this.#worker.terminate();
      this.#start();
      this.#finish({ error: "Stopped. Python did not answer, so it was started again." });
    }, delay);
  }

  #start() {
    // A worker that comes from a blob is held to this page's Content-Security-Policy.
    const source = `import ${JSON.stringify(new URL("worker.js", import.meta.url).href)};`;
    const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    this.life += 1;
    this.#worker = new Worker(address, { type: "module" });
    this.#worker.onmessage = ({ data }) => {
      if (data.reply) this.#finish(data.reply);
      else this.#onEvent(data.event);
    };
    this.#worker.onerror = () => {
      this.#worker = null;
      this.#finish({ error: CANNOT_START });
    };
    this.ask(null).catch((error) => showActivity(error.message, 0, false));
  }

  #send(request, onEvent) {
    if (!this.#worker) return Promise.reject(new Error(CANNOT_START));
    return new Promise((resolve, reject) => {
      const ticket = URL.createObjectURL(new Blob(["go on"]));
      const canStop = request !== null;
      const text = canStop ? "Working" : "Starting Python in this browser";
      const timer = setTimeout(() => showActivity(text, undefined, canStop), canStop ? SHOWN_AFTER : 0);
      this.#current = { resolve, reject, onEvent, ticket, timer, canStop, isStopping: false };
      this.#worker.postMessage({ request, ticket });
    });
  }

  #onEvent(event) {
    const current = this.#current;
    if (event.kind === "stopping") {
      this.#endWorkerAfter(TIME_TO_ANSWER);
    } else if (event.kind !== "progress") {
      current.onEvent(event);
    } else if (!current.isStopping) {
      clearTimeout(current.timer);
      showActivity(["Searching: " + event.text, ...event.found].join(" · "), event.share, true);
    }
  }

  #finish(reply) {
    const current = this.#current;
    if (!current) return;
    this.#current = null;
    clearTimeout(current.timer);
    URL.revokeObjectURL(current.ticket);
    showActivity("");
    if ("error" in reply) current.reject(new Error(reply.error));
    else current.resolve(reply.result);
  }
}

const CANNOT_START = "Python could not start. The site needs a recent browser, with WebAssembly.";

export const python = new Python();

// The host of a saved page of tiles: it has search.js answer its questions, in a worker.

class Host {
  #worker = null;
  #isBusy = false;

  /** The digest tells this level from any other, an earlier version of it included. */
  constructor({ task, digest }) { Object.assign(this, { task, key: digest, mostStates: MOST_STATES }); }

  opened() {}

  /** `answer` gets each of the findings that `findingsOn` yields. */
  ask(question, answer) {
    const fail = () => answer({ status: "unknown", cause: "the search cannot run here" });
    try {
      this.#worker ??= this.#newWorker();
    } catch { // the page may be embedded under a policy that forbids workers
      return fail();
    }
    this.#isBusy = true;
    this.#worker.onmessage = ({ data }) => (data ? answer(data) : (this.#isBusy = false));
    this.#worker.onerror = () => (this.stop(), fail());
    this.#worker.postMessage({ ...question, mostStates: this.mostStates });
  }

  /** No answer to an earlier question arrives after this. */
  stop() {
    if (!this.#isBusy) return;
    Object.assign(this.#worker, { onmessage: null, onerror: null }).terminate();
    this.#worker = null;
    this.#isBusy = false;
  }

  #newWorker() {
    const source = [byId("rules").text, "serveSearches();"];
    const worker = new Worker((this.address ??= URL.createObjectURL(new Blob(source, { type: "text/javascript" }))));
    worker.postMessage(this.task);
    return worker;
  }
}

// Requests to Python that must happen in order and exactly once.
// Each has a number, and stays in the component's state until a receipt for it comes back.

const BATCH_BYTES = 8 * 2 ** 20;
const BATCH_REQUESTS = 48;

export class Outbox {
  sender = crypto.getRandomValues(new Uint32Array(4)).join("-");
  waiting = [];
  lastNumber = 0;
  #bytesOut = 0;
  #lastOut = 0;

  constructor() {
    addEventListener("beforeunload", (event) => this.waiting.length && event.preventDefault());
    // Streamlit drops what is sent while the connection is down, and does not ask again.
    const state = "data-test-connection-state";
    const app = document.querySelector(`[${state}]`);
    const resend = () => app.getAttribute(state) === "CONNECTED" && this.#deliverBatch();
    new MutationObserver(resend).observe(app, { attributeFilter: [state] });
  }

  // The outbox outlives a component, so a visit to another page only pauses it.
  connect(deliver) {
    this.deliver = deliver;
    this.#lastOut = this.#bytesOut = 0;
  }

  // `read` gives the request when its turn comes, so that large files needn't all be in memory.
  post(read, bytes = 0) {
    this.waiting.push({ number: ++this.lastNumber, read, bytes });
    this.#send();
  }

  receive({ sender, number }) {
    if (sender === this.sender) this.waiting = this.waiting.filter((entry) => entry.number > number);
    this.#send();
  }

  #send() {
    const last = this.#nextBatch().at(-1)?.number;
    // Streamlit repeats the state on every rerun, so files that have arrived are taken out of it.
    if (last ? last > this.#lastOut : this.#bytesOut > 0) this.#deliverBatch();
  }

  async #deliverBatch() {
    const batch = this.#nextBatch();
    const turn = (this.#lastOut = batch.at(-1)?.number ?? this.lastNumber);
    this.#bytesOut = batch.reduce((sum, entry) => sum + entry.bytes, 0);
    const requests = await Promise.all(
      batch.map(async (entry) => ({ ...(await (entry.request ??= entry.read())), number: entry.number })),
    );
    if (turn === this.#lastOut) this.deliver?.({ sender: this.sender, requests });
  }

  #nextBatch() {
    let bytes = 0;
    return this.waiting
      .slice(0, BATCH_REQUESTS)
      .filter((entry, index) => (bytes += entry.bytes) <= BATCH_BYTES || index === 0);
  }
}

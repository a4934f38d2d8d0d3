// Following a match: the server pushes each new position, and a broken connection is made again.

import { api } from "../api.js";
import { sentence } from "../words.js";

const SILENCE = 40_000; // ms. The server sends a heartbeat far more often.
const LONGEST_WAIT = 8000; // ms between tries

export class Feed {
  #source = null;
  #timer;
  #failures = 0;

  /** `listener` has `latest`, the last position that it heard of, and `hear`, `trouble` and `connected` to call. */
  constructor(listener, signal) {
    Object.assign(this, { listener, signal });
    signal.addEventListener("abort", () => this.#close());
    addEventListener("pagehide", () => this.#close(), { signal });
    addEventListener("pageshow", () => this.#source || this.open(), { signal });
    document.addEventListener("visibilitychange", () => this.#suitVisibility(), { signal });
  }

  open() {
    this.#close();
    if (this.signal.aborted) return;
    const source = (this.#source = new EventSource(api.eventsAddress(this.listener.latest)));
    const on = (name, handle) =>
      source.addEventListener(name, ({ data }) => {
        this.#after(SILENCE, () => this.open());
        handle(JSON.parse(data));
      });
    on("heartbeat", () => {});
    on("match", (match) => {
      this.#failures = 0;
      this.listener.hear(match);
      this.listener.connected(true);
    });
    on("trouble", ({ status, error }) => {
      this.#close();
      this.listener.trouble({ status, message: sentence(error) });
    });
    source.onerror = () => this.#retry();
    this.#after(SILENCE, () => this.open());
  }

  /** A browser allows few connections to one server, so a hidden tab gives its own up, unless friends would miss it. */
  #suitVisibility() {
    if (document.hidden && !this.listener.latest.among_friends) this.#close();
    else if (!this.#source) this.open();
  }

  /** A stream that fails does not say why, so an ordinary request finds out whether the match is still there. */
  #retry() {
    this.#close();
    this.listener.connected(false);
    const wait = Math.min(500 * 1.5 ** this.#failures++, LONGEST_WAIT) * (0.5 + Math.random() / 2);
    this.#after(wait, async () => {
      try {
        await api.match(this.listener.latest.id);
        this.open();
      } catch (error) {
        if ([401, 404, 409].includes(error.status)) this.listener.trouble(error);
        else if (!this.signal.aborted && !this.#source) this.#retry();
      }
    });
  }

  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  #close() {
    clearTimeout(this.#timer);
    this.#source?.close();
    this.#source = null;
  }
}

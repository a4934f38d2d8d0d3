// A match in progress: ask the server for each move in turn, show it, and wait for the person when it is theirs.

import { api } from "../api.js";
import { icon } from "../art/icons.js";
import { toast } from "../dialogs.js";
import { announce, fill, h, iconButton, set } from "../dom.js";
import { listenForKeys } from "./keys.js";
import { deal, showMove } from "./motion.js";
import { pause } from "./pace.js";
import { handResult, matchResult } from "./results.js";
import { openMenu, openScoreSheet } from "./sheets.js";
import { Stage } from "./stage.js";
import { Turn, biddingGrid, prompt } from "./turn.js";

export async function showMatch(id, mount, signal) {
  const table = new Table(await api.match(id), signal);
  mount(table.stage.element);
  table.begin();
}

class Table {
  #turn = null;
  #busy = false;
  #paused = false;
  #dealing;
  #hint = h(
    "button.hint",
    { onclick: () => this.#askHint(), "aria-label": "Hint", "aria-keyshortcuts": "H" },
    icon("hint"),
    h("span", "Hint"),
  );
  #pause = iconButton("pause", "Pause", () => this.#togglePause());

  constructor(match, signal) {
    Object.assign(this, { match, signal });
    const menu = set(
      iconButton("menu", "Menu", () => openMenu(this.match)),
      { "aria-keyshortcuts": "M" },
    );
    this.stage = new Stage(match, { label: "All tables", address: "#/" }, [
      match.watching ? this.#pause : this.#hint,
      menu,
    ]);
    set(this.stage.scores, { onclick: () => openScoreSheet(this.match), "aria-keyshortcuts": "S" });
    set(this.stage.lastTrick, { "aria-keyshortcuts": "L" });
    listenForKeys(this.stage, signal);
    addEventListener("focus", () => this.#catchUp(), { signal });
  }

  begin() {
    this.stage.draw(this.match.frame);
    this.#step(async () => {
      if (!this.match.frame.calls.length) await deal(this.stage);
      return this.match;
    });
  }

  /** Get the next position, show the way there, then offer whatever comes next. One step runs at a time. */
  async #step(request) {
    if (this.#busy || this.signal.aborted) return;
    this.#setBusy(true);
    clearTimeout(this.#dealing);
    try {
      const next = await request().catch((error) => this.#recover(error));
      if (this.signal.aborted) return;
      const before = this.match;
      this.match = next;
      if (follows(before, next)) {
        if (next.frame.number !== before.frame.number) this.#showWaiting(next);
        await showMove(this.stage, before.frame, next.frame);
      } else this.stage.draw(next.frame);
    } catch (error) {
      if (this.signal.aborted) return;
      if (error.status === 404) {
        toast(error.message);
        return location.replace("#/");
      }
      const retry = h("button.primary", { onclick: () => this.#step(() => api.match(this.match.id)) }, "Try again");
      return this.stage.show(
        "question",
        h("div.question", { role: "alert" }, h("p.prompt.trouble", error.message), retry),
      );
    } finally {
      this.#setBusy(false);
    }
    this.#offer();
  }

  #setBusy(busy) {
    this.#busy = busy;
    this.#turn = null;
    set(this.#hint, { "aria-disabled": true });
    set(this.stage.element, { "data-awaits": null });
    if (!busy) return;
    this.stage.hand.offer();
    this.#showWaiting(this.match);
  }

  #recover(error) {
    if (error.status !== 409) throw error;
    toast("This match has moved on in another tab. Here is where it stands.");
    return api.match(this.match.id);
  }

  /** On returning to a tab that may have gone stale. */
  async #catchUp() {
    const latest = await api.match(this.match.id).catch(() => null);
    if (latest?.turn > this.match.turn) this.#step(async () => latest);
  }

  #showWaiting(match) {
    const { frame, players, awaits } = match;
    const name = awaits === "bot" && players[frame.to_act].name;
    if (frame.phase === "auction") this.stage.show("bidding", biddingGrid(match, name ? `${name} to call` : ""));
    else if (frame.phase === "discard" && name)
      this.stage.show("prompt", prompt(`${name} has the kitty, and is throwing away`));
    else {
      const alone = `${match.watching ? "North" : "Your partner"} plays the misère alone`;
      this.stage.show("prompt", frame.seats[0].sitting_out && prompt(alone));
    }
  }

  #offer() {
    const { match, stage } = this;
    if (this.signal.aborted) return;
    set(stage.element, { "data-awaits": match.awaits });
    if (match.awaits === "you") {
      set(this.#hint, { "aria-disabled": null });
      this.#turn = new Turn(stage, match, (moves) => this.#step(() => api.play(match, moves)));
    } else if (match.awaits !== "bot") this.#showResult();
    else if (this.#paused) this.#showWaiting(match);
    else {
      const thinking = { auction: 850, discard: 1500, play: 520 }[match.frame.phase];
      this.#step(async () => (await Promise.all([api.advance(match), pause(thinking)]))[0]);
    }
  }

  #showResult() {
    const { match, stage } = this;
    const present = (result) => {
      stage.show("result", result);
      announce(result.innerText);
      if (!document.querySelector("dialog[open]")) result.querySelector(".primary").focus();
    };
    const carryOn = () => (match.ending ? present(matchResult(match)) : this.#step(() => api.deal(match)));
    present(handResult(match, carryOn));
    if (match.watching && !this.#paused)
      this.#dealing = setTimeout(async () => {
        await pause(3000);
        if (!this.#paused && this.match === match) carryOn();
      }, 600);
  }

  #togglePause() {
    this.#paused = !this.#paused;
    const label = this.#paused ? "Carry on" : "Pause";
    fill(set(this.#pause, { "aria-label": label, title: label }), icon(this.#paused ? "play" : "pause"));
    if (!this.#paused && !this.#busy) this.#offer();
  }

  async #askHint() {
    const turn = this.#turn;
    if (!turn) return;
    try {
      const reply = await api.hint(this.match.id);
      if (turn === this.#turn && reply.turn === this.match.turn) turn.showHints(reply.hints);
    } catch (error) {
      if (turn === this.#turn) toast(error.message);
    }
  }
}

/** Whether one move, or one whole discard, leads from `before` to `next`. Another tab may have made more. */
function follows(before, next) {
  const discarded =
    before.frame.phase === "discard" && next.frame.phase === "play" && !next.frame.trick && !next.frame.last_trick;
  return next.turn === before.turn + 1 || (discarded && next.frame.number === before.frame.number);
}

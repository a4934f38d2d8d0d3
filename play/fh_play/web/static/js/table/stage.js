// The parts of the table screen, shared by a match and a review. The style sheets arrange them for each device.

import { fill, h, iconButton, set, suited } from "../dom.js";
import { figure, written } from "../words.js";
import * as felt from "./felt.js";
import { Hand } from "./hand.js";
import { openLastTrick } from "./sheets.js";

export class Stage {
  hand = new Hand();
  panel = h("div.panel", { tabindex: -1 });
  scores = h("button.scores", { title: "Score sheet" });
  lastTrick = h("button.last-trick", { onclick: () => openLastTrick(this.frame.last_trick, this.players) });
  #advice = h("button.advice", { title: "Dismiss", onclick: () => this.advise(null) });
  #felt = h("div.felt");
  #standing = h("div.standing");
  #subtitle = h("small");

  /** `back` is the label and address of the way out; `tools` are more buttons for the bar. */
  constructor(heading, back, tools) {
    this.heading = heading;
    const leave = iconButton("back", back.label, () => (location.hash = back.address));
    this.element = h(
      "div.stage",
      {
        "data-match": heading.id,
        "data-table": heading.table ?? 0,
        "data-seats": this.players.length,
        "data-watching": heading.watching,
      },
      h("header.bar", h("div", leave, h("h1", heading.title, this.#subtitle)), this.scores, h("div", tools)),
      this.#felt,
      h("div.info", this.#standing, this.lastTrick),
      this.panel,
      this.hand.element,
      this.#advice,
    );
  }

  get players() {
    return this.heading.players;
  }

  all = (selector) => [...this.element.querySelectorAll(selector)];
  seat = (n) => this.#felt.querySelector(`[data-seat="${n}"]`);
  plate = (n) => this.seat(n).querySelector(".plate");

  draw(frame) {
    this.frame = frame;
    this.drawSeats();
    this.hand.draw(frame.seats[0]);
  }

  /** Draw all but the person's hand, which is enough when only the people have changed. */
  drawSeats() {
    const { frame } = this;
    const { players, sides, target, length } = this.heading;
    set(this.element, { "data-phase": frame.phase });
    fill(this.#subtitle, `Hand ${frame.number} ${length ? `of ${length}` : `· playing to ${target}`}`);
    fill(
      this.scores,
      h("span.unseen", "Score sheet: "),
      sides.map((name, side) =>
        h("span", { "data-side": side }, h("small", name), " ", h("b", figure(frame.scores[side])), " "),
      ),
    );
    fill(
      this.#felt,
      players.map((_, n) => felt.seat(frame, players, n)),
      frame.phase === "auction" && felt.kitty(frame),
      frame.trick && felt.trick(frame.trick, players),
    );
    fill(this.#standing, frame.phase !== "auction" && frame.contract && standing(frame, this.heading));
    fill(
      this.lastTrick,
      h("small", "Last trick"),
      h(
        "span",
        frame.last_trick?.plays.map(({ seat, name }) =>
          felt.card(name, { "data-winning": seat === frame.last_trick.winner }),
        ),
      ),
    );
    this.lastTrick.disabled = !frame.last_trick;
  }

  /** Show a hint's reason, or with `null` take it away. */
  advise(words) {
    fill(this.#advice, words && suited(words));
  }

  /** Put something in the panel. `kind` tells the style sheets how much room it needs. */
  show(kind, ...content) {
    set(this.element, { "data-panel": kind });
    const children = content.filter(Boolean);
    if (children.length === 1 && children[0] === this.panel.firstChild) return; // Or a click on it could be lost.
    const focused = this.panel.contains(document.activeElement) && document.activeElement;
    fill(this.panel, children);
    if (!focused) return;
    const successor = this.panel.querySelector(`[data-move="${focused.dataset.move}"]:enabled`);
    (successor ?? this.panel).focus({ preventScroll: true });
  }
}

function standing({ contract, tricks }, { players, sides }) {
  const declarer = players[contract.declarer];
  const tally = (name, side) => {
    const needs = side === declarer.side ? contract.needs : null;
    const pips = Array.from({ length: Math.max(needs ?? 0, tricks[side]) }, (_, n) =>
      h("i", { "data-won": n < tricks[side] }),
    );
    return h(
      "li",
      { "data-side": side },
      h("span", name),
      h("b", tricks[side], needs && h("small", ` of ${needs}`)),
      h("span.pips", pips),
    );
  };
  return [
    h(
      "p.contract",
      { "data-long": contract.needs === null },
      h("b", suited(written(contract.name))),
      h("small", h("span.declarer", declarer.name), ` · ${contract.value}`),
    ),
    h("ul.tally", { "aria-label": "Tricks won" }, sides.map(tally)),
  ];
}

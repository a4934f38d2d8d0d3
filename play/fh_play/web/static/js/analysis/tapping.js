// Tapping in a hand from a real table, as South. After each tap the server says what may come next.
// Nothing above or in the pad changes its size, so that what is under a finger stays there.

import { api } from "../api.js";
import { complain, confirmDanger, openDialog } from "../dialogs.js";
import { announce, fill, h, iconButton, select, set, suited } from "../dom.js";
import { recall, remember } from "../memory.js";
import { rulesChooser } from "../rules-chooser.js";
import { card } from "../table/felt.js";
import { SEATS, SUITS, cardOf, figure, isNumbered, listed, sentence, spoken, written } from "../words.js";
import { adviceOn } from "./advice.js";

export class Tapping {
  #accepted = recall("tapped hand") ?? { house: {}, dealer: null, scores: [0, 0, 0], taps: [] };
  #chosen = structuredClone(this.#accepted);
  #changed = new Set(); // The settings that differ from those last accepted, as a complaint names them.
  #offered = [];
  #early = []; // Taps made before the answer to the last one came.
  #asking = new AbortController();
  #setup = h("button.table-setup", { onclick: () => this.#openSetup(), title: "Set the game, the dealer and the score" });
  #fields = h("div.fields");
  #story = h("dl");
  #held = h("div.held-cards", { role: "group", "aria-label": "Your hand" });
  #brief = h("div.brief");
  #advice = h("section.counsel", { "aria-label": "Advice", "aria-live": "polite" });
  #now = h("p.now");
  #prompt = h("p.prompt");
  #choices = h("div.choices", { role: "group", tabindex: -1 });
  #undo = set(
    iconButton("undo", "Undo", () => this.#retap(this.#chosen.taps.slice(0, -1))),
    { "data-repeats": "undo" },
  );
  #clear = h("button", { onclick: () => this.#askToStartAgain() }, "Start again");

  constructor(lobby, signal) {
    this.lobby = lobby;
    this.#makeChooser();
    this.element = h(
      "div.tapping",
      h("div.tools", this.#setup, this.#undo, this.#clear),
      h("div.so-far", this.#held, this.#brief),
      h("div.taps", this.#now, this.#prompt, this.#choices),
      h("div.details", this.#advice, this.#story),
    );
    signal.addEventListener("abort", () => this.#asking.abort());
    this.#refresh();
  }

  get #position() {
    const { dealer, scores, taps } = this.#chosen;
    const seats = this.chooser.seats();
    return {
      rules: this.chooser.rules(),
      dealer: Math.min(dealer ?? seats, seats - 1),
      scores: scores.slice(0, this.#sides.length),
      taps,
    };
  }

  get #sides() {
    return this.chooser.seats() === 3 ? ["Your", "West's", "North's"] : ["Our", "Their"];
  }

  // The game, the dealer and the score.

  #makeChooser() {
    this.chooser = rulesChooser(this.lobby, this.#chosen, (what) => {
      this.#drawFields();
      this.#change(what);
    });
    this.#drawFields();
  }

  #openSetup() {
    const done = h("div.buttons", h("button.primary", { onclick: () => dialog.close() }, "Done"));
    const dialog = openDialog("The table", h("div.setup", this.chooser.game, this.#fields, this.chooser.house), done);
  }

  #drawFields() {
    const seats = ["You", ...SEATS.slice(1, this.chooser.seats())].map((name, seat) => [seat, name]);
    const noting = (what, note) => ({
      onchange: ({ target }) => {
        note(Number(target.value));
        this.#change(what);
      },
    });
    const score = (whose, side) =>
      h(
        "label",
        noting("score", (value) => (this.#chosen.scores[side] = value)),
        `${whose} score`,
        h("input", { type: "number", step: 10, value: this.#chosen.scores[side] }),
      );
    const dealer = noting("dealer", (seat) => (this.#chosen.dealer = seat));
    fill(
      this.#fields,
      h("label", dealer, "Dealer", select("dealer", seats, this.#position.dealer)),
      this.#sides.map(score),
    );
  }

  #change(what) {
    this.#changed.add(what);
    this.#refresh();
  }

  #changeBack() {
    this.#chosen = structuredClone(this.#accepted);
    this.#makeChooser();
    this.#refresh();
  }

  // Taps.

  #tap(move) {
    if (this.#choices.hasAttribute("aria-busy")) this.#early.push(move);
    else if (this.#offered.includes(move)) {
      this.#chosen.taps.push(move);
      this.#refresh();
    }
  }

  #retap(taps) {
    this.#early = [];
    this.#chosen.taps = taps;
    this.#refresh();
  }

  #askToStartAgain() {
    if (!this.#chosen.taps.length) return;
    const loss = h("p", "Your cards, and every call and card that you have tapped in, will be cleared.");
    confirmDanger("Start again?", loss, "Clear the hand", () => this.#retap([]));
  }

  async #refresh() {
    this.#asking.abort();
    const { signal } = (this.#asking = new AbortController());
    const position = structuredClone(this.#position);
    this.#drawTools(position);
    set(this.#choices, { "aria-busy": true });
    fill(this.#advice);
    fill(this.#brief);
    let reply;
    try {
      reply = await api.analyse("position", position, signal);
    } catch (error) {
      if (!signal.aborted) this.#fail(error, position.taps);
      return;
    }
    this.#accepted = structuredClone(this.#chosen);
    this.#changed.clear();
    remember("tapped hand", this.#accepted);
    if (document.querySelector("dialog[open]")) complain({ message: "" });
    this.#draw(reply);
    while (this.#early.length && !signal.aborted) {
      const [move, ...later] = this.#early;
      this.#early = later;
      this.#tap(move);
    }
    if (reply.may_ask && !signal.aborted) this.#advise(position, signal);
  }

  #fail(error, taps) {
    this.#early = [];
    set(this.#choices, { "aria-busy": null });
    if (error.status === 400 && this.#changed.size) {
      const what = [...this.#changed].join(" and ");
      const message = `That change of ${what} does not fit${taps.length ? " the hand so far" : ""}. ${error.message}`;
      this.#offer([]);
      this.#complain(message, "Change it back", () => this.#changeBack());
      if (document.querySelector("dialog[open]")) complain({ message });
    } else {
      this.#chosen.taps = [...this.#accepted.taps]; // They are what the pad still shows.
      this.#complain(error.message, "Try again", () => this.#retap(taps));
    }
  }

  #complain(message, label, onclick) {
    fill(this.#brief, h("p.complaint", { role: "alert" }, h("button.link", { onclick }, label), suited(message)));
  }

  async #advise(position, signal) {
    fill(this.#brief, h("p.quiet", "Thinking…"));
    try {
      const advice = await api.analyse("advice", position, signal);
      fill(this.#brief, h("p", h("b", suited(listed(advice.choice))), " ", suited(sentence(advice.reason))));
      fill(this.#advice, adviceOn(advice));
      for (const move of advice.choice) this.#button(move)?.setAttribute("data-noted", "");
    } catch (error) {
      if (!signal.aborted) this.#complain(`No advice. ${error.message}`, "Try again", () => this.#advise(position, signal));
    }
  }

  // Drawing.

  #button = (move) => this.#choices.querySelector(`[data-move="${move}"]`);

  #drawTools({ dealer, scores, taps }) {
    const deals = dealer ? `${SEATS[dealer]} deals` : "You deal";
    fill(this.#setup, this.chooser.title(), h("small", `${deals} · ${scores.map(figure).join(" to ")}`));
    for (const button of [this.#undo, this.#clear]) set(button, { "aria-disabled": !taps.length });
  }

  #offer(moves) {
    this.#offered = moves;
    for (const button of this.#choices.querySelectorAll("[data-move]"))
      set(button, { "aria-disabled": !moves.includes(button.dataset.move) });
  }

  #draw({ pack, bids, hand, story, now, wants, prompt, choices }) {
    const focused = this.#choices.contains(document.activeElement) && document.activeElement.dataset.move;
    const button = (move) =>
      h(
        "button.bid",
        { "data-move": move, "data-repeats": move, "aria-label": spoken(move), onclick: () => this.#tap(move) },
        suited(written(move)),
      );
    const row = (selector, moves) => h(selector, moves.map(button));
    const jokers = choices.filter((move) => cardOf(move) === "JK");
    const calls = [...Object.keys(bids), "PASS"];
    const rows = {
      call: () => [
        row("div.grid", calls.filter(isNumbered)),
        row(
          "div.other-calls",
          calls.filter((call) => !isNumbered(call)),
        ),
      ],
      card: () => [
        Object.keys(SUITS).map((suit) => row("div.suit-row", pack.filter((name) => name[0] === suit).reverse())),
        row("div.other-calls", jokers.length ? jokers : ["JK"]),
      ],
      nothing: () => [],
    };
    // A pad that stays the same keeps its buttons, or a tap that straddles the answer would be lost.
    const pad = h("div", rows[wants]());
    if (pad.textContent !== this.#choices.textContent) fill(this.#choices, [...pad.children]);
    for (const noted of this.#choices.querySelectorAll("[data-noted]")) noted.removeAttribute("data-noted");
    set(this.#choices, { "aria-label": prompt, "aria-busy": null, "data-wants": wants });
    this.#offer(choices);
    fill(this.#now, suited(now));
    fill(this.#prompt, suited(prompt));
    fill(
      this.#held,
      hand.map((name) => card(name)),
    );
    fill(
      this.#story,
      Object.entries(story).map(([label, words]) => [h("dt", label), h("dd", suited(words))]),
    );
    announce(prompt);
    if (focused) (this.#button(focused) ?? this.#choices).focus({ preventScroll: true });
  }
}

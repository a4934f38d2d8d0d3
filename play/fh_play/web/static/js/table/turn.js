// The person's turn: a call, a discard or a card. Only what the server listed can be chosen.

import { suitSign } from "../art/icons.js";
import { toast } from "../dialogs.js";
import { announce, h, singleClick, suited } from "../dom.js";
import { SUITS, cardOf, percent, sentence, spoken, written } from "../words.js";

export const prompt = (text) => h("p.prompt", suited(text));

/** With no `offer`, the grid only shows how the auction stands. */
export function biddingGrid({ bids, frame }, caption, { moves = [], notes = {}, submit } = {}) {
  const button = (name) =>
    h(
      "button.bid",
      {
        "data-move": name,
        "data-standing": name === frame.contract?.name,
        "data-noted": name in notes,
        "aria-label": name in bids ? `${spoken(name)}, ${bids[name]} points` : "Pass",
        "aria-keyshortcuts": name === "PASS" && "P",
        disabled: !moves.includes(name),
        onclick: singleClick(() => submit([name])),
      },
      h("b", suited(written(name))),
      h("small", bids[name], name in notes && h("span.note", notes[name])),
    );
  const numbered = (name) => /^\d/.test(name);
  const names = [...Object.keys(bids), "PASS"];
  return h(
    "div.bidding",
    { role: "group", "aria-label": "Bids" },
    prompt(caption),
    h("div.grid", names.filter(numbered).map(button)),
    h("div.other-calls", names.filter((name) => !numbered(name)).map(button)),
  );
}

export class Turn {
  #chosen = [];
  #hints = [];
  #namingSuit = false;

  constructor(stage, match, submit) {
    Object.assign(this, { stage, match, submit, choices: match.choices });
    this.#draw();
    announce(
      { auction: "Your call.", discard: "Choose the cards to throw away.", play: "Your card." }[match.frame.phase],
    );
    const parts = [stage.panel, stage.hand.element];
    if (document.activeElement === document.body || parts.some((part) => part.contains(document.activeElement))) {
      parts[match.frame.phase === "auction" ? 0 : 1].focus({ preventScroll: true });
    }
  }

  showHints(hints) {
    this.#hints = hints;
    this.#draw();
    announce(`Hint: ${hints.map(({ move, share }) => `${spoken(move)} ${share ? percent(share) : ""}`).join(", ")}`);
  }

  #draw() {
    if (this.match.frame.phase === "auction") this.#call();
    else if (this.choices.discards) this.#discard();
    else if (this.#namingSuit) this.#nameSuit();
    else this.#play();
  }

  /** Each hint's label, under `key(move)`. The Joker's four leads are one card. */
  #notes(key = (move) => move) {
    const shares = {};
    for (const { move, share } of this.#hints) shares[key(move)] = (shares[key(move)] ?? 0) + share;
    return Object.fromEntries(Object.entries(shares).map(([move, share]) => [move, share ? percent(share) : "✓"]));
  }

  #caption(usual) {
    const moves = this.#hints.map(({ move }) => written(move));
    if (!moves.length) return usual;
    return this.choices.discards ? `Hint: throw ${moves.join(" ")}` : `Hint: ${moves.join(", or ")}`;
  }

  #call() {
    const offer = { moves: this.choices.moves, notes: this.#notes(), submit: this.submit };
    this.stage.show("bidding", biddingGrid(this.match, this.#caption("Your call"), offer));
  }

  #discard() {
    const { discards, moves } = this.choices;
    const left = discards - this.#chosen.length;
    const confirm = h(
      "button.primary",
      { disabled: left > 0, onclick: singleClick(() => this.submit(this.#chosen)) },
      "Throw away",
    );
    const pick = (name) => {
      if (this.#chosen.includes(name)) this.#chosen = this.#chosen.filter((other) => other !== name);
      else if (left) this.#chosen.push(name);
      else return toast("Put one back first.");
      this.#draw();
    };
    const caption = !left
      ? `Throw away ${this.#chosen.map(written).join(" ")}?`
      : left < discards
        ? `Choose ${left} more`
        : `The kitty is yours. Choose ${left} cards to throw away`;
    this.stage.show("question", h("div.question", prompt(this.#chosen.length ? caption : this.#caption(caption)), confirm));
    this.stage.hand.offer({ playable: moves, chosen: this.#chosen, notes: this.#notes(), pick });
    if (!left) confirm.focus();
  }

  #play() {
    const { moves, barred } = this.choices;
    const { trick } = this.match.frame;
    const pick = (name, event) => {
      if (event.detail > 1) return;
      if (name in barred) return toast(sentence(barred[name]));
      if (moves.includes(name)) return this.submit([name]);
      this.#namingSuit = true;
      this.#draw();
    };
    this.stage.show(
      "prompt",
      prompt(this.#caption(trick ? `Your turn: ${SUITS[trick.led].word} were led` : "Your lead")),
    );
    this.stage.hand.offer({ playable: moves.map(cardOf), notes: this.#notes(cardOf), pick });
  }

  #nameSuit() {
    const notes = this.#notes();
    const cancel = () => {
      this.#namingSuit = false;
      this.#draw();
      this.stage.hand.card("JK").focus();
    };
    const suit = ([letter, { word }], n) => {
      const move = `JK:${letter}`;
      return h(
        "button.bid",
        {
          "data-move": move,
          "data-noted": move in notes,
          "aria-label": word,
          "aria-keyshortcuts": n + 1,
          disabled: !this.choices.moves.includes(move),
          onclick: singleClick(() => this.submit([move])),
        },
        suitSign(letter),
        h("kbd", n + 1),
        move in notes && h("span.note", notes[move]),
      );
    };
    const back = h("button", { onclick: cancel, "aria-keyshortcuts": "Escape" }, "Cancel");
    this.stage.show(
      "question",
      h("div.question", prompt("Lead the Joker as which suit?"), h("div.suits", Object.entries(SUITS).map(suit), back)),
    );
    this.stage.hand.offer({ chosen: ["JK"] });
    this.stage.panel.querySelector(".bid:enabled").focus();
  }
}

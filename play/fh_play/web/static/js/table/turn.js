// The person's turn: a call, a discard or a card. Only what the server listed can be chosen.

import { suitSign } from "../art/icons.js";
import { toast } from "../dialogs.js";
import { announce, h, suited } from "../dom.js";
import { rescueFocus, setHome, takeFocus } from "../focus.js";
import { recall, remember } from "../memory.js";
import { SUITS, cardOf, isNumbered, listed, sentence, spoken, written } from "../words.js";

const SUIT_KEYS = "QWER"; // Not the digits, or the key that picked the Joker would also name its suit.

export const prompt = (text) => h("p.prompt", suited(text));

/** A prompt, with a way to get to the end of the hand at once. */
export const shortcut = (text, label, onclick) =>
  h("div.shortcut", prompt(text), h("button.primary", { onclick, "aria-keyshortcuts": "C" }, label));

/** The attributes of a move's button. One that is barred can still be pressed, to be told why. */
function choice(move, { moves = [], barred = {}, notes = {}, submit }) {
  const reason = move in barred && sentence(barred[move]);
  return {
    "data-move": move,
    "data-noted": move in notes,
    disabled: !reason && !moves.includes(move),
    "aria-disabled": Boolean(reason),
    title: reason,
    onclick: () => (reason ? toast(reason) : submit([move])),
  };
}

/** With no `offer`, the grid only shows how the auction stands. */
export function biddingGrid({ bids, inkles, frame }, caption, offer = {}) {
  const { notes = {} } = offer;
  const worth = (name) => (inkles.includes(name) ? "an inkle" : `${bids[name]} points`);
  const button = (name) =>
    h(
      "button.bid",
      {
        ...choice(name, offer),
        "data-standing": name === frame.contract?.name,
        "aria-label": name in bids ? `${spoken(name)}, ${worth(name)}` : "Pass",
        "aria-keyshortcuts": name === "PASS" && "P",
      },
      h("b", suited(written(name))),
      h("small", inkles.includes(name) ? "inkle" : bids[name], name in notes && h("span.note", notes[name])),
    );
  const names = [...Object.keys(bids), "PASS"];
  return h(
    "div.bidding",
    { role: "group", "aria-label": "Bids" },
    prompt(caption),
    h("div.grid", names.filter(isNumbered).map(button)),
    h("div.other-calls", names.filter((name) => !isNumbered(name)).map(button)),
  );
}

export class Turn {
  #chosen;
  #hints = [];
  #namingSuit = false;

  constructor(stage, match, { submit, claim }) {
    Object.assign(this, { stage, match, submit, claim, choices: match.choices });
    const picks = recall(`discard ${match.id}`);
    this.#chosen = picks?.turn === match.turn ? picks.cards : [];
    this.#draw();
    if (this.choices.is_last_raise) toast("The contract is yours. Raise it, or pass to keep it.");
    announce(
      { auction: "Your call.", discard: "Choose the cards to throw away.", play: "Your card." }[match.frame.phase],
    );
    const home = match.frame.phase === "auction" ? stage.panel : stage.hand.element;
    setHome(home);
    if (document.activeElement.closest(".panel, .hand")) takeFocus(home);
    else rescueFocus();
  }

  showHints({ hints, reason }) {
    this.#hints = hints;
    this.#draw();
    this.stage.advise(sentence(reason));
    announce(`Hint: ${hints.map(({ move }) => spoken(move)).join(", ")}`);
    announce(sentence(reason));
  }

  #draw() {
    if (this.match.frame.phase === "auction") this.#call();
    else if (this.choices.discards) this.#discard();
    else if (this.#namingSuit) this.#nameSuit();
    else this.#play();
  }

  /** Each hint's label, under `key(move)`. The Joker's four leads are one card. */
  #notes(key = (move) => move) {
    return Object.fromEntries(this.#hints.map(({ move }) => [key(move), "✓"]));
  }

  #caption(usual) {
    const moves = this.#hints.map(({ move }) => written(move));
    if (!moves.length) return usual;
    return this.choices.discards ? `Hint: throw ${moves.join(" ")}` : `Hint: ${moves[0]}`;
  }

  #offer() {
    return { ...this.choices, notes: this.#notes(), submit: this.submit };
  }

  #call() {
    const caption = this.#caption(this.choices.is_last_raise ? "Raise, or pass to keep your bid" : "Your call");
    this.stage.show("bidding", biddingGrid(this.match, caption, this.#offer()));
  }

  #discard() {
    const { discards, moves } = this.choices;
    const left = discards - this.#chosen.length;
    const confirm = h(
      "button.primary",
      { disabled: left > 0, "aria-keyshortcuts": "T Enter", onclick: () => this.submit(this.#chosen) },
      "Throw away",
    );
    const pick = (name) => {
      if (this.#chosen.includes(name)) this.#chosen = this.#chosen.filter((other) => other !== name);
      else if (left) this.#chosen.push(name);
      else return toast("Put one back first.");
      remember(`discard ${this.match.id}`, { turn: this.match.turn, cards: this.#chosen });
      this.#draw();
    };
    const caption = !left
      ? `Throw away ${listed(this.#chosen)}?`
      : left < discards
        ? `Choose ${left} more`
        : `The kitty is yours. Choose ${left} cards to throw away`;
    this.stage.show("question", h("div.question", prompt(this.#chosen.length ? caption : this.#caption(caption)), confirm));
    this.stage.hand.offer({ playable: moves, chosen: this.#chosen, notes: this.#notes(), pick });
  }

  #play() {
    const { moves, barred } = this.choices;
    const { trick } = this.match.frame;
    const pick = (name) => {
      if (name in barred) return toast(sentence(barred[name]));
      if (moves.includes(name)) return this.submit([name]);
      this.#namingSuit = true;
      this.#draw();
    };
    const caption = this.#caption(trick ? `Your turn: ${SUITS[trick.led].word} were led` : "Your lead");
    this.stage.show("prompt", this.match.may.claim ? shortcut(caption, "Claim the rest", this.claim) : prompt(caption));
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
          ...choice(move, this.#offer()),
          "aria-label": word,
          "aria-keyshortcuts": SUIT_KEYS[n],
        },
        suitSign(letter),
        h("kbd", SUIT_KEYS[n]),
        move in notes && h("span.note", notes[move]),
      );
    };
    const back = h("button", { onclick: cancel, "aria-keyshortcuts": "Escape" }, "Cancel");
    this.stage.show(
      "question",
      h("div.question", prompt("Lead the Joker as which suit?"), h("div.suits", Object.entries(SUITS).map(suit), back)),
    );
    const pick = (name) => name === "JK" && cancel();
    this.stage.hand.offer({ playable: ["JK"], chosen: ["JK"], pick });
    announce("Lead the Joker as which suit?");
  }
}

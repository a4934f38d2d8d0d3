// South's cards. Each keeps its element while it is held, so it slides when the hand is sorted again.

import { fill, h, set } from "../dom.js";
import { spoken } from "../words.js";

export const CARD_KEYS = [..."1234567890QWERY"]; // T throws them away.

export class Hand {
  element = h("div.hand", { role: "group", tabindex: -1 });
  #cards = [];

  card(name) {
    return this.element.querySelector(`[data-card="${name}"]`);
  }

  draw({ cards, sitting_out, exposed }) {
    const half = Math.ceil(cards.length / 2); // For a phone, where they may lie in two rows.
    this.#cards = cards;
    for (const old of [...this.element.children])
      if (!cards.some(({ name }) => name === old.dataset.card)) old.remove();
    set(this.element, {
      "--count": cards.length,
      "--half": half,
      "data-many": cards.length > 8,
      "data-with-kitty": cards.length > 10,
      "data-out": sitting_out,
      "data-exposed": exposed,
      "aria-label": exposed ? "Your hand, face up for all to see" : "Your hand",
    });
    cards.forEach(({ name, role, from_kitty }, n) => {
      const button = set(this.card(name) ?? h("button.card", { "data-card": name }), {
        "--place": n - (cards.length - 1) / 2,
        "--behind": Number(n < half),
        "--place-in-row": n < half ? n - (half - 1) / 2 : n - (half + cards.length - 1) / 2,
        "data-trump": role !== null,
        "data-kitty": from_kitty,
        "aria-label": [spoken(name), role, from_kitty && "from the kitty"].filter(Boolean).join(", "),
        "aria-keyshortcuts": CARD_KEYS[n],
      });
      if (this.element.children[n] !== button) this.element.insertBefore(button, this.element.children[n] ?? null);
    });
    this.offer();
  }

  /** `playable` cards rise. `chosen` is given only in the discard. `notes` label cards, as hints do. */
  offer({ playable = [], chosen, notes = {}, pick } = {}) {
    set(this.element, { "data-choosing": playable.length > 0 });
    this.#cards.forEach(({ name, from_kitty }, n) => {
      const able = playable.includes(name);
      const button = set(this.card(name), {
        "aria-disabled": able ? null : true,
        "aria-pressed": chosen && String(chosen.includes(name)),
        "data-raised": chosen ? chosen.includes(name) : able,
        "data-repeats": chosen && name, // A card that is picked may be put back at once.
        "data-noted": name in notes,
        onclick: pick ? () => pick(name) : null,
      });
      fill(
        button,
        from_kitty && h("span.ribbon", "Kitty"),
        name in notes && h("span.note", notes[name]),
        able && h("kbd", CARD_KEYS[n]),
      );
    });
  }
}

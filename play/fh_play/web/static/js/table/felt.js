// What lies on the table in one frame: the seats, the kitty and the trick.

import { icon } from "../art/icons.js";
import { h, suited } from "../dom.js";
import { agentName, cardOf, spoken, written } from "../words.js";

const PLACES = { 3: ["south", "west", "east"], 4: ["south", "west", "north", "east"] };
const CALLS_SHOWN = 6;

/** A card that cannot be picked. With no name it is face down. */
export const card = (name, attributes = {}) =>
  h(
    "span.card",
    name ? { "data-card": cardOf(name), role: "img", "aria-label": spoken(name), ...attributes } : attributes,
  );

export function seat(frame, players, n) {
  const { cards, count, calls, sitting_out, exposed } = frame.seats[n];
  const player = players[n];
  const declares = frame.contract?.declarer === n;
  const role = sitting_out ? "sitting out" : exposed && n === 0 ? "face up" : agentName(player.agent);
  const held = cards
    ? h(
        "div.held.open",
        { role: "group", "aria-label": "Face up" },
        cards.map(({ name }) => card(name)),
      )
    : h(
        "div.held",
        { role: "img", "aria-label": `${count} cards` },
        Array.from({ length: count }, (_, i) => card(null, { "--place": i - (count - 1) / 2 })),
      );
  const chip = (call) =>
    h(
      "li.call",
      { "data-pass": call === "PASS", "data-standing": declares && call === frame.contract.name },
      suited(written(call)),
    );
  return h(
    `section.seat.${PLACES[players.length][n]}`,
    {
      "aria-label": player.name,
      "data-seat": n,
      "data-side": player.side,
      "data-acting": frame.to_act === n,
      "data-out": sitting_out,
      "data-status": player.status,
    },
    n > 0 && held,
    h(
      "div.plate",
      h("span.avatar", { "aria-hidden": true }, declares && frame.phase !== "auction" ? icon("table8") : player.initial),
      h("span.who", h("b", { "data-long": player.name.length > 6 }, player.name), (player.status ?? role) && h("small", player.status ?? role)),
      frame.dealer === n && h("span.dealer", { role: "img", "aria-label": "dealer", title: "Dealer" }, "D"),
    ),
    h("ol.calls", { "aria-label": "Calls" }, calls.map(chip).slice(-CALLS_SHOWN)),
  );
}

export const kitty = (frame) =>
  h(
    "div.kitty",
    h(
      "div",
      frame.kitty.map((name) => card(name)),
    ),
    h("small", "Kitty"),
  );

export function trick({ plays, winner }, players) {
  const slot = ({ seat, name }) =>
    h(
      `div.slot.${PLACES[players.length][seat]}`,
      { "data-winning": seat === winner },
      card(name, { "aria-label": `${players[seat].name}: ${spoken(name)}` }),
      name.includes(":") && h("span.named", { "aria-hidden": true }, suited(written(name).replace("Joker ", ""))),
    );
  return h("div.trick", { role: "group", "aria-label": "Trick" }, plays.map(slot));
}

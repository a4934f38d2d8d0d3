// The end of a hand, and of a match.

import { h, singleClick, stars, suited } from "../dom.js";
import { sitDown } from "../lobby/seating.js";
import { figure, signed } from "../words.js";

export const points = (n) => h("span.points", { "data-sign": Math.sign(n) }, signed(n));

export function handResult({ id, frame, result, sides, ending }, carryOn) {
  const row = (name, side) =>
    h(
      "li",
      { "data-side": side },
      h("b", name),
      h("p", result.reasons[side]),
      points(result.points[side]),
      h("small", `now ${figure(result.scores[side])}`),
    );
  return h(
    "section.result",
    h("h2", suited(result.headline)),
    result.contract ? h("ul", sides.map(row)) : h("p.quiet", result.reasons[0]),
    h(
      "div.buttons",
      h("a.button", { href: `#/match/${id}/hand/${frame.number}` }, "Review"),
      h("button.primary", { onclick: singleClick(carryOn) }, ending ? "See the result" : "Next hand"),
    ),
  );
}

export function matchResult({ ending, sides, watching, frame, table, rules, players }) {
  const won = ending.winner === 0 && !watching;
  const title = ending.winner === null ? "A draw" : won ? "You win!" : `${sides[ending.winner]} won`;
  const wanted = won && ending.margins?.[ending.stars - 1];
  const again = table ? { table } : { rules, players: players.map((player) => player.agent) };
  const next = ending.opens ? { table: table + 1 } : again;
  return h(
    "section.result.final",
    { "data-won": won },
    h("h2", title),
    table && stars(ending.stars),
    h(
      "p.totals",
      sides.map((name, side) => h("span", { "data-side": side }, h("small", name), h("b", figure(frame.scores[side])))),
    ),
    h("p", ending.reason),
    wanted && h("p.quiet", `Win by ${wanted} for ${ending.stars === 1 ? "two" : "three"} stars.`),
    ending.opens && h("p.opens", `Table ${table + 1} is open: ${ending.opens}`),
    h(
      "div.buttons",
      h("a.button", { href: "#/" }, "All tables"),
      h("button.primary", { onclick: singleClick(() => sitDown(next)) }, ending.opens ? "Next table" : "Play again"),
    ),
  );
}

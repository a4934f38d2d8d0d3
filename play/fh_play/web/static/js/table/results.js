// The end of a hand, and of a match.

import { api } from "../api.js";
import { fill, h, set, stars, suited } from "../dom.js";
import { rescueFocus } from "../focus.js";
import { absentee, awaited } from "../friends/players.js";
import { practiceOrigin, practise, sitDown } from "../lobby/seating.js";
import { figure, signed } from "../words.js";

export const points = (n) => h("span.points", { "data-sign": Math.sign(n) }, signed(n));

/** The way on from it is for `onward` to set, since among friends that changes while the result is on show. */
export function handResult(match) {
  const { id, frame, result, sides, original, watching, among_friends, length } = match;
  const row = (name, side) =>
    h(
      "li",
      { "data-side": side },
      h("b", name),
      h("p", result.reasons[side]),
      points(result.points[side]),
      !original && h("small", `now ${figure(result.scores[side])}`),
    );
  return h(
    "section.result",
    h("h2", suited(result.headline)),
    result.contract ? h("ul", sides.map(row)) : h("p.quiet", result.reasons[0]),
    original
      ? h("p.comparison", h("span", "In the match, your side scored ", points(original.points), " on this hand."))
      : !watching && !among_friends && !length && comparison(id, frame.number),
    among_friends && h("p.awaited", { role: "status" }),
    h(
      "div.buttons",
      !length && [
        h("a.button", { href: `#/match/${id}/hand/${frame.number}` }, "Review"),
        h("button", { onclick: () => practise(id, frame.number, 0), title: "Play this deal again" }, "Replay"),
      ],
      h("button.primary"),
    ),
  );
}

/** Set the main button of a hand's result, and return it. Among friends, also say who is awaited. */
export function onward(element, match, { carryOn, comeBack, standIn }) {
  const isReplaced = match.awaits === "friend" && match.friends[0].has_stand_in;
  const isWaiting = match.awaits === "friend" && !isReplaced;
  if (match.among_friends) {
    const away = !isReplaced && absentee(match);
    const offer = away && [`${away.name} is away. `, h("button.link", { onclick: () => standIn(away.seat) }, "Let a bot play")];
    fill(element.querySelector(".awaited"), offer || (isWaiting && `${awaited(match)}.`));
  }
  const button = set(element.querySelector(".primary"), { disabled: isWaiting, onclick: isReplaced ? comeBack : carryOn });
  return fill(button, isReplaced ? "Take your seat" : onwardLabel(match));
}

function onwardLabel({ id, original, ending, awaits }) {
  if (original) return practiceOrigin(id)?.includes("/hand/") ? "Back to the review" : "Back to the match";
  if (ending) return "See the result";
  return awaits === "nothing" ? "Finish the sitting" : "Next hand";
}

/** What the expert made of the same deal, once the server has played it. */
function comparison(id, hand) {
  const line = h("p.comparison", { "aria-live": "polite" });
  async function ask() {
    fill(line, h("small", "Playing this deal with the expert in your seat…"));
    try {
      const { agent, headline, points: scored, lead, counts } = await api.comparison(id, hand);
      const gap = lead ? `You did ${Math.round(Math.abs(lead))} ${lead > 0 ? "better" : "worse"}` : "You did as well";
      fill(
        line,
        h("span", `In your seat, ${agent} scored `, points(scored[0]), ` to ${scored.slice(1).map(signed).join(" and ")}.`),
        h("small", suited(` ${headline}. ${gap}${counts ? "" : ", off the record"}.`)),
      );
    } catch (error) {
      fill(line, h("small", `No comparison. ${error.message} `, h("button.link", { onclick: ask }, "Try again")));
    }
    if (line.isConnected) rescueFocus();
  }
  ask();
  return line;
}

export function matchResult({ ending, sides, watching, frame, table, rules, players, among_friends }) {
  const won = ending.winner === 0 && !watching;
  const title = ending.winner === null ? "A draw" : won ? "You win!" : `${sides[ending.winner]} won`;
  const wanted = won && ending.margins?.[ending.stars - 1];
  const again = table ? { table } : { rules, players: players.map((player) => player.agent) };
  const next = ending.opens ? { table: table + 1 } : again;
  return h(
    "section.result.final",
    { "data-won": won, tabindex: -1 },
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
      !among_friends && h("button.primary", { onclick: () => sitDown(next) }, ending.opens ? "Next table" : "Play again"),
    ),
  );
}

// What can be looked up during a match: the last trick, the score sheet and the menu.

import { api } from "../api.js";
import { openDialog } from "../dialogs.js";
import { h, suited } from "../dom.js";
import { downloadLink } from "../download.js";
import { remember } from "../memory.js";
import { openRules } from "../rules.js";
import { openScorebook } from "../scorebook.js";
import { figure, listed, written } from "../words.js";
import { card } from "./felt.js";
import { SPEEDS, setSpeed, speed } from "./pace.js";
import { points } from "./results.js";

export function openLastTrick({ plays, winner }, players) {
  const play = ({ seat, name }, n) =>
    h(
      "li",
      card(name, { "data-winning": seat === winner }),
      h("b", players[seat].name),
      h(
        "small",
        suited(
          [!n && `led${written(name).match(/ as .*/) ?? ""}`, seat === winner && "won"].filter(Boolean).join(", "),
        ),
      ),
    );
  openDialog("Last trick", h("ol.spread", plays.map(play)));
}

export const recordLink = (id, selector) => downloadLink(api.recordAddress(id), selector, "Download the record");

export function scoreSheet({ id, sheet, sides, players, frame, length }) {
  const review = ({ number }) =>
    h(
      "a",
      {
        href: `#/match/${id}/hand/${number}`,
        "aria-label": `Review hand ${number}`,
        onclick: () => remember(`score sheet ${id}`, true), // So that it is open again on coming back.
      },
      "Review",
    );
  const line = (hand) =>
    h(
      "tr",
      h("td", hand.number),
      h(
        "td",
        hand.contract
          ? [
              suited(written(hand.contract)),
              h("small", `${players[hand.declarer].name}, ${hand.made ? "made" : "down"}`),
            ]
          : h("small", "Thrown in"),
      ),
      sides.map((_, side) => h("td.score", h("b", figure(hand.scores[side])), points(hand.points[side]))),
      h("td", !length && review(hand)),
    );
  const head = h(
    "tr",
    h("th", h("span.unseen", "Hand")),
    h("th", "Contract"),
    sides.map((name) => h("th.score", name)),
    h("td"),
  );
  return [
    sheet.length
      ? h("table.sheet", h("thead", head), h("tbody", sheet.map(line)))
      : h("p.quiet", "Nothing has been scored yet."),
    frame.calls.length > 0 && [h("h3", "This hand's auction"), auction(frame.calls, players)],
    frame.discards.length > 0 &&
      h("p", suited(`${players[0].name} threw away ${listed(frame.discards)}.`)),
    sheet.length > 0 && !length && h("div.buttons", recordLink(id, "a.button")),
  ];
}

/** A column for each seat, from the first to call, and a row for each round. */
function auction(calls, players) {
  const seats = players.map((_, n) => (calls[0].seat + n) % players.length);
  const bySeat = seats.map((seat) => calls.filter((call) => call.seat === seat));
  const rounds = Math.max(...bySeat.map((made) => made.length));
  const names = seats.map((seat) => h("th", players[seat].name));
  const round = (n) => bySeat.map((made) => h("td", made[n] && suited(written(made[n].name))));
  const rows = Array.from({ length: rounds }, (_, n) => h("tr", round(n)));
  return h("table.auction", h("thead", h("tr", names)), h("tbody", rows));
}

export function menu(match, { openScoreSheet, openPlayers, giveUp }) {
  const isStudy = match.length !== null;
  const mayGiveUp = !match.ending && !match.original && !isStudy;
  const choice = (name) =>
    h(
      "label",
      h("input", { type: "radio", name: "speed", checked: name === speed(), onchange: () => setSpeed(name) }),
      name,
    );
  return [
    h("fieldset.segments", h("legend", "Speed"), Object.keys(SPEEDS).map(choice)),
    match.house.length > 0 && [h("h3", "House options"), match.house.map((option) => h("p.quiet", suited(option)))],
    h(
      "div.buttons",
      h("button", { onclick: openScoreSheet }, "Score sheet"),
      match.among_friends && h("button", { onclick: openPlayers }, "Players"),
      !match.among_friends && !isStudy && h("button", { onclick: openScorebook }, "Scorebook"),
      h("button", { onclick: () => openRules(match.id, isStudy) }, "Rules and tips"),
      mayGiveUp && h("button.danger", { onclick: giveUp }, match.among_friends ? "Leave" : "Give up"),
    ),
  ];
}

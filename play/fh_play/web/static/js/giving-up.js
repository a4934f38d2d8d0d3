// Giving up a match, from its table or from the lobby.

import { api } from "./api.js";
import { confirmDanger } from "./dialogs.js";
import { fill, h, suited } from "./dom.js";
import { figure, styledName } from "./words.js";

/** Enough to tell a match from any other. It takes a match, or the lobby's summary of one. */
export function description({ title, players, house, frame, hand = frame.number, scores = frame.scores }) {
  const who = players.map((player, seat) => styledName(player.agent) ?? (seat ? player.name : "you")).join(", ");
  return [
    h("b", title),
    h("small", `${who} · hand ${hand} · ${scores.map(figure).join(" to ")}`),
    house.length > 0 && h("small", suited(house.join(" · "))),
  ];
}

/** If the match has moved on elsewhere, the question is put again, about the match as it now stands. */
export function confirmGivingUp(match, then) {
  const summary = h("p.description", description(match));
  async function giveUp() {
    dialog.isLeaving = true;
    try {
      await api.giveUp(match);
    } catch (error) {
      if (error.status !== 404) {
        dialog.isLeaving = false;
        if (error.status === 409) await askAgain();
        throw error;
      }
    }
    then();
  }
  async function askAgain() {
    match = await api.match(match.id);
    fill(summary, description(match));
    if (match.awaits !== "nothing") throw new Error("The match has moved on. This is how it stands now.");
  }
  const [action, consequence] = match.among_friends
    ? ["Leave", "A bot will take your seat for good. If you are the last to leave, the match ends."]
    : ["Give up", "Its score will be lost. Your stars and your scorebook stay."];
  const dialog = confirmDanger(`${action} this match?`, [summary, h("p", consequence)], action, giveUp);
  return dialog;
}

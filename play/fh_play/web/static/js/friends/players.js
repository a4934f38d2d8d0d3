// The people at a table of friends: who is here, who is awaited, and the links that invite them.

import { h } from "../dom.js";
import { linkToCopy } from "../links.js";
import { inAList, styledName } from "../words.js";

const friendAt = ({ friends }, seat) => friends?.find((friend) => friend.seat === seat);

function statusOf(friend) {
  if (friend.has_stand_in) return "stand-in";
  if (!friend.is_taken) return "invited";
  return friend.is_away ? "away" : null;
}

/** The match, with a word for each plate whose person is not there. */
export function withStatus(match) {
  const players = match.players.map((player, seat) => {
    const friend = friendAt(match, seat);
    return { ...player, status: friend && statusOf(friend) };
  });
  return { ...match, players };
}

export function awaited({ friends, players }) {
  const names = friends.filter((friend) => friend.is_awaited).map(({ seat }) => players[seat].name);
  return `Waiting for ${inAList(names)}`;
}

/** Someone for whom the table is waiting, and for whom a bot may play instead. */
export function absentee({ friends, players }) {
  const friend = friends?.find(({ is_awaited, is_away }) => is_awaited && is_away);
  return friend && { seat: friend.seat, name: players[friend.seat].name };
}

export const relation = (player, seat) => (seat === 0 ? null : player.side === 0 ? "your partner" : "against you");

/** One row of a list of who sits where. */
export const seatRow = (player, words, ...more) =>
  h(
    "li",
    { "data-side": player.side },
    h("span.badge", { "aria-hidden": true }, player.initial),
    h("span.description", h("b", player.name), h("small", words.filter(Boolean).join(" · "))),
    more,
  );

export function playersSheet(match, standIn) {
  function row(player, seat) {
    const friend = friendAt(match, seat);
    if (!friend) return seatRow(player, [relation(player, seat), styledName(player.agent)]);
    const status = friend.has_stand_in ? "a bot is playing" : (statusOf(friend) ?? "here");
    const mayStandIn = friend.is_away && !friend.has_stand_in;
    return seatRow(
      player,
      [relation(player, seat), status],
      mayStandIn && h("button.link", { onclick: () => standIn(seat) }, "Let a bot play"),
      friend.invitation && linkToCopy(`#/join/${friend.invitation}`, `${player.name}'s invitation`),
    );
  }
  const isInviting = match.friends.some((friend) => friend.invitation);
  return [
    isInviting && h("p.quiet", "Send each friend the link for their own seat. It lets one person in."),
    h("ul.seating", match.players.map(row)),
  ];
}

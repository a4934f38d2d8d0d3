// Cards, bids and numbers, as they are written and as they are spoken.

export const SUITS = {
  S: { sign: "♠", word: "spades" },
  C: { sign: "♣", word: "clubs" },
  D: { sign: "♦", word: "diamonds" },
  H: { sign: "♥", word: "hearts" },
};
export const SEATS = ["South", "West", "North", "East"];
const RANKS = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
const CALLS = { PASS: "Pass", MIS: "Misère", OMIS: "Open misère", JK: "Joker" };

/** "JK:H" is the Joker, led as a heart. */
export const cardOf = (move) => move.slice(0, 2);

export function written(move) {
  if (move in CALLS) return CALLS[move];
  if (move.startsWith("JK")) return `Joker as ${SUITS[move[3]].sign}`;
  if (isNumbered(move)) return move.replace(/[SCDH]$/, (suit) => SUITS[suit].sign);
  return move[1].replace("T", "10") + SUITS[move[0]].sign;
}

export function spoken(move) {
  if (move in CALLS) return CALLS[move];
  if (move.startsWith("JK")) return `Joker as ${SUITS[move[3]].word}`;
  const [, level, strain] = move.match(/^(\d+)(\w+)$/) ?? [];
  return level
    ? `${level} ${SUITS[strain]?.word ?? "no trumps"}`
    : `${RANKS[move[1]] ?? move[1]} of ${SUITS[move[0]].word}`;
}

/** A bid for tricks, as against a misère or a pass. */
export const isNumbered = (move) => /^\d/.test(move);

export const listed = (moves) => moves.map(written).join(" ");

/** A move as commentary: "West bid 7♥". `frame` is from just before it. */
export function told(frame, move, players, say = written) {
  const verb = { auction: "bid", discard: "threw away", play: frame.trick ? "played" : "led" }[frame.phase];
  return `${players[frame.to_act].name} ${move === "PASS" ? "passed" : `${verb} ${say(move)}`}.`;
}

/** How hard an agent thinks, the "@32" of "counter@32", means nothing to a card player. */
const effortless = (agent) => agent?.replace(/@\d+$/, "");
const STYLED = /^((?:(?:careful|sociable|steady)-)+)(.+)/;
/** The styles go last, as in "club (sociable)", so that a narrow box never shows them in place of the name. */
export const styledName = (agent) =>
  effortless(agent)?.replace(STYLED, (_, styles, name) => `${name} (${styles.slice(0, -1).replaceAll("-", ", ")})`);
// A seat's plate has no room for the style or the version.
export const agentName = (agent) => effortless(agent)?.replace(STYLED, "$2").replace(/-v\d+$/, "");

export const figure = (n) => String(n).replace("-", "−");
export const signed = (n) => (n > 0 ? `+${n}` : figure(n));
export const counted = (n, one, many = `${one}s`) => `${n} ${n === 1 ? one : many}`;
export const inAList = (words) => new Intl.ListFormat("en-AU").format(words);
export const percent = (share) => `${Math.round(100 * share)}%`;
export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

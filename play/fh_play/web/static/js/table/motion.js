// Carrying the table from one position to the next, so that the eye can follow each card.

import { announce } from "../dom.js";
import { cardOf, spoken, told } from "../words.js";
import { animate, pause } from "./pace.js";

const box = (element) => element?.getBoundingClientRect();

function offset(element, place) {
  const here = box(element);
  return `${place.x + place.width / 2 - here.x - here.width / 2}px ${place.y + place.height / 2 - here.y - here.height / 2}px`;
}

const arrive = (element, from, look, timing) =>
  element && from && animate(element, [{ translate: offset(element, from), ...look, offset: 0 }], timing);
const leave = (element, to) =>
  animate(element, [{ translate: offset(element, to), scale: 0.4, opacity: 0 }], { duration: 420, fill: "forwards" });

export function deal(stage) {
  const from = box(stage.plate(stage.frame.dealer));
  const flights = stage.all(".hand .card, .held .card").map((card) => {
    const delay = 45 * [...card.parentNode.children].indexOf(card);
    return arrive(card, from, { opacity: 0 }, { duration: 380, delay });
  });
  return Promise.all(flights);
}

/** Show the one move between two frames, and leave `after` on the stage. */
export async function showMove(stage, before, after) {
  if (after.number !== before.number) {
    announce(`Hand ${after.number}.`);
    stage.draw(after);
    await deal(stage);
  } else if (before.phase === "auction") await call(stage, before, after);
  else if (before.phase === "discard") await discard(stage, before, after);
  else await play(stage, before, after);
}

async function call(stage, before, after) {
  announce(told(before, after.calls.at(-1).name, stage.players, spoken));
  const ends = after.phase !== "auction";
  const seats = before.seats.map((seat, n) => ({ ...seat, calls: after.seats[n].calls }));
  stage.draw(ends ? { ...before, seats, contract: after.contract, to_act: null } : after);
  animate(
    stage.seat(before.to_act).querySelector(".call:last-child"),
    [{ scale: 0.3, opacity: 0 }, { scale: 1.2 }, {}],
    { duration: 360 },
  );
  if (!ends) return;
  await pause(800);
  if (after.contract) {
    announce(`${stage.players[after.contract.declarer].name} won the auction with ${spoken(after.contract.name)}.`);
    const declarer = box(after.contract.declarer ? stage.plate(after.contract.declarer) : stage.hand.element);
    await Promise.all(stage.all(".kitty .card").map((card) => leave(card, declarer)));
  }
  stage.draw(after);
  await Promise.all(
    stage.all(".hand [data-kitty]").map((card) => animate(card, [{ translate: "0 -60%", opacity: 0, offset: 0 }])),
  );
}

async function discard(stage, before, after) {
  const away = box(stage.plate(before.to_act));
  const thrown = after.discards.map((card) => stage.hand.card(card)).filter(Boolean);
  await Promise.all(
    thrown.map((card) => animate(card, [{ translate: offset(card, away), opacity: 0 }], { fill: "forwards" })),
  );
  stage.draw(after);
}

async function play(stage, before, after) {
  const complete = after.tricks_played > before.tricks_played;
  const trick = complete ? after.last_trick : after.trick;
  const { seat, name } = trick.plays.at(-1);
  const card = `[data-card="${cardOf(name)}"]`;
  const source =
    stage.hand.card(cardOf(name)) ??
    stage.seat(seat).querySelector(card) ??
    stage.seat(seat).querySelector(".held .card");
  const [from, width] = [box(source), source?.offsetWidth];
  announce(told(before, name, stage.players, spoken));
  stage.draw(complete ? { ...before, seats: after.seats, trick, to_act: null } : after);
  const played = stage.all(`.trick ${card}`)[0];
  await arrive(played, from, { scale: width / played.offsetWidth });
  if (!complete) return;
  announce(`${stage.players[trick.winner].name} took the trick.`);
  stage.all(".trick")[0].dataset.complete = "";
  await pause(950);
  await Promise.all(stage.all(".trick .slot").map((slot) => leave(slot, box(stage.plate(trick.winner)))));
  stage.draw(after);
}
